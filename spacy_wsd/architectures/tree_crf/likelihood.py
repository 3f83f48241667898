"""Fitting a feature CRF to convergence, on a CPU, with its features looked up once."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from ...nn.forest import Forest
from ...nn.incidence import Columns, Entries, Incidence
from ...nn.minimise import Minimum, minimise
from .crf import Trees
from .feature_crf import N_SENSE_NUMBERS, FeatureCrf, Rows, list_rows

TOLERANCE = 1e-3
_FLATTENING = 32.0  # training lowers the curvature; only the speed depends on this guess


class _Batch(NamedTuple):
    """Each list has the candidates' part, and then the pairs'."""

    forest: Forest
    clamped: Forest  # of the candidates that gold accepts
    accepted: list[Tensor]  # its rows, among the forest's
    gold: list[Tensor]  # whether a row's features get a weight
    matrices: list[Incidence]
    sense_numbers: Tensor

    @classmethod
    def of(cls, trees: Trees, matrices: Sequence[Incidence]) -> "_Batch":
        forest, accepted = trees.forest, trees.accepted
        assert accepted is not None
        pairs = accepted[forest.pair_children] & accepted[forest.pair_parents]
        return cls(
            forest,
            forest.restricted(accepted),
            [accepted.nonzero()[:, 0], pairs.nonzero()[:, 0]],
            [rows.gold for rows in list_rows(trees) if rows.gold is not None],
            list(matrices),
            trees.potentials.sense_numbers.clamp_max(N_SENSE_NUMBERS - 1),
        )


class Likelihood:
    """The objective of `FeatureCrf.loss`, without the model that reads raw text.

    Its weights are one vector: the vertices' columns, the edges', and the sense numbers.
    """

    def __init__(self, network: FeatureCrf, batches: Sequence[Trees]) -> None:
        """`network` is untrained. Gold features get its slots, in the order of the batches."""
        self._network = network
        self._columns: list[Columns] = []
        by_table = zip(*map(list_rows, batches), strict=True)
        matrices = [self._look_up(i, listed) for i, listed in enumerate(by_table)]
        self._batches = list(map(_Batch.of, batches, zip(*matrices, strict=True)))
        scales = [*(columns.scales for columns in self._columns), torch.ones(N_SENSE_NUMBERS)]
        self._sizes = [len(part) for part in scales]
        self._scales = torch.cat(scales)
        self._start = torch.zeros_like(self._scales)
        self._start[-N_SENSE_NUMBERS:] = network.sense_numbers.detach()

    def fit(
        self,
        l2: float,
        *,
        held_out: Sequence[int] = (),
        start: Tensor | None = None,
        tolerance: float = TOLERANCE,
    ) -> Minimum:
        """Features that only the gold of the batches `held_out` shows keep a weight of 0."""
        batches = [batch for i, batch in enumerate(self._batches) if i not in held_out]
        shown, variances = torch.zeros(2, len(self._scales))
        for batch in batches:
            _, *chances = batch.forest.marginals(*self._scores(batch, self._start))
            self._add(variances, batch, [chance * (1 - chance) for chance in chances])
            self._add(shown, batch, batch.gold)
        scales, penalties = self._scales * (shown > 0), torch.full_like(shown, l2)
        scales[-N_SENSE_NUMBERS:], penalties[-N_SENSE_NUMBERS:] = 1.0, 0.0

        def objective(weights: Tensor) -> tuple[float, Tensor]:
            scaled, gradient = weights * scales, torch.zeros_like(weights)
            loss = sum(self._loss(batch, scaled, gradient) for batch in batches)
            decay = penalties * weights
            return loss + float((decay * weights).sum()) / 2, gradient * scales + decay

        start = self._start if start is None else start
        curvature = l2 + variances * scales**2 / _FLATTENING
        return minimise(objective, start, curvature, tolerance=tolerance)

    def best(self, weights: Tensor, batch_number: int) -> Tensor:
        """Each node's candidate, in one of the batches."""
        batch = self._batches[batch_number]
        return batch.forest.best(*self._scores(batch, weights * self._scales))

    @torch.no_grad()
    def store(self, weights: Tensor) -> None:
        """Give the network these weights."""
        *parts, sense_numbers = weights.split(self._sizes)
        for columns, part in zip(self._columns, parts, strict=True):
            columns.store(part)
        self._network.sense_numbers.copy_(sense_numbers)

    def _look_up(self, table_number: int, listed: Sequence[Rows]) -> list[Incidence]:
        table = self._network.tables[table_number]
        for rows in listed:
            table.claim(rows.features(gold_only=True))
        found = [Entries.find(table, rows.features(), len(rows.is_open)) for rows in listed]
        self._columns.append(columns := Columns(table, found))
        return [columns.incidence(found.pop(0)) for _ in listed]  # freed as they are converted

    def _scores(self, batch: _Batch, scaled: Tensor) -> tuple[Tensor, Tensor]:
        *parts, sense_numbers = scaled.split(self._sizes)
        vertices, pairs = map(Incidence.scores, batch.matrices, parts)
        return vertices + sense_numbers[batch.sense_numbers], pairs

    def _add(self, total: Tensor, batch: _Batch, by_row: Sequence[Tensor]) -> None:
        """Add to each weight's total the values of the candidates or pairs that have it."""
        *parts, sense_numbers = total.split(self._sizes)
        for matrix, part, values in zip(batch.matrices, parts, by_row, strict=True):
            matrix.add_to_columns(part, values)
        sense_numbers.index_add_(0, batch.sense_numbers, by_row[0].float())

    def _loss(self, batch: _Batch, scaled: Tensor, gradient: Tensor) -> float:
        """The negative log-likelihood. Its gradient is added to `gradient`."""
        scores = self._scores(batch, scaled)
        free, *expected = batch.forest.marginals(*scores)
        kept = [part[rows] for part, rows in zip(scores, batch.accepted, strict=True)]
        clamped, *observed = batch.clamped.marginals(*kept)
        for part, rows, chances in zip(expected, batch.accepted, observed, strict=True):
            part[rows] -= chances
        self._add(gradient, batch, expected)
        return float(free - clamped)
