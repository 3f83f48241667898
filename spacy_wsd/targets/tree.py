"""The tree of content words (Hatori et al. 2008, section 3.1), from a dependency parse."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc

from ..errors import WsdError
from ..nn.forest import depths_of

Unit = tuple[int, ...]  # the tokens of a word or phrase

STRUCTURE_KEY = "spacy_wsd.structure"  # in the user data of a Doc that a tree CRF tagged
_FUNCTION_TAGS = [IDS[tag] for tag in ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")]
_NEEDS = {
    "DEP": "a dependency parse. Add a `parser`",
    "TAG": "tags. Add a `tagger`",
    "POS": "parts of speech. Add an `attribute_ruler` or a `morphologizer`",
    "LEMMA": "lemmas. Add a `lemmatizer`",
}


class Link(NamedTuple):
    """The edge above a unit."""

    parent: int  # a unit, or -1 for a root
    relation: str = ""
    function_words: tuple[str, ...] = ()


class Parse:
    def __init__(self, doc: Doc) -> None:
        for attribute, remedy in _NEEDS.items():
            if not doc.has_annotation(attribute):
                raise WsdError(
                    f"wsd_tree_crf needs {remedy} before it, such as en_core_web_sm's, and leave "
                    "it enabled. For training, freeze it and set the corpus reader's `annotated`."
                )
        self.doc = doc
        places = np.arange(len(doc))
        offsets = doc.to_array("HEAD").view(np.int64)
        self.heads = np.where(offsets, places + offsets, -1)
        self.sentences = (doc.to_array("SENT_START") == 1).cumsum()
        self._heads: list[int] = self.heads.tolist()
        self._depths = depths_of(self._heads)
        self._is_function = np.isin(doc.to_array("POS"), _FUNCTION_TAGS).tolist()

    def head_of(self, unit: Unit) -> int:
        """The unit's token that is nearest the root."""
        return min(unit, key=self._depths.__getitem__)

    def is_connected(self, unit: Unit) -> bool:
        return sum(self._heads[i] not in unit for i in unit) == 1

    def tree(self, units: Sequence[Unit]) -> list[Link]:
        """Hang each unit from its nearest ancestor that is in a unit. The result may be a forest.

        An edge has the relation by which its path leaves the parent, and the function words on
        that path. Those include `case` children, as which some parsers attach prepositions.
        """
        doc = self.doc
        owners = {token: i for i, unit in enumerate(units) for token in unit}
        markers = defaultdict(list)
        for token in (doc.to_array("DEP") == doc.vocab.strings["case"]).nonzero()[0].tolist():
            markers[self._heads[token]].append(token)
        links = []
        for unit in units:
            path = [self.head_of(unit)]
            while (above := self._heads[path[-1]]) >= 0 and above not in owners:
                path.append(above)
            if above < 0:
                links.append(Link(-1))
                continue
            removed = path[1:] + [token for i in path for token in markers.get(i, ())]
            words = self._function_words([i for i in sorted(removed) if i not in owners])
            links.append(Link(owners[above], doc[path[-1]].dep_, words))
        return links

    def chain(self, units: Sequence[Unit]) -> list[Link]:
        """Hang each unit from the one before it in its sentence. `units` are in text order."""
        taken = {token for unit in units for token in unit}
        links = [Link(-1)] if units else []
        for i, ((first, *_), (second, *_)) in enumerate(pairwise(units)):
            words = self._function_words([j for j in range(first, second) if j not in taken])
            joined = self.sentences[first] == self.sentences[second]
            links.append(Link(i, "", words) if joined else Link(-1))
        return links

    def _function_words(self, tokens: Sequence[int]) -> tuple[str, ...]:
        return tuple(self.doc[i].lower_ for i in tokens if self._is_function[i])


LINKERS = {"tree": Parse.tree, "chain": Parse.chain}
