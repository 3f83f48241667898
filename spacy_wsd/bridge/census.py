"""Counts over a training set, from which a network takes its vocabulary and first weights."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from spacy.tokens import Doc

from ..inventory import Inventory
from ..targets.target import Gold, Target


class Census:
    def __init__(self, inventory: Inventory) -> None:
        self.inventory = inventory
        # An instance with several keys counts a share for each.
        self.senses = np.zeros(len(inventory.keys), dtype=np.float32)
        # Words outside all instances, by the hash of their lower-case text.
        self.senseless_words: Counter[int] = Counter()
        self.unannotated_words: Counter[int] = Counter()

    def add(self, doc: Doc, targets: Sequence[Target], gold: Sequence[Gold]) -> None:
        annotated: set[int] = set()
        unannotated: set[int] = set()
        for target, accepted in zip(targets, gold, strict=True):
            if accepted is None:
                unannotated.add(target.tokens[0])
            elif len(senses := target.candidates.senses[accepted]):
                self.senses[senses] += 1 / len(senses)
                annotated.update(target.tokens)
        for i, word in enumerate(doc.to_array("LOWER").tolist()):
            if i not in annotated:
                (self.unannotated_words if i in unannotated else self.senseless_words)[word] += 1
