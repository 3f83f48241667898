"""Recurrent layers and attention over sentences that lie end to end in one `[n, width]` tensor."""

import os
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from ...nn.precision import mixed_precision
from ...nn.transfer import to_ids

_MIN_GROUP = 32  # sentences; an LSTM is slow on fewer
_MIN_FILL = 0.7  # of the longest sentence in a group


class Layout:
    """Where each sentence lies, and how to pad sentences of like length for an LSTM.

    Padding always follows a sentence, in whichever direction it is read, so no state depends
    on it. That costs less on a CPU than packed sequences do.
    """

    def __init__(self, lengths: Sequence[int], device: torch.device) -> None:
        sizes = np.array(lengths)
        starts = sizes.cumsum() - sizes
        self.lengths = to_ids(sizes, device)
        self.starts = to_ids(starts, device)
        self.sentences = to_ids(np.arange(len(sizes)).repeat(sizes), device)  # [n] each row's
        groups: list[list[int]] = [[]]
        for i in np.argsort(-sizes, kind="stable").tolist():
            if len(groups[-1]) >= _MIN_GROUP and sizes[i] < _MIN_FILL * sizes[groups[-1][0]]:
                groups.append([])
            groups[-1].append(i)
        self._readings = {}
        for backward in (False, True):
            grids, places, offset = [], np.empty(sizes.sum(), dtype=np.int64), 0
            for group in groups:
                times, last = np.arange(sizes[group[0]])[:, None], sizes[group] - 1
                grid = starts[group] + (last - times if backward else times).clip(0, last)
                (real,) = (times <= last).ravel().nonzero()
                places[grid.ravel()[real]] = offset + real
                offset += grid.size
                grids.append(to_ids(grid, device))
            self._readings[backward] = grids, to_ids(places, device)

    def run(self, lstm: nn.LSTM, inputs: Tensor, *, backward: bool = False) -> Tensor:
        """The outputs of a one-way LSTM that reads each sentence on its own."""
        grids, places = self._readings[backward]
        # cuDNN would round to float16, whose gradients underflow.
        with mixed_precision(inputs.device, enabled=lstm.training and not inputs.is_cuda):
            if torch.is_autocast_enabled("cpu"):
                inputs = inputs.bfloat16()
            padded = (inputs.index_select(0, g.flatten()).unflatten(0, g.shape) for g in grids)
            outputs = [lstm(group)[0].flatten(0, 1) for group in padded]
        return torch.cat(outputs).index_select(0, places).float()


class SentenceDropout(nn.Dropout):
    """Drops the same units all along a sentence (Gal and Ghahramani 2016), which is also cheap."""

    def forward(self, states: Tensor, layout: Layout) -> Tensor:  # type: ignore[override]
        if not self.training:
            return states
        masks = super().forward(states.new_ones(len(layout.lengths), states.shape[1]))
        return states * masks.index_select(0, layout.sentences)


class BidirectionalLstm(nn.Module):
    """Stacked layers, each with `width` units in each direction."""

    def __init__(self, input_width: int, width: int, depth: int) -> None:
        super().__init__()
        # oneDNN keeps a plan for each shape of batch. Its default of 1,024 takes a gigabyte.
        os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "32")
        widths = [input_width, *[2 * width] * depth]
        self.output_width = widths.pop()
        self.forwards = nn.ModuleList(nn.LSTM(n, width) for n in widths)
        self.backwards = nn.ModuleList(nn.LSTM(n, width) for n in widths)
        self.dropout = SentenceDropout(0.0)

    def forward(self, states: Tensor, layout: Layout) -> Tensor:
        for ahead, back in zip(self.forwards, self.backwards, strict=True):
            assert isinstance(ahead, nn.LSTM) and isinstance(back, nn.LSTM)
            states = self.dropout(states, layout)
            both = layout.run(ahead, states), layout.run(back, states, backward=True)
            states = torch.cat(both, dim=1)
        return states


class Attention(nn.Module):
    """One vector per sentence: c = H softmax(w' tanh(H))', Equation 1 of Raganato et al."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.zeros(width))

    def forward(self, states: Tensor, layout: Layout) -> Tensor:
        sentences, n_sentences = layout.sentences, len(layout.lengths)
        scores = states.tanh() @ self.weight
        peaks = scores.new_full((n_sentences,), -torch.inf)
        peaks.scatter_reduce_(0, sentences, scores.detach(), "amax")
        weights = (scores - peaks[sentences]).exp()
        totals = scores.new_zeros(n_sentences).index_add(0, sentences, weights)
        weighted = states * (weights / totals[sentences]).unsqueeze(1)
        return states.new_zeros(n_sentences, states.shape[1]).index_add(0, sentences, weighted)


class LastState(nn.Module):
    """One vector per sentence: each direction's state once it has read everything."""

    def forward(self, states: Tensor, layout: Layout) -> Tensor:
        ahead, back = states.chunk(2, dim=1)
        return torch.cat([ahead[layout.starts + layout.lengths - 1], back[layout.starts]], dim=1)
