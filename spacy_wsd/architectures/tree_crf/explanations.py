"""Why a tree CRF gave a word its sense."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from spacy.tokens import Doc, Token
from thinc.api import xp2torch

from ...bridge.model import SenseModel, network_of
from ...errors import WsdError
from ...inventory import Inventory
from .crf import Trees
from .feature_crf import FeatureCrf, vertex_features
from .features import LABELS, describe_contexts
from .nodes import Graph


class Edge(NamedTuple):
    """An edge of the content-word tree. Each end is a word or a phrase."""

    parent: tuple[Token, ...]
    child: tuple[Token, ...]
    relation: str
    function_words: tuple[str, ...]


class FeatureReason(NamedTuple):
    feature: str
    weight: float
    by_label: dict[str, float]  # the weight's parts, if it is conjoined with the four labels


class NeighbourReason(NamedTuple):
    text: str
    key: str  # the neighbour's chosen sense
    edge: Edge
    weight: float


@dataclass(frozen=True)
class Explanation:
    """Why a word has the sense `key` and not `runner_up`, its neighbours' senses being fixed.

    A weight is in log-odds, and positive in favour of `key`. The lists are sorted by its size,
    and all their weights add up to `margin`.
    """

    text: str
    key: str
    runner_up: str | None
    margin: float
    features: list[FeatureReason]
    neighbours: list[NeighbourReason]


@torch.no_grad()
def explain(
    model: SenseModel, inventory: Inventory, graph: Graph | None, token: Token
) -> Explanation:
    nodes = graph.docs[0].nodes if graph else []
    node = next((i for i, target in enumerate(nodes) if token.i in target.tokens), None)
    if graph is None or node is None:
        raise WsdError(f"'{token}' has no sense, so there is none to explain.")
    network, forest = network_of(model), graph.forest
    trees = graph.trees(model.attrs["blueprint"].potentials(inventory, graph, network))
    (vectors,) = model.get_ref("tok2vec").predict([token.doc])
    vertices, pairs = network.score(xp2torch(vectors, device=network.device), trees)
    best = forest.best(vertices, pairs)
    keys = [inventory.keys[sense] for sense in graph.senses[best.tolist()]]
    text = _text(token.doc, nodes[node].tokens)
    if forest.sizes[node] == 1:
        return Explanation(text, keys[node], None, 0.0, [], [])
    marginals = forest.marginals(vertices, pairs)[1].masked_fill(forest.nodes != node, -1.0)
    marginals[best[node]] = -1.0
    rivals = torch.stack([best[node], marginals.argmax()])

    # The score of each edge, by its child, with the word in either sense.
    by_edge = []
    for candidate in rivals:
        chosen = torch.zeros_like(vertices, dtype=torch.bool)
        chosen[best[best != best[node]]] = chosen[candidate] = True
        active = chosen[forest.pair_children] & chosen[forest.pair_parents]
        children = forest.nodes[forest.pair_children[active]]
        by_edge.append(pairs.new_zeros(len(nodes)).index_put_((children,), pairs[active]))
    weights, links = (by_edge[0] - by_edge[1]).tolist(), graph.docs[0].links
    neighbours = [
        NeighbourReason(_text(token.doc, nodes[other].tokens), keys[other], edge, weights[child])
        for child, edge in edges_of(graph).items()
        for this, other in ((child, links[child].parent), (links[child].parent, child))
        if this == node
    ]
    own = float(vertices[rivals[0]] - vertices[rivals[1]])
    features = (
        _feature_reasons(network, graph, trees, node, rivals)
        if isinstance(network, FeatureCrf)
        else [FeatureReason("the encoder's reading of the context", own, {})]
    )
    return Explanation(
        text,
        keys[node],
        inventory.keys[graph.senses[int(rivals[1])]],
        own + sum(reason.weight for reason in neighbours),
        _by_size(features),
        _by_size(neighbours),
    )


def edges_of(graph: Graph) -> dict[int, Edge]:
    ((parse, _, nodes, links),) = graph.docs
    units = [tuple(parse.doc[i] for i in node.tokens) for node in nodes]
    return {
        child: Edge(units[link.parent], units[child], link.relation, link.function_words)
        for child, link in enumerate(links)
        if link.parent >= 0
    }


def _feature_reasons(
    network: FeatureCrf, graph: Graph, trees: Trees, node: int, rivals: torch.Tensor
) -> list[FeatureReason]:
    inputs = trees.potentials
    weights = network.vertices.weights(vertex_features(trees.forest, inputs, rivals))
    ours, theirs = weights.chunk(2)
    names = describe_contexts(graph.docs[0], node)
    columns = inputs.contexts[node].nonzero()[:, 0].tolist()
    reasons = [
        FeatureReason(names[column], sum(parts), dict(zip(LABELS, parts, strict=True)))
        for column, parts in zip(columns, (ours - theirs).tolist(), strict=True)
        if any(parts)
    ]
    first, second = (inputs.sense_numbers[rivals] + 1).tolist()
    ours, theirs = network.sense_number_weights(inputs)[rivals]
    return [
        *reasons,
        FeatureReason(f"sense number: {first}, not {second}", float(ours - theirs), {}),
    ]


def _text(doc: Doc, tokens: tuple[int, ...]) -> str:
    return "".join(doc[i].text_with_ws for i in tokens).rstrip()


def _by_size(reasons: list[Any]) -> list[Any]:
    return sorted(reasons, key=lambda reason: -abs(reason.weight))
