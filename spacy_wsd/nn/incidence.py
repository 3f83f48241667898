"""Which hashed features add to which scores, as sparse matrices, for training that looks once."""

import warnings
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .hashed import Features, HashedWeights


class Entries(NamedTuple):
    """A matrix of ones, by their places, in the order of its rows."""

    slots: Tensor
    rows: Tensor
    n_rows: int

    @classmethod
    def find(cls, table: HashedWeights, parts: Iterable[Features], n_rows: int) -> "Entries":
        found = [torch.stack(table.find(part)).int() for part in parts]
        slots, rows = torch.cat(found, dim=1) if found else torch.zeros(2, 0, dtype=torch.int32)
        return cls(slots, rows, n_rows)


class Incidence(NamedTuple):
    """One batch's matrix, over just the columns that it uses."""

    columns: Tensor
    matrix: Tensor
    transposed: Tensor

    def scores(self, weights: Tensor) -> Tensor:
        return self.matrix @ weights.index_select(0, self.columns)

    def add_to_columns(self, total: Tensor, by_row: Tensor) -> None:
        total.index_add_(0, self.columns, self.transposed @ by_row.float())


class Columns:
    """Features that are in just the same rows have equal weights wherever an L2 penalty is least.

    So `k` of them make one column. Its weight is theirs times `scales`, the root of `k`, which
    keeps the penalty, and it adds that weight times `scales` to a score.
    """

    def __init__(self, table: HashedWeights, batches: Sequence[Entries]) -> None:
        random = torch.Generator().manual_seed(0)
        signatures = torch.zeros(len(table.marks), dtype=torch.int64)
        for slots, rows, n_rows in batches:
            by_row = torch.randint(1 << 62, (n_rows,), generator=random)
            signatures.index_add_(0, slots, by_row.index_select(0, rows))
        self._table, self._slots = table, signatures.nonzero()[:, 0]
        _, firsts, self._columns, sizes = map(
            torch.as_tensor, np.unique_all(signatures[self._slots].numpy())
        )
        self.scales = sizes.float().sqrt()
        self._by_slot = torch.full_like(signatures, -1, dtype=torch.int32)
        self._by_slot[self._slots[firsts]] = torch.arange(len(firsts), dtype=torch.int32)
        self._ones = torch.ones(max(len(batch.slots) for batch in batches))

    def incidence(self, entries: Entries) -> Incidence:
        columns = self._by_slot.index_select(0, entries.slots).numpy()
        rows, columns = entries.rows.numpy()[columns >= 0], columns[columns >= 0]
        counts = np.bincount(columns, minlength=len(self.scales))
        (used,) = counts.nonzero()
        places = np.zeros(len(counts), dtype=np.int32)
        places[used] = np.arange(len(used))
        by_column = np.sort(columns.astype(np.int64) << 32 | rows).astype(np.int32)
        return Incidence(
            torch.as_tensor(used),
            self._matrix(np.bincount(rows, minlength=entries.n_rows), places[columns], len(used)),
            self._matrix(counts[used], by_column, entries.n_rows),
        )

    @torch.no_grad()
    def store(self, weights: Tensor) -> None:
        """Give the table's features their columns' weights."""
        self._table.weight[self._slots] = (weights / self.scales)[self._columns]

    def _matrix(self, row_sizes: np.ndarray, columns: np.ndarray, width: int) -> Tensor:
        starts = torch.as_tensor(np.append(0, row_sizes.cumsum()).astype(np.int32))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
            return torch.sparse_csr_tensor(
                starts,
                torch.as_tensor(columns),
                self._ones[: len(columns)],
                (len(row_sizes), width),
                check_invariants=False,
            )
