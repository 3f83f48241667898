"""What the tree CRFs share: the likelihood, decoding, and reading raw text."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from ...nn.base import IMPOSSIBLE, Decisions, Network
from ...nn.forest import Forest, segment_logsumexp
from ...nn.hashed import Features, HashedWeights


class Readings(NamedTuple):
    """Every lemma and part of speech that some targets can have."""

    features: Features  # one row per reading
    priors: Tensor  # [n_readings] scores before any training
    owners: Tensor  # [n_readings] the target
    optional: Tensor  # [n_targets] whether "no sense" is an answer


class ReadingGold(NamedTuple):
    readings: Readings
    accepted: Tensor  # [n_readings]
    known: Tensor  # [n_targets]


class Report(NamedTuple):
    """How the nodes' candidates map back to the targets that the pipe asked about."""

    probabilities: Tensor  # [the targets' candidates] to report for those outside the trees
    places: Tensor  # [n_candidates] a node's candidate among those, or -1 if it is only context
    reading_probabilities: Tensor  # [n_nodes]
    targets: Tensor  # [n_nodes]
    positions: Tensor  # [n_candidates] the place among its target's candidates
    n_targets: int


class Trees(NamedTuple):
    forest: Forest
    potentials: Any  # what the network's `score` reads
    report: Report
    accepted: Tensor | None  # [n_candidates] gold; an unannotated node accepts all
    reading_gold: ReadingGold | None


class TreeCrf(Network):
    """Equation 1 of Hatori, Miyao and Tsujii (2008), over scores that a subclass supplies.

    The paper is given each word's lemma and part of speech. For raw text, a small log-linear
    model chooses those first, or no sense. It shares no weight with the CRF.
    """

    def __init__(self, reading_bits: int) -> None:
        super().__init__()
        self.readings = HashedWeights(reading_bits)

    def score(self, vectors: Tensor, trees: Trees) -> tuple[Tensor, Tensor]:
        """One score per candidate, and one per pair of the forest."""
        raise NotImplementedError

    def penalty(self) -> dict[str, Tensor]:
        return {}

    def read(self, readings: Readings, gold: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Log probabilities of each reading, and of each target's having no sense."""
        n_targets = len(readings.optional)
        scores = readings.priors + self.readings([readings.features], len(readings.priors), gold)
        none = torch.where(readings.optional, 0.0, IMPOSSIBLE)
        totals = segment_logsumexp(scores, readings.owners, n_targets).logaddexp(none)
        return scores - totals[readings.owners], none - totals

    def predict(self, vectors: Tensor, features: Trees) -> Decisions:
        forest, report = features.forest, features.report
        vertices, pairs = self.score(vectors, features)
        marginals = forest.marginals(vertices, pairs)[1].float()
        marginals *= report.reading_probabilities[forest.nodes]
        asked = report.places >= 0
        probabilities = report.probabilities.index_put((report.places[asked],), marginals[asked])
        best = forest.best(vertices, pairs)
        choices = best.new_full((report.n_targets,), -1)
        choices[report.targets[asked[best]]] = report.positions[best[asked[best]]]
        return Decisions(choices, probabilities)

    def loss(self, vectors: Tensor, features: Trees) -> dict[str, Tensor]:
        forest, accepted, gold = features.forest, features.accepted, features.reading_gold
        assert accepted is not None and gold is not None
        vertices, pairs = self.score(vectors, features)
        # Clamping to gold sums over unannotated words and over alternative keys.
        clamped = forest.log_partition(vertices.masked_fill(~accepted, IMPOSSIBLE), pairs)
        likelihood = (clamped - forest.log_partition(vertices, pairs)).float()
        owners = gold.readings.owners
        readings, none = self.read(gold.readings, gold.known[owners])
        right = readings.masked_fill(~gold.accepted, IMPOSSIBLE)
        has_sense = torch.zeros_like(gold.known).index_fill_(0, owners[gold.accepted], True)
        by_target = torch.where(has_sense, segment_logsumexp(right, owners, len(none)), none)
        n_instances = has_sense.sum().clamp_min(1)
        return {
            "sense": -likelihood / n_instances,
            "reading": -by_target[gold.known].sum() / n_instances,
            **self.penalty(),
        }
