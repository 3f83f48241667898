"""Beyond Hatori et al.: their CRF over a tagger's scores, with learned edge scores."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ..tagger.network import Tagger
from ..tagger.tensors import TargetTensors
from .crf import TreeCrf, Trees

_N_EDGE_TYPES = 2048  # relations and function words are hashed into these


class NeuralInput(NamedTuple):
    parts: list[TargetTensors]  # the nodes, as the tagger reads them
    edge_contexts: Tensor  # [n_nodes, n_variants] hashes of the edge from the node's parent


class NeuralCrf(TreeCrf):
    """An edge's score is a product of three vectors: the parent's synset, the child's, and the
    relation with its function words. The last starts at zero, where edges change nothing."""

    def __init__(
        self,
        *,
        inventory: str,
        tagger: dict[str, Any],
        edge_width: int,
        reading_bits: int,
    ) -> None:
        super().__init__(reading_bits)
        self.spec = {
            "inventory": inventory,
            "tagger": tagger,
            "edge_width": edge_width,
            "reading_bits": reading_bits,
        }
        self.tagger = Tagger(**tagger)
        self.roles = nn.Parameter(torch.randn(tagger["sense_width"], 2 * edge_width) / 2)
        self.supersense_roles = nn.Parameter(
            torch.randn(tagger["n_supersenses"], 2 * edge_width) / 2
        )
        self.edge_types = nn.Parameter(torch.zeros(_N_EDGE_TYPES, edge_width))

    @classmethod
    def migrate(cls, spec: dict[str, Any]) -> dict[str, Any]:
        kept = {name: value for name, value in spec.items() if name != "tagger_rate_factor"}
        return kept | {"tagger": Tagger.migrate(spec["tagger"])}

    def score(self, vectors: Tensor, trees: Trees) -> tuple[Tensor, Tensor]:
        forest, (parts, edge_contexts) = trees.forest, trees.potentials
        if not parts:
            return vectors.new_zeros(0), vectors.new_zeros(0)
        vertices = [
            self.tagger.score(vectors, part).table[part.owners, part.positions] for part in parts
        ]
        synsets, rows = torch.cat([part.synsets for part in parts]).unique(return_inverse=True)
        roles = (self.tagger.synsets(synsets) @ self.roles).index_select(0, rows)
        supersenses = torch.cat([part.supersenses for part in parts])
        above, below = (roles + self.supersense_roles[supersenses]).tensor_split(2, dim=1)
        below = below * self.edge_types[edge_contexts % _N_EDGE_TYPES].sum(dim=1)[forest.nodes]
        pairs = above.index_select(0, forest.pair_parents) * below.index_select(
            0, forest.pair_children
        )
        return torch.cat(vertices), pairs.sum(dim=1)

    def compact(self) -> "NeuralCrf":
        self.tagger = self.tagger.compact()
        self.spec["tagger"] = self.tagger.spec
        return self
