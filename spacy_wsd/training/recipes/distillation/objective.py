"""What the teacher says of a lesson, and how far a student is from saying the same."""

from typing import NamedTuple

import torch
from torch import Tensor

from ....architectures.tagger.network import Tagger, gold_table
from ....encoders.pieces import PieceTransformer
from ....nn.base import IMPOSSIBLE, log_loss
from ..lessons import Lesson

_TEMPERATURE = 2.0
_CONTEXT_WEIGHT = 3.0
_SUPERSENSE_WEIGHT = 0.2
_GOLD_WEIGHT = 0.3


class Labels(NamedTuple):
    """A teacher's outputs, as float16."""

    candidates: Tensor  # [n_candidates] log probabilities
    no_sense: Tensor  # [n_targets] likewise
    supersenses: Tensor  # [n_targets, n_supersenses] logits
    contexts: Tensor  # [n_targets, sense_width]


@torch.no_grad()
def label(encoder: PieceTransformer, tagger: Tagger, lesson: Lesson) -> Labels:
    vectors = encoder.encode(lesson.grids[0], lesson.n_tokens, low_precision=True)
    scores, supersenses, contexts, *_ = tagger.score(vectors, lesson.targets)
    table = scores.log_softmax(dim=1).clamp_min(-1e4)
    candidates = table[lesson.targets.owners, lesson.targets.positions]
    return Labels(candidates.half(), table[:, -1].half(), supersenses.half(), contexts.half())


def student_losses(
    encoder: PieceTransformer, tagger: Tagger, lesson: Lesson, labels: Labels
) -> dict[str, Tensor]:
    """The student shares the teacher's synset vectors, so it can copy its context vectors too.

    Those say where a word stands to every synset, not only to its own candidates.
    """
    targets = lesson.targets
    vectors = encoder.encode(lesson.grids[1], lesson.n_tokens, low_precision=True)
    scores, supersenses, contexts, *_ = tagger.score(vectors, targets)
    taught = torch.full_like(scores, IMPOSSIBLE)
    taught[targets.owners, targets.positions] = labels.candidates.float()
    taught[:, -1] = labels.no_sense
    has_sense = 1 - labels.no_sense.float().exp()
    distances = 1 - (contexts * labels.contexts).sum(dim=1)
    gold = log_loss(scores, gold_table(scores, targets))
    # Gold would undo what the shares have made of the teacher's prior.
    gold_weight = _GOLD_WEIGHT if tagger.evidence is None else 0
    return {
        "senses": _divergence(scores, taught).mean(),
        "contexts": _CONTEXT_WEIGHT * (has_sense * distances).mean(),
        "supersenses": _SUPERSENSE_WEIGHT
        * (has_sense * _divergence(supersenses, labels.supersenses.float())).mean(),
        "gold": gold_weight * (lesson.known * gold).mean(),
    }


def _divergence(scores: Tensor, taught: Tensor) -> Tensor:
    """Kullback and Leibler's, of softened rows (Hinton, Vinyals and Dean 2015)."""
    ours, theirs = ((rows / _TEMPERATURE).log_softmax(dim=1) for rows in (scores, taught))
    return _TEMPERATURE**2 * (theirs.exp() * (theirs - ours)).sum(dim=1)
