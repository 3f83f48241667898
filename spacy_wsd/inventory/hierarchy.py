"""Places in the hypernym hierarchy."""

from collections import defaultdict

import numpy as np

from .table import Ints, Inventory


def top_synsets(inventory: Inventory, depth: int = 0) -> Ints:
    """Each synset's ancestor at `depth` below a root, on the shortest path from one.

    Equal paths are decided by identifier. A synset that lies no deeper, or that only a cycle
    leads to, is its own top.
    """
    hyponyms = defaultdict(list)
    level = []
    for synset in range(inventory.n_synsets):
        hypernyms = inventory.hypernyms_of(synset)
        level += [] if hypernyms else [synset]
        for hypernym in hypernyms:
            hyponyms[hypernym].append(synset)
    tops = list(range(inventory.n_synsets))
    reached = set(level)
    while level:
        parents = sorted(level, key=lambda s: (inventory.offsets[tops[s]], inventory.offsets[s]))
        level, depth = [], depth - 1
        for parent in parents:
            for synset in hyponyms[parent]:
                if synset not in reached:
                    reached.add(synset)
                    level.append(synset)
                    tops[synset] = tops[parent] if depth < 0 else synset
    return np.array(tops, dtype=np.int32)
