"""What the sequence models read: sentences of steps, and the answers open to each step."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ...nn.base import Decisions
from .recurrent import Layout

WORD = -1  # in place of a sense: the word stands for itself
UNKNOWN = -1  # in place of a gold label
MAX_REACH = 62  # steps that a phrase can cover after its first, as bits of an int64


class StepGold(NamedTuple):
    accepted: Tensor  # [n_answers]; a step that accepts none is unannotated
    is_unit: Tensor  # [n_steps] false for the later words of a gold phrase
    pos: Tensor  # [n_steps]
    lex: Tensor  # [n_steps]


class Steps(NamedTuple):
    """One step per word. Its answers are the word itself and the senses that start there."""

    layout: Layout
    tokens: Tensor  # [n_steps] the row of the token's vector
    words: Tensor  # [n_steps] the hash of its lower-case text
    owners: Tensor  # [n_answers] the step
    positions: Tensor  # [n_answers] the place among that step's answers
    senses: Tensor  # [n_answers]
    kinds: Tensor  # [n_answers] part of speech and join, as one id; 0 for the word itself
    covers: Tensor  # [n_answers] bit j says that the answer also takes the step j further on
    targets: Tensor  # [n_answers] the target, counted from 0 in these steps
    candidates: Tensor  # [n_answers] the place among that target's candidates
    n_targets: int
    most_answers: int  # of any one step
    gold: StepGold | None

    def table(self, values: Tensor, fill: float) -> Tensor:
        """Lay one value per answer out as `[n_steps, most answers]`."""
        table = values.new_full((len(self.tokens), self.most_answers), fill)
        return table.index_put((self.owners, self.positions), values)

    def decide(self, chosen: Tensor, probabilities: Tensor) -> Decisions:
        """Turn some answers' numbers, and every answer's probability, into the targets'."""
        is_sense = self.senses != WORD
        chosen = chosen[is_sense[chosen]]
        choices = chosen.new_full((self.n_targets,), -1)
        choices[self.targets[chosen]] = self.candidates[chosen]
        return Decisions(choices, probabilities[is_sense])


def join_decisions(parts: Sequence[Decisions]) -> Decisions:
    return Decisions(*map(torch.cat, zip(*parts, strict=True)))
