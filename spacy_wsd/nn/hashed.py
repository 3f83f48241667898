"""A weight for each of millions of features, which are named by 64-bit hashes."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn


class Features(NamedTuple):
    """Rows of features. Each row adds to one score."""

    keys: Tensor  # [n_rows, width]
    present: Tensor  # [n_rows, width]
    owners: Tensor  # [n_rows] the score


class HashedWeights(nn.Module):
    """A feature gets a weight once gold shows it, if the slot that it hashes to is still free.

    The slot keeps 15 more bits of its owner's hash. So features don't share weights, one that
    training never showed weighs nothing, and a full table loses rare features, which come last.
    """

    marks: Tensor

    def __init__(self, bits: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(1 << bits))
        self.register_buffer("marks", torch.zeros(1 << bits, dtype=torch.int16))
        self._total: Tensor | None = None

    def claim(self, parts: Iterable[Features]) -> None:
        """Give these features the slots that are still free."""
        for keys, present, _ in parts:
            slots, marks = self._place(keys)
            new = present & (self.marks[slots] == 0)
            self.marks[slots[new]] = marks[new]

    def find(self, features: Features) -> tuple[Tensor, Tensor]:
        """The slots of the features that have one, and the score that each adds to."""
        keys, present, owners = features
        slots, marks = self._place(keys)
        found = self.marks.index_select(0, slots.flatten()).view_as(marks) == marks
        (places,) = (found & present).flatten().nonzero().unbind(1)
        rows = places // keys.shape[1]
        return slots.flatten().index_select(0, places), owners.index_select(0, rows)

    def forward(self, parts: Iterable[Features], n_scores: int, gold: Tensor | None) -> Tensor:
        """Sum each score's weights. The features of the scores that `gold` marks get slots."""
        found = []
        for part in parts:
            if gold is not None:
                rows = gold[part.owners].nonzero()[:, 0]
                self.claim([Features._make(column[rows] for column in part)])
            found.append(self.find(part))
        scores = self.weight.new_zeros(n_scores)
        if not found:
            return scores
        slots, owners = map(torch.cat, zip(*found, strict=True))
        weights = self.weight.detach().index_select(0, slots)
        self._on_backward(weights, lambda total, gradient: total.index_add_(0, slots, gradient))
        return scores.index_add(0, owners, weights)

    def weights(self, features: Features) -> Tensor:
        """`[n_rows, width]`."""
        slots, marks = self._place(features.keys)
        return self.weight[slots] * (features.present & (self.marks[slots] == marks))

    def half_square(self) -> Tensor:
        """Half the squared length of the weights."""
        weight = self.weight.detach()
        value = weight.dot(weight) / 2
        self._on_backward(value, lambda total, gradient: total.addcmul_(weight, gradient))
        return value

    def _on_backward(self, output: Tensor, add: Callable[[Tensor, Tensor], object]) -> None:
        """Sum gradients in one lasting array. Autograd's new ones would take half a step's time."""

        def hook(gradient: Tensor) -> None:
            if self.weight.grad is None:
                if self._total is None or self._total.device != self.weight.device:
                    self._total = torch.empty_like(self.weight)
                self.weight.grad = self._total.zero_()
            add(self.weight.grad, gradient)

        if torch.is_grad_enabled():
            output.requires_grad_().register_hook(hook)

    def _place(self, keys: Tensor) -> tuple[Tensor, Tensor]:
        return keys & (len(self.marks) - 1), (keys >> 48).to(torch.int16) | 1
