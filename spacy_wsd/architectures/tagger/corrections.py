"""What a user's corrections add to a tagger. No other weight changes."""

import torch
from torch import Tensor, nn

from .tensors import TargetTensors

N_ANCHORS = 24
_STEEPNESS = 100.0
_FLOOR = 0.52  # a context with a lower cosine is unlike the corrected ones


class Corrections(nn.Module):
    """A sense gains where a context is more like its corrected uses than like any of its *anchors*,
    which are contexts of the word's other senses."""

    senses: Tensor  # [n_rows] the candidate that a row applies to
    is_none: Tensor  # [n_rows] whether "no sense" gains in its place
    centres: Tensor  # [n_rows, width] the mean of the corrected contexts
    anchors: Tensor  # [n_rows, N_ANCHORS, width]
    margins: Tensor  # [n_rows, N_ANCHORS] by which an anchor must be the nearer

    def __init__(self, width: int, n_rows: int) -> None:
        super().__init__()
        self.register_buffer("senses", torch.zeros(n_rows, dtype=torch.int64))
        self.register_buffer("is_none", torch.zeros(n_rows, dtype=torch.bool))
        self.register_buffer("centres", torch.zeros(n_rows, width, dtype=torch.float16))
        self.register_buffer("anchors", torch.zeros(n_rows, N_ANCHORS, width, dtype=torch.float16))
        self.register_buffer("margins", torch.zeros(n_rows, N_ANCHORS, dtype=torch.float16))

    def forward(self, table: Tensor, contexts: Tensor, part: TargetTensors) -> Tensor:
        """What to add to `Logits.table`."""
        (known,) = torch.isin(part.senses, self.senses).nonzero().unbind(1)
        places, rows = (part.senses[known].unsqueeze(1) == self.senses).nonzero().unbind(1)
        owners, positions = part.owners[known[places]], part.positions[known[places]]
        own = contexts[owners]
        others = (self.anchors[rows].float() @ own.unsqueeze(2)).squeeze(2) - self.margins[rows]
        lead = (self.centres[rows] * own).sum(dim=1) - others.amax(dim=1).clamp_min(_FLOOR)
        cells = owners * table.shape[1] + positions.masked_fill(
            self.is_none[rows], table.shape[1] - 1
        )
        gains = table.new_zeros(table.numel()).scatter_reduce(0, cells, _STEEPNESS * lead, "amax")
        return gains.view_as(table)
