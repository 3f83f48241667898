"""Training the feature CRFs of `hatori.py` to convergence, and choosing their penalty."""

import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import common
import torch
from hatori_corpora import Part, new_pipe, read_gold, read_parts, write_answers
from hatori_models import OTHER, PENALTIES, Run
from spacy.language import Language

from spacy_wsd.architectures.tree_crf.crf import Trees
from spacy_wsd.architectures.tree_crf.likelihood import TOLERANCE, Likelihood
from spacy_wsd.bridge.model import network_of
from spacy_wsd.corpora.keys import Keys
from spacy_wsd.evaluation.scores import score
from spacy_wsd.files.messages import say

N_FOLDS = 3
_LARGE_TABLES = {"vertex_bits": 26, "edge_bits": 25}  # for more than one section


class Trainer:
    """A run's pipeline, with the features of its training set."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.nlp: Language = common.load(run.parser)
        self.nlp.remove_pipe("ner")
        sections, sizes = ([run.section], {}) if run.section in OTHER else (OTHER, _LARGE_TABLES)
        self._pipe = new_pipe(self.nlp, run.model.settings | sizes)
        self._network = network_of(self._pipe.model)
        self._parts = [
            p for name in (*sections, *run.model.extra_corpora) for p in self._read(name)
        ]
        if run.variant != "cv":
            # The order decides which of two features with one slot gets it.
            Random(run.seed).shuffle(self._parts)
        self._started = time.process_time()
        self._likelihood = Likelihood(self._network, self._trees(self._parts))

    def cross_validate(self, results: Path) -> dict[str, Any]:
        """Lower the penalty until recall on the held-out documents falls, and store the answers."""
        run, recalls, starts = self._run, {}, {}
        for l2 in PENALTIES:
            keys: Keys = {}
            for fold in range(N_FOLDS):
                held_out = range(fold, len(self._parts), N_FOLDS)
                found = self._likelihood.fit(l2, held_out=held_out, start=starts.get(fold))
                starts[fold] = found.weights
                for i in held_out:
                    keys |= self._parts[i].answers(self._likelihood.best(found.weights, i))
            write_answers(results, f"{run}-{l2}", run.section, keys)
            recalls[l2] = score(read_gold(run.section), keys).recall
            say(f"{run}: {recalls[l2]:.2f} with l2 = {l2}, in {found.n_passes} passes")
            if recalls[l2] < max(recalls.values()):
                break
        return {"l2": max(recalls, key=recalls.__getitem__), **self._cost()}

    def fit(self, l2: float) -> dict[str, Any]:
        tolerance = TOLERANCE / 100 if self._run.variant == "tight" else TOLERANCE
        found = self._likelihood.fit(l2, tolerance=tolerance)
        self._likelihood.store(found.weights)
        return {"l2": l2, "passes": found.n_passes, "objective": found.value, **self._cost()}

    @torch.no_grad()
    def answer(self, section: str) -> Keys:
        """What the pipeline answers, without parsing the section or finding its trees again."""
        keys: Keys = {}
        parts = self._read(section)
        for part, trees in zip(parts, self._trees(parts), strict=True):
            scores = self._network.score(torch.empty(0), trees._replace(accepted=None))
            keys |= part.answers(trees.forest.best(*scores))
        return keys

    def _read(self, corpus: str) -> list[Part]:
        return read_parts(corpus, self._run.parser, self._pipe.model.attrs["blueprint"].structure)

    def _trees(self, parts: Sequence[Part]) -> list[Trees]:
        potentials, inventory = self._pipe.model.attrs["blueprint"].potentials, self._pipe.inventory
        return [p.graph.trees(potentials(inventory, p.graph, self._network)) for p in parts]

    def _cost(self) -> dict[str, Any]:
        minutes = (time.process_time() - self._started) / 60
        return {"hardware": common.hardware(), "minutes": minutes}
