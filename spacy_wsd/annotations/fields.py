"""The one list of a sense's attributes. Python, every output and `Matcher` follow it."""

from collections.abc import Callable
from enum import Flag, auto
from typing import Any, NamedTuple

import numpy as np

from ..inventory import SenseFacts
from ..inventory.facts.tables import cefr, meaning_key, wikidata
from ..inventory.facts.vectors import vector_of
from ..inventory.gloss import Gloss
from ..inventory.kinds import kinds_of
from ..inventory.lexicon import has_definitions, read_definition, read_gloss


class Scored(NamedTuple):
    """All that a sense's attributes come from."""

    facts: SenseFacts
    lexicon: str
    score: float

    def gloss(self) -> Gloss:
        """A glossary's senses carry theirs. Others need the lexicon."""
        facts = self.facts
        return Gloss(*facts.gloss) if facts.gloss else read_gloss(self.lexicon, facts.wn_id)

    def definition(self) -> str:
        return (
            self.facts.gloss[1]
            if self.facts.gloss
            else read_definition(self.lexicon, self.facts.wn_id)
        )

    def has_text(self) -> bool:
        return bool(self.facts.gloss) or has_definitions(self.lexicon)


class Shown(Flag):
    """Where an attribute appears, besides Python."""

    NOWHERE = 0
    JSON = auto()  # and Parquet
    ALTERNATIVES = auto()  # in JSON
    TABLE = auto()  # TSV and `rows`
    MATCHER = auto()  # as `token._.sense_NAME`
    DATA = JSON | TABLE


class Field(NamedTuple):
    name: str
    type: Any
    source: Callable[[Scored], Any]
    shown: Shown = Shown.NOWHERE
    conllu: str = ""  # its name in MISC


def _kinds(sense: Scored) -> list[str]:
    name = sense.facts.name
    return [name] if sense.facts.gloss else kinds_of(sense.lexicon, name)


def meaning_of(sense: Scored) -> str:
    """Its definition, or else its synonyms and hypernym."""
    if sense.has_text() and (found := sense.definition()):
        return found
    facts = sense.facts
    parts = [", ".join(facts.synonyms[:4]), *(f"under {name}" for name in facts.hypernyms[:1])]
    return "; ".join(filter(None, parts)) or facts.supersense


_ID = Shown.DATA | Shown.MATCHER
FIELDS = (
    Field("lemma", str, lambda s: s.facts.lemma, Shown.DATA),
    Field("pos", str, lambda s: s.facts.pos, Shown.DATA),
    Field("key", str, lambda s: s.facts.key, _ID | Shown.ALTERNATIVES, "Sense"),
    Field("synset", str, lambda s: s.facts.synset, _ID, "Synset"),
    Field("name", str, lambda s: s.facts.name, _ID),
    Field("supersense", str, lambda s: s.facts.supersense, _ID, "Supersense"),
    Field("lexicon", str, lambda s: s.facts.gloss[0] if s.facts.gloss else s.lexicon, Shown.DATA),
    Field("score", float, lambda s: s.score, Shown.DATA | Shown.ALTERNATIVES, "SenseScore"),
    Field("meaning", str, meaning_of, Shown.TABLE),
    Field("meaning_key", str, lambda s: meaning_key(s.facts.key), _ID, "Meaning"),
    Field("cefr", str, lambda s: cefr(s.facts.key), _ID, "CEFR"),
    Field("wikidata", list[str], lambda s: wikidata(s.facts.synset, s.facts.name), _ID),
    Field("synonyms", list[str], lambda s: list(s.facts.synonyms), Shown.JSON),
    Field("hypernyms", list[str], lambda s: list(s.facts.hypernyms), Shown.JSON),
    Field("kinds", list[str], _kinds, Shown.MATCHER),
    Field("vector", np.ndarray, lambda s: vector_of(s.facts.key)),
    Field("wn_id", str, lambda s: s.facts.wn_id),
    Field("definition", str, Scored.definition),
    Field("examples", list[str], lambda s: list(s.gloss().examples)),
    Field("ili", str, lambda s: s.gloss().ili),
)


def fields_in(output: Shown) -> list[Field]:
    return [field for field in FIELDS if output in field.shown]


def values_in(output: Shown, sense: Scored) -> dict[str, Any]:
    return {field.name: field.source(sense) for field in FIELDS if output in field.shown}
