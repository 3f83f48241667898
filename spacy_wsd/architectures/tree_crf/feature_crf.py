"""The tree CRF of Hatori, Miyao and Tsujii (2008), with the paper's own features."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...nn.forest import Forest
from ...nn.hashed import Features, HashedWeights
from .crf import TreeCrf, Trees

N_SENSE_NUMBERS = 16  # later senses share the last weight
_ROWS_AT_ONCE = 2048  # keeps the keys in a CPU's cache


class FeatureInput(NamedTuple):
    """Hashes, with 0 for what is absent. A feature's key is the XOR of its parts' hashes."""

    contexts: Tensor  # [n_nodes, n_contexts]
    labels: Tensor  # [n_candidates, 4]
    sense_numbers: Tensor  # [n_candidates] from 0
    parent_labels: Tensor  # [n_candidates, n_edge_labels]
    child_labels: Tensor  # [n_candidates, n_edge_labels]
    edge_contexts: Tensor  # [n_nodes, n_variants] of the edge from the node's parent


class Rows(NamedTuple):
    """A forest's candidates, or its pairs."""

    describe: Callable[[Tensor], Features]
    is_open: Tensor  # where there is no choice, features would only shift every score alike
    gold: Tensor | None

    def features(self, *, gold_only: bool = False) -> Iterator[Features]:
        wanted = self.is_open & self.gold if gold_only and self.gold is not None else self.is_open
        size = 32 * _ROWS_AT_ONCE if wanted.is_cuda else _ROWS_AT_ONCE
        return (self.describe(rows) for rows in wanted.nonzero()[:, 0].split(size) if len(rows))


class FeatureCrf(TreeCrf):
    """The penalty is `l2` times half the weights' squared length, spread over the instances."""

    top_synsets: Tensor

    def __init__(
        self,
        *,
        inventory: str,
        n_synsets: int,
        n_instances: float,
        l2: float,
        vertex_bits: int,
        edge_bits: int,
        reading_bits: int,
    ) -> None:
        super().__init__(reading_bits)
        self.spec = {
            "inventory": inventory,
            "n_synsets": n_synsets,
            "n_instances": n_instances,
            "l2": l2,
            "vertex_bits": vertex_bits,
            "edge_bits": edge_bits,
            "reading_bits": reading_bits,
        }
        self.register_buffer("top_synsets", torch.zeros(n_synsets, dtype=torch.int32))
        self.vertices = HashedWeights(vertex_bits)
        self.edges = HashedWeights(edge_bits)
        # Zipf's law: the nth sense is about 1/n as frequent as the first.
        self.sense_numbers = nn.Parameter(-torch.arange(1.0, N_SENSE_NUMBERS + 1).log())

    def score(self, vectors: Tensor, trees: Trees) -> tuple[Tensor, Tensor]:
        vertices, pairs = (
            table(rows.features(), len(rows.is_open), rows.gold)
            for table, rows in zip(self.tables, list_rows(trees), strict=True)
        )
        return vertices + self.sense_number_weights(trees.potentials), pairs

    @property
    def tables(self) -> tuple[HashedWeights, HashedWeights]:
        return self.vertices, self.edges

    def sense_number_weights(self, inputs: FeatureInput) -> Tensor:
        return self.sense_numbers[inputs.sense_numbers.clamp_max(N_SENSE_NUMBERS - 1)]

    def penalty(self) -> dict[str, Tensor]:
        strength = self.spec["l2"] / self.spec["n_instances"]
        return {"l2": strength * (self.vertices.half_square() + self.edges.half_square())}


def list_rows(trees: Trees) -> tuple[Rows, Rows]:
    """What the vertex features describe, and what the edge features do."""
    forest, inputs, accepted = trees.forest, trees.potentials, trees.accepted
    children, parents = forest.pair_children, forest.pair_parents
    is_open = (forest.sizes > 1)[forest.nodes]
    has_edges = (is_open[children] | is_open[parents]) & bool(inputs.child_labels.shape[1])
    gold = pair_gold = None
    if accepted is not None:
        n_accepted = torch.zeros_like(forest.sizes).index_add_(0, forest.nodes, accepted.long())
        gold = accepted & ((n_accepted < forest.sizes)[forest.nodes] | ~is_open)
        pair_gold = gold[children] & gold[parents]
    return (
        Rows(partial(vertex_features, forest, inputs), is_open, gold),
        Rows(partial(edge_features, forest, inputs), has_edges, pair_gold),
    )


def vertex_features(forest: Forest, inputs: FeatureInput, candidates: Tensor) -> Features:
    """Section 3.3: a row for each context of each candidate, with its four labels."""
    contexts = inputs.contexts[forest.nodes[candidates]]
    rows, columns = contexts.nonzero().unbind(1)
    labels = inputs.labels[candidates].index_select(0, rows)
    return Features(contexts[rows, columns].unsqueeze(1) ^ labels, labels != 0, candidates[rows])


def edge_features(forest: Forest, inputs: FeatureInput, pairs: Tensor) -> Features:
    """Section 3.4: a row for each pair, with every bigram of labels in every variant."""
    children = forest.pair_children[pairs]
    above = inputs.parent_labels[forest.pair_parents[pairs]][:, :, None, None]
    below = inputs.child_labels[children][:, None, :, None]
    keys = above ^ below ^ inputs.edge_contexts[forest.nodes[children]][:, None, None, :]
    present = ((above != 0) & (below != 0)).expand_as(keys)
    return Features(keys.flatten(1), present.flatten(1), pairs)
