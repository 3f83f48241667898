"""The softmax layers of Raganato et al. (2017): words and senses, then POS and LEX."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from ...nn.base import IMPOSSIBLE, log_loss
from ...nn.precision import mixed_precision
from .steps import UNKNOWN, WORD, Steps

RARE_WORD, UNSEEN_SENSE, N_SHARED_ROWS = range(3)
_SMOOTHING = 0.3
_FORGET_RATE = 0.5


class AnswerRows(NamedTuple):
    """How the output layer sees each answer of some steps."""

    rows: Tensor
    kinds: Tensor
    biases: Tensor


class OutputLayer(nn.Module):
    """Scores the output vocabulary O: one row per synset and per word seen in training.

    Senses share their synset's row and have a bias each. A lemma and part of speech that
    training never showed backs off to WordNet's order, so that its first sense wins. An answer
    also gets a logit for its kind, which lets raw text tell "look" from "look up"; all the
    senses of a given lemma and part of speech have one kind, so it never ranks them.
    """

    words: Tensor
    sense_rows: Tensor
    entry_counts: Tensor
    back_off: Tensor

    def __init__(
        self,
        input_width: int,
        *,
        output_width: int | None,
        full_softmax: bool,
        n_senses: int,
        n_synsets: int,
        n_words: int,
        n_kinds: int,
        auxiliary: dict[str, int],
    ) -> None:
        super().__init__()
        self.full_softmax = full_softmax
        self.n_kinds = n_kinds
        self.first_word = N_SHARED_ROWS + n_synsets
        self.n_rows = self.first_word + n_words
        self.register_buffer("words", torch.zeros(n_words, dtype=torch.int64))
        self.register_buffer("sense_rows", torch.zeros(n_senses, dtype=torch.int32))
        self.register_buffer("entry_counts", torch.zeros(n_senses, dtype=torch.uint8))
        self.register_buffer("back_off", torch.zeros(n_senses))
        self.project = (
            nn.Linear(input_width, output_width, bias=False) if output_width else nn.Identity()
        )
        width = output_width or input_width
        # The last column is the row's bias.
        weight = torch.zeros(self.n_rows, width + 1)
        self.table = nn.Embedding(self.n_rows, width + 1, sparse=not full_softmax, _weight=weight)
        self.sense_biases = nn.Embedding(n_senses, 1, sparse=True, _weight=torch.zeros(n_senses, 1))
        self.kinds = nn.Linear(input_width, 2 * n_kinds)
        self.auxiliary = nn.ModuleDict({k: nn.Linear(input_width, n) for k, n in auxiliary.items()})

    @torch.no_grad()
    def start(
        self,
        *,
        words: Tensor,
        word_counts: Tensor,
        sense_rows: Tensor,
        sense_counts: Tensor,
        entry_counts: Tensor,
        back_off: Tensor,
    ) -> None:
        """Take the vocabulary, `words` sorted, and start each bias at its label's log count."""
        self.words.copy_(words)
        self.sense_rows.copy_(sense_rows)
        self.entry_counts.copy_(entry_counts.round().clamp_max(2))
        self.back_off.copy_(back_off)
        counts = torch.zeros(self.n_rows).index_add_(0, sense_rows, sense_counts)
        counts[self.first_word :] = word_counts
        biases = (counts + _SMOOTHING).log()
        self.table.weight[:, -1] = biases
        self.sense_biases.weight[:, 0] = (sense_counts + _SMOOTHING).log() - biases[sense_rows]

    def word_rows(self, hashes: Tensor) -> Tensor:
        places = torch.searchsorted(self.words, hashes)
        known = pad(self.words, (0, 1))[places] == hashes
        return torch.where(known, self.first_word + places, RARE_WORD)

    def look_up(self, steps: Steps) -> AnswerRows:
        senses, is_word = steps.senses.clamp_min(0), steps.senses == WORD
        # Lemmas seen once stand in for unseen ones, which training has no other way to show.
        rate = _FORGET_RATE if self.training else 0.0
        forgotten = (torch.rand(len(steps.tokens), device=senses.device) < rate)[steps.owners]
        unseen = (self.entry_counts[senses] <= forgotten) & ~is_word
        rows = self.sense_rows[senses].long().masked_fill(unseen, UNSEEN_SENSE)
        biases = torch.where(unseen, self.back_off[senses], self.sense_biases(senses).squeeze(1))
        return AnswerRows(
            torch.where(is_word, self.word_rows(steps.words)[steps.owners], rows),
            steps.kinds + unseen * self.n_kinds,
            biases.masked_fill(is_word, 0.0),
        )

    def score(self, states: Tensor, owners: Tensor, answers: AnswerRows) -> Tensor:
        """Take `[n_steps, n_beams, width]` and each answer's step; give `[n_answers, n_beams]`."""
        rows, places = answers.rows.unique(return_inverse=True)
        weights = self.table(rows).index_select(0, places).unsqueeze(1)
        logits = (self._queries(states).index_select(0, owners) * weights).sum(dim=2)
        return logits + self._adjust(states, owners, answers)

    def score_vocabulary(self, states: Tensor) -> Tensor:
        """`[n_steps, n_rows]`: the paper's logits, which know nothing of a step's answers."""
        with mixed_precision(states.device, enabled=self.training):
            return (self._queries(states) @ self.table.weight.T).float()

    def loss(self, states: Tensor, steps: Steps, answers: AnswerRows) -> dict[str, Tensor]:
        """Each task's loss, summed over the steps that have gold for it."""
        gold = steps.gold
        assert gold is not None
        losses = {
            task: cross_entropy(
                head(states), getattr(gold, task), ignore_index=UNKNOWN, reduction="sum"
            )
            for task, head in self.auxiliary.items()
        }
        if not self.full_softmax:
            scores = self.score(states.unsqueeze(1), steps.owners, answers)
            return {"sense": _answer_loss(scores, steps, gold.accepted)} | losses
        # A forgotten lemma keeps its own rows here, or unseen senses would beat trained ones.
        own = answers.rows.where(steps.senses == WORD, self.sense_rows[steps.senses].long())
        rows = gold_rows(steps, own, torch.full_like(steps.tokens, UNKNOWN))
        logits = self.score_vocabulary(states)
        sense = cross_entropy(logits, rows, ignore_index=UNKNOWN, reduction="sum")
        # Only a step's answers have kinds and biases. Inside the softmax, these would lift them
        # over all other outputs, and the network would never learn which senses a word has.
        scores = self._adjust(states.detach().unsqueeze(1), steps.owners, answers)
        scores = scores + logits.detach()[steps.owners, answers.rows].unsqueeze(1)
        return {"sense": sense, "answers": _answer_loss(scores, steps, gold.accepted)} | losses

    def _queries(self, states: Tensor) -> Tensor:
        with mixed_precision(states.device, enabled=self.training):
            return pad(self.project(states).float(), (0, 1), value=1.0)

    def _adjust(self, states: Tensor, owners: Tensor, answers: AnswerRows) -> Tensor:
        return self.kinds(states)[owners, :, answers.kinds] + answers.biases.unsqueeze(1)


def gold_rows(steps: Steps, rows: Tensor, otherwise: Tensor) -> Tensor:
    """Each step's right output, of the answers' `rows`. Of several, the first."""
    assert steps.gold is not None
    right = steps.gold.accepted
    return otherwise.scatter_reduce(0, steps.owners[right], rows[right], "amin", include_self=False)


def _answer_loss(scores: Tensor, steps: Steps, accepted: Tensor) -> Tensor:
    """That of a softmax over each step's own answers."""
    table, accepted = steps.table(scores.squeeze(1), IMPOSSIBLE), steps.table(accepted, False)
    return log_loss(table, accepted).where(accepted.any(dim=1), 0.0).sum()


def mean_losses(
    parts: list[dict[str, Tensor]], steps: list[Steps], per_sentence: bool
) -> dict[str, Tensor]:
    """Per step or sentence. The tasks' losses add up unweighted, as in section 4 of the paper."""
    n = sum(len(part.layout.lengths if per_sentence else part.tokens) for part in steps)
    return {task: torch.stack([part[task] for part in parts]).sum() / n for task in parts[0]}
