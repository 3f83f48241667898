"""Exact inference over a forest of variables, each with its own number of candidates.

Scores are flat: one per candidate, node after node, and one per *pair* of a child's and its
parent's candidates. All the trees' nodes of one depth are handled at once, in log space and,
on a CPU, double precision, and the work is linear in the number of pairs.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

Reduce = Callable[[Tensor, Tensor, int], Tensor]


def segment_max(values: Tensor, segments: Tensor, n_segments: int) -> Tensor:
    return values.new_full((n_segments,), -torch.inf).scatter_reduce_(0, segments, values, "amax")


def segment_logsumexp(values: Tensor, segments: Tensor, n_segments: int) -> Tensor:
    peaks = segment_max(values.detach(), segments, n_segments)
    shifted = (values - peaks[segments]).exp()
    return values.new_zeros(n_segments).index_add(0, segments, shifted).log() + peaks


def _segment_argmax(values: Tensor, segments: Tensor, n_segments: int) -> Tensor:
    """Of equal values, the first."""
    (best,) = (values == segment_max(values, segments, n_segments)[segments]).nonzero().unbind(1)
    return best.new_full((n_segments,), len(values)).scatter_reduce_(
        0, segments[best], best, "amin"
    )


def depths_of(parents: Sequence[int]) -> list[int]:
    """Each node's distance from its root, whose parent is -1."""
    depths = [0 if parent < 0 else -1 for parent in parents]
    for node in range(len(parents)):
        path = []
        while depths[node] < 0:
            path.append(node)
            node = parents[node]
        for child in reversed(path):
            depths[child] = depths[parents[child]] + 1
    return depths


def _runs(sizes: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For runs of these sizes laid end to end: each item's run, and its place in it."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) - (sizes.cumsum() - sizes)[owners]


class Forest:
    """A *message* goes from a child to one candidate of its parent, and has a pair for each of
    the child's candidates. Messages and pairs are ordered by the child's depth."""

    def __init__(
        self, parents: Sequence[int], n_candidates: Sequence[int], device: torch.device
    ) -> None:
        """`parents` has -1 for a root."""
        above, sizes = np.array(parents, dtype=np.int64), np.array(n_candidates, dtype=np.int64)
        starts, depths = sizes.cumsum() - sizes, np.array(depths_of(parents), dtype=np.int64)
        children = np.argsort(depths, kind="stable")[(above < 0).sum() :]
        edges, places = _runs(sizes[above[children]])
        senders = children[edges]
        receivers = starts[above[senders]] + places
        pair_messages, places = _runs(sizes[senders])
        pair_nodes = senders[pair_messages]
        nodes = _runs(sizes)[0]
        (root_candidates,) = (above[nodes] < 0).nonzero()

        def ids(values: NDArray[np.int64]) -> Tensor:
            return torch.as_tensor(values, device=device)

        self.parents = parents
        self.n_nodes = len(sizes)
        self.nodes = ids(nodes)  # [n_candidates]
        self.sizes = ids(sizes)  # [n_nodes]
        self.pair_children = ids(starts[pair_nodes] + places)  # [n_pairs] a candidate
        self.pair_parents = ids(receivers[pair_messages])  # [n_pairs] a candidate
        self._pair_messages = ids(pair_messages)
        self._receivers = ids(receivers)
        self._root_candidates = ids(root_candidates)
        self._roots = ids(_runs(sizes[above < 0])[0])
        self._n_roots = int((above < 0).sum())
        bounds = np.arange(1, depths.max(initial=0) + 2)
        message_ends = np.searchsorted(depths[senders], bounds).tolist()
        pair_ends = np.searchsorted(depths[pair_nodes], bounds).tolist()
        self._levels = [
            (slice(*message_ends[i : i + 2]), slice(*pair_ends[i : i + 2]))
            for i in range(len(bounds) - 1)
        ]

    def restricted(self, kept: Tensor) -> "Forest":
        """The same trees with just these candidates. They and their pairs keep their order."""
        sizes = self.nodes[kept].bincount(minlength=self.n_nodes)
        return Forest(self.parents, sizes.tolist(), kept.device)

    def log_partition(self, vertices: Tensor, pairs: Tensor) -> Tensor:
        """The sum of log Z over the trees. Its gradients are the marginals."""
        return _LogPartition.apply(self, vertices, pairs)

    @torch.no_grad()
    def marginals(self, vertices: Tensor, pairs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the sum of log Z, and the probabilities of each candidate and of each pair."""
        inside, messages = self._upward(vertices, pairs, segment_logsumexp)
        at_roots = inside[self._root_candidates]
        totals = segment_logsumexp(at_roots, self._roots, self._n_roots)
        singles = torch.zeros_like(inside)
        singles[self._root_candidates] = (at_roots - totals[self._roots]).exp()
        # A child's candidate given its parent's, until the loop makes it the joint probability.
        joint = (pairs + inside[self.pair_children] - messages[self._pair_messages]).exp()
        for _, level in self._levels:
            joint[level] *= singles[self.pair_parents[level]]
            singles.index_add_(0, self.pair_children[level], joint[level])
        return totals.sum(), singles, joint

    @torch.no_grad()
    def best(self, vertices: Tensor, pairs: Tensor) -> Tensor:
        """`[n_nodes]`: the candidates of the assignment with the highest score."""
        inside, messages = self._upward(vertices, pairs, segment_max)
        scores = pairs + inside[self.pair_children]
        replies = self.pair_children[_segment_argmax(scores, self._pair_messages, len(messages))]
        at_roots = _segment_argmax(inside[self._root_candidates], self._roots, self._n_roots)
        chosen = torch.zeros_like(self.nodes).index_fill_(0, self._root_candidates[at_roots], 1)
        for level, _ in self._levels:
            chosen.index_add_(0, replies[level], chosen[self._receivers[level]])
        return chosen.nonzero()[:, 0]

    def _upward(self, vertices: Tensor, pairs: Tensor, reduce: Reduce) -> tuple[Tensor, Tensor]:
        """Each candidate's score with all that hangs below it, and the messages."""
        inside = vertices.to(torch.float64 if vertices.is_cpu else torch.float32, copy=True)
        messages = inside.new_zeros(len(self._receivers))
        for sent, level in reversed(self._levels):
            scores = pairs[level] + inside[self.pair_children[level]]
            segments = self._pair_messages[level] - sent.start
            messages[sent] = reduce(scores, segments, sent.stop - sent.start)
            inside.index_add_(0, self._receivers[sent], messages[sent])
        return inside, messages


class _LogPartition(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, forest: Forest, vertices: Tensor, pairs: Tensor) -> Tensor:
        total, singles, joint = forest.marginals(vertices, pairs)
        context.save_for_backward(singles, joint)
        return total

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[None, Tensor, Tensor]:
        singles, joint = context.saved_tensors
        return None, gradient * singles, gradient * joint
