"""The unit of disambiguation."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..annotations.wanted import Range
from ..inventory import POS_TAGS, Inventory
from .english import Inflection
from .spelling import Case, Join, case_of, join_of

Reading = tuple[int, Inflection]  # an entry, and how the text inflects it
# For a target: the candidates that gold accepts (none: it has no sense), or None if unknown.
Gold = NDArray[np.bool_] | None

_N_CASE_CUES = len(Case) ** 2
_N_JOIN_CUES = len(Join) ** 2
N_CUES = _N_CASE_CUES + _N_JOIN_CUES + len(POS_TAGS) * len(Inflection)


class Candidates(NamedTuple):
    """The senses that a spelling can have, entry by entry, in the lexicon's order."""

    senses: NDArray[np.int64]
    # [n_senses, 3] ids below N_CUES: how the text's case, joins and inflection compare
    # with each lemma's.
    cues: NDArray[np.int64]


class Target(NamedTuple):
    """A word or phrase to disambiguate. Found targets may overlap; given ones don't."""

    tokens: tuple[int, ...]
    candidates: Candidates
    join: Join
    # Whether "no sense" is among the answers: true unless a caller named it.
    optional: bool = True
    is_content: bool = (
        True  # false for a function word or a name, where the inventory has a glossary
    )

    def narrowed(self, start: int, end: int) -> "Target":
        """The same words with only some of their candidates, one of which is right."""
        senses, cues = self.candidates
        return Target(self.tokens, Candidates(senses[start:end], cues[start:end]), self.join, False)


def make_candidates(
    inventory: Inventory,
    readings: Iterable[Reading],
    case: Case,
    join: Join,
    *,
    by_case: bool = True,
) -> Candidates:
    """List the senses of some readings. An entry counts once, with its plainest inflection.

    Without `by_case`, text and lemma both count as lower case.
    """
    senses: list[int] = []
    cues = []
    for entry, inflection in sorted(dict(sorted(readings, reverse=True)).items()):
        inflection_cue = int(inventory.entry_pos[entry]) * len(Inflection) + inflection
        for sense in inventory.senses_of(entry):
            lemma = inventory.lemmas[sense]
            # Whether a compound has a space is the writer's habit, and no evidence against it.
            spelt = join if {join, join_of(lemma)} == {Join.SOLID, Join.SPACE} else join_of(lemma)
            senses.append(sense)
            cues.append(
                (
                    case * len(Case) + case_of(lemma) if by_case else 0,
                    _N_CASE_CUES + join * len(Join) + spelt,
                    _N_CASE_CUES + _N_JOIN_CUES + inflection_cue,
                )
            )
    return Candidates(np.array(senses, dtype=np.int64), np.array(cues, dtype=np.int64))


def character_ranges(doc: Doc, tokens: Sequence[int]) -> list[Range]:
    """One range for each run of tokens that only white space separates."""
    ranges: list[Range] = []
    previous = -1
    for i in tokens:
        token = doc[i]
        start = token.idx
        if ranges and all(doc[j].is_space for j in range(previous + 1, i)):
            start = ranges.pop()[0]
        ranges.append((start, token.idx + len(token)))
        previous = i
    return ranges


class TokenIndex:
    """Finds the tokens at character offsets."""

    def __init__(self, doc: Doc) -> None:
        self._owners: list[int] = []  # for each character; -1 for white space
        for token in doc:
            self._owners += [-1 if token.is_space else token.i] * len(token)
            self._owners += [-1] * len(token.whitespace_)

    def overlapping(self, ranges: Iterable[Sequence[int]]) -> tuple[int, ...]:
        found = {owner for start, end in ranges for owner in self._owners[start:end]}
        return tuple(sorted(found - {-1}))
