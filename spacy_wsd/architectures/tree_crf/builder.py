"""The `spacy-wsd.TreeCrf.v1` and `spacy-wsd.NeuralTreeCrf.v1` architectures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from thinc.api import Model

from ...bridge.census import Census
from ...bridge.model import Batch, Blueprint, Encoder, SenseModel, build_sense_model
from ...errors import WsdError
from ...inventory import Inventory
from ...inventory.hierarchy import top_synsets
from ...targets.tree import LINKERS
from ..tagger.builder import TaggerBlueprint, target_tensors
from ..tagger.network import Tagger
from .crf import Trees
from .feature_crf import FeatureCrf, FeatureInput
from .features import LABELS, context_hashes, edge_hashes, in_role, label_hashes
from .hashing import to_tensor
from .neural_crf import NeuralCrf, NeuralInput
from .nodes import Graph, build_graph

_READING_BITS = 22
_MAX_BITS = 28
_READING_RATE_FACTOR = 5.0  # those weights start from nothing, and each has few updates


def build_tree_crf(
    edge_labels: Sequence[str] = LABELS,
    relations: bool = True,
    structure: str = "tree",
    top_depth: int = 0,
    l2: float = 10.0,
    vertex_bits: int = 24,
    edge_bits: int = 23,
) -> SenseModel:
    """The CRF of Hatori et al. (2008). The defaults are its ALL-EDGE.

    edge_labels: edges get every bigram of these, among "sense", "synset", "top", "supersense".
    relations: whether edge features also come with their dependency relation.
    structure: "tree", or "chain" to link each content word to the one before it.
    top_depth: the "top" label is the hypernym this far below the root.
    l2: the strength of the penalty on the whole training set's log-likelihood.
    vertex_bits, edge_bits: the tables hold 2 to these powers of features.
    """
    if unknown := set(edge_labels) - set(LABELS):
        raise WsdError(f"edge_labels are among {', '.join(LABELS)}, but got {sorted(unknown)}.")
    if structure == "chain" and relations:
        raise WsdError("A chain has no dependency relations. Set relations to false.")
    if min(l2, top_depth) < 0 or not all(
        0 < bits <= _MAX_BITS for bits in (vertex_bits, edge_bits)
    ):
        raise WsdError(
            f"l2 and top_depth are at least 0, and the bits from 1 to {_MAX_BITS}, but got "
            f"{l2}, {top_depth}, {vertex_bits} and {edge_bits}."
        )
    bits = {"vertex_bits": vertex_bits, "edge_bits": edge_bits if edge_labels else 0}
    columns = [i for i, label in enumerate(LABELS) if label in edge_labels]
    blueprint = FeatureBlueprint(structure, relations, columns, top_depth, {"l2": l2, **bits})
    encoder: Encoder = Model("no_encoder", _constant_vectors)
    return build_sense_model(encoder, blueprint, identity="TreeCrf", rates={})


def build_neural_tree_crf(
    tok2vec: Encoder,
    sense_width: int = 256,
    glosses: str | None = None,
    start_from: Callable[[Inventory], Tagger] | None = None,
    edge_width: int = 32,
    relations: bool = True,
    structure: str = "tree",
    rate_factor: float = 1.0,
    tagger_rate_factor: float = 1.0,
) -> SenseModel:
    """The same CRF over the scores of `spacy-wsd.Tagger.v1`, whose settings these share.

    start_from: trained layers to begin with, in place of `sense_width` and `glosses`.
    edge_width: the rank of the edge scores; 0 leaves edges out.
    tagger_rate_factor: multiplies the learning rate further for the vertex scores' layers.
    """
    tagger = TaggerBlueprint(sense_width, glosses)
    blueprint = NeuralBlueprint(structure, relations, tagger, start_from, edge_width)
    rates = {"": rate_factor, "tagger.": tagger_rate_factor, "readings.": _READING_RATE_FACTOR}
    return build_sense_model(tok2vec, blueprint, identity="NeuralTreeCrf", rates=rates)


def _constant_vectors(model: Encoder, docs: list[Doc], is_train: bool) -> tuple[Any, Any]:
    return [model.ops.alloc2f(len(doc), 1) + 1 for doc in docs], lambda _: docs


@dataclass
class CrfBlueprint(Blueprint):
    structure: str
    relations: bool
    reads_pipeline = True

    def __post_init__(self) -> None:
        if self.structure not in LINKERS:
            raise WsdError(f'structure is "tree" or "chain", but got {self.structure!r}.')

    def graph(self, batch: Batch, network: Any) -> Graph | None:
        return build_graph(batch, network, LINKERS[self.structure])

    def featurise(self, batch: Batch, network: Any) -> Trees | None:
        graph = self.graph(batch, network)
        return graph.trees(self.potentials(batch.inventory, graph, network)) if graph else None

    def potentials(self, inventory: Inventory, graph: Graph, network: Any) -> Any:
        raise NotImplementedError

    def _edge_contexts(self, graph: Graph, device: torch.device) -> torch.Tensor:
        links = [link for doc in graph.docs for link in doc.links]
        return to_tensor(edge_hashes(links, relations=self.relations), device)


@dataclass
class FeatureBlueprint(CrfBlueprint):
    edge_labels: list[int]
    top_depth: int
    settings: dict[str, Any]
    network_type = FeatureCrf

    def build(self, census: Census, token_width: int) -> FeatureCrf:
        network = FeatureCrf(
            inventory=census.inventory.fingerprint,
            n_synsets=census.inventory.n_synsets,
            n_instances=float(census.senses.sum()),
            reading_bits=min(_READING_BITS, self.settings["vertex_bits"]),
            **self.settings,
        )
        network.top_synsets.copy_(torch.as_tensor(top_synsets(census.inventory, self.top_depth)))
        return network

    def potentials(self, inventory: Inventory, graph: Graph, network: FeatureCrf) -> FeatureInput:
        labels = label_hashes(inventory, network.top_synsets.cpu().numpy(), graph.senses)
        contexts = [context_hashes(doc) for doc in graph.docs if doc.nodes]
        columns = [
            np.concatenate(contexts) if contexts else np.zeros((0, 0)),
            labels,
            inventory.sense_ranks[graph.senses],
            in_role(labels[:, self.edge_labels], "parent"),
            in_role(labels[:, self.edge_labels], "child"),
        ]
        tensors = [to_tensor(column, network.device) for column in columns]
        return FeatureInput._make([*tensors, self._edge_contexts(graph, network.device)])


@dataclass
class NeuralBlueprint(CrfBlueprint):
    tagger: TaggerBlueprint
    start_from: Callable[[Inventory], Tagger] | None
    edge_width: int
    network_type = NeuralCrf

    def build(self, census: Census, token_width: int) -> NeuralCrf:
        start = self.start_from
        tagger = start(census.inventory) if start else self.tagger.build(census, token_width)
        if tagger.spec["token_width"] != token_width:
            raise WsdError(
                f"start_from reads token vectors of width {tagger.spec['token_width']}, but "
                f"tok2vec gives {token_width}. Use the encoder that it was trained with."
            )
        network = NeuralCrf(
            inventory=census.inventory.fingerprint,
            tagger=tagger.spec,
            edge_width=self.edge_width,
            reading_bits=_READING_BITS,
        )
        network.tagger.load_state_dict(tagger.state_dict())
        return network

    def potentials(self, inventory: Inventory, graph: Graph, network: NeuralCrf) -> NeuralInput:
        rows = [(doc.offset, node, None) for doc in graph.docs for node in doc.nodes]
        parts = target_tensors(inventory, rows, network.device)
        return NeuralInput(parts, self._edge_contexts(graph, network.device))
