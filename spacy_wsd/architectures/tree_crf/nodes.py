"""From overlapping targets to the nodes of a forest, each with one lemma and part of speech."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from ...bridge.model import Batch
from ...nn.forest import Forest
from ...targets.overlaps import CERTAIN, resolve_overlaps
from ...targets.target import Gold, Target
from ...targets.tree import Link, Parse, Unit
from .crf import ReadingGold, Report, TreeCrf, Trees
from .hashing import to_tensor
from .readings import ReadingTable, list_readings

Linker = Callable[[Parse, Sequence[Unit]], list[Link]]


class ParsedDoc(NamedTuple):
    parse: Parse
    offset: int  # of its first token, in the batch
    nodes: list[Target]  # in text order, each with the candidates of its chosen reading
    links: list[Link]


@dataclass(frozen=True)
class Graph:
    """A batch's content words. Words that no caller asked about, or that gold leaves
    unannotated, are nodes too, so that their likely senses bear on their neighbours'."""

    docs: list[ParsedDoc]
    senses: NDArray[np.int64]  # [n_candidates]
    forest: Forest
    report: Report
    accepted: torch.Tensor | None
    reading_gold: ReadingGold | None

    def trees(self, potentials: Any) -> Trees:
        return Trees(self.forest, potentials, self.report, self.accepted, self.reading_gold)


def build_graph(batch: Batch, network: TreeCrf, linker: Linker) -> Graph | None:
    """None if there is nothing to predict or to learn."""
    device = network.device
    offsets = np.cumsum([0, *map(len, batch.docs)]).tolist()
    numbers = [i for i, targets in enumerate(batch.targets) if targets]
    parsed = [(Parse(batch.docs[i]), _with_context(batch, i)) for i in numbers]
    gold = [mask for i in numbers for mask in batch.gold[i]] if batch.gold else None
    if not parsed or (gold is not None and all(mask is None for mask in gold)):
        return None
    table = list_readings(batch.inventory, parsed, device)
    with torch.no_grad():
        chances, no_sense = (part.exp().cpu().numpy() for part in network.read(table.tensors))
    has_sense, wanted = 1.0 - no_sense, chances
    accepted = reading_gold = None
    if gold is not None:
        accepted, known, right = _read_gold(table, gold)
        flags = (to_tensor(values, device).bool() for values in (right, known))
        reading_gold = ReadingGold(table.tensors, *flags)
        # Gold outranks anything that the model believes.
        is_instance = np.logical_or.reduceat(right, table.target_starts[:-1])
        has_sense, wanted = np.where(known, CERTAIN * is_instance, has_sense), chances + right
    owners = table.tensors.owners.cpu().numpy()
    best = np.lexsort((-wanted, owners))[table.target_starts[:-1]]
    target_starts = table.starts[table.target_starts]

    docs: list[ParsedDoc] = []
    parents: list[int] = []
    node_targets: list[int] = []
    is_asked: list[bool] = []
    for i, (parse, targets) in zip(numbers, parsed, strict=True):
        first = len(is_asked)
        chance = has_sense[first : first + len(targets)].tolist()
        likely = {j: value for j, value in enumerate(chance) if value >= 0.5}
        kept = [first + j for j in resolve_overlaps(targets, likely)]
        bounds = table.starts[best[kept][:, None] + np.arange(2)] - target_starts[kept][:, None]
        nodes = [
            targets[j - first].narrowed(*b) for j, b in zip(kept, bounds.tolist(), strict=True)
        ]
        links = linker(parse, [node.tokens for node in nodes])
        docs.append(ParsedDoc(parse, offsets[i], nodes, links))
        parents += [link.parent + len(node_targets) if link.parent >= 0 else -1 for link in links]
        node_targets += kept
        is_asked += [j < len(batch.targets[i]) for j in range(len(targets))]

    readings = best[node_targets]
    sizes = np.diff(table.starts)[readings]
    shifts = table.starts[readings] - (sizes.cumsum() - sizes)
    candidates = np.arange(sizes.sum()) + np.repeat(shifts, sizes)
    candidate_owners = owners[table.readings]
    asked = np.array(is_asked)[candidate_owners]
    outside = chances[table.readings] * batch.inventory.zipf_shares[table.senses]
    report = Report(
        probabilities=torch.as_tensor(outside[asked], dtype=torch.float32, device=device),
        places=to_tensor(np.where(asked, asked.cumsum() - 1, -1)[candidates], device),
        reading_probabilities=torch.as_tensor(chances[readings], device=device),
        targets=to_tensor((np.cumsum(is_asked) - 1)[node_targets], device),
        positions=to_tensor(candidates - target_starts[candidate_owners[candidates]], device),
        n_targets=sum(is_asked),
    )
    mask = None if accepted is None else to_tensor(accepted[candidates], device).bool()
    forest = Forest(parents, sizes.tolist(), device)
    return Graph(docs, table.senses[candidates], forest, report, mask, reading_gold)


def _with_context(batch: Batch, i: int) -> Sequence[Target]:
    """A Doc's targets and, if a caller named them, those of the rest of its text."""
    targets = batch.targets[i]
    if batch.gold or targets[0].optional:
        return targets
    taken = {token for target in targets for token in target.tokens}
    return [*targets, *(t for t in batch.finder(batch.docs[i]) if taken.isdisjoint(t.tokens))]


def _read_gold(table: ReadingTable, gold: Sequence[Gold]) -> tuple[Any, Any, Any]:
    """The candidates that gold allows, the targets that it knows, and the right readings."""
    known = np.array([mask is not None for mask in gold])
    is_known = np.repeat(known, np.diff(table.starts[table.target_starts]))
    allowed = np.ones(len(table.senses), dtype=bool)
    allowed[is_known] = np.concatenate([mask for mask in gold if mask is not None])
    return allowed, known, np.logical_or.reduceat(allowed & is_known, table.starts[:-1])
