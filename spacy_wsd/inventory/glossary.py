"""A user's own senses, from a CSV, TSV or JSONL file."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import WsdError
from ..files.jsonl import parse_lines
from ..files.tables import plain, read_table
from ..files.text import Problem, read_lines, suffix_of
from .gloss import Gloss
from .linking import Term

_REQUIRED = ("lemma", "pos", "id", "definition")
_ALIASES = {"part of speech": "pos", "example": "examples"}
_POS = {
    name: pos
    for pos, names in enumerate(["n noun propn", "v verb", "a s adj adjective", "r adv adverb"])
    for name in names.split()
}


def read_glossary(path: Path) -> list[Term]:
    terms: dict[str, Term] = {}
    lexicon = glossary_name(path)
    for item in _read_rows(path):
        if isinstance(item, Problem):
            raise WsdError(str(item))
        number, fields = item
        term = _to_term(
            lexicon, f"{path}, line {number}", {_spell(k): v for k, v in fields.items()}
        )
        if terms.setdefault(term.id, term) is not term:
            earlier = terms[term.id].place.rpartition(", ")[2]
            raise WsdError(f"{term.place}: the id '{term.id}' is repeated from {earlier}.")
    if not terms:
        raise WsdError(f"The glossary {path} has no rows.")
    return list(terms.values())


def glossary_name(path: Path) -> str:
    return f"glossary:{path.name.partition('.')[0]}"


def _spell(column: str) -> str:
    name = re.sub("[_-]", " ", plain(column))
    return _ALIASES.get(name, name)


def _read_rows(path: Path) -> Iterator[tuple[int, dict[str, Any]] | Problem]:
    if not path.is_file():
        raise WsdError(f"The glossary {path} is not a file.")
    if suffix_of(path) in (".csv", ".tsv"):
        return read_table(read_lines(path), str(path), _REQUIRED, spell=_spell)
    if suffix_of(path) == ".jsonl":
        return parse_lines(read_lines(path), str(path))
    raise WsdError(f"A glossary is a .csv, .tsv or .jsonl file, which {path} is not.")


def _to_term(lexicon: str, place: str, fields: dict[str, Any]) -> Term:
    def text(name: str) -> str:
        value = fields.get(name)
        if isinstance(value, list | dict):
            raise WsdError(f"{place}: the {name} must be text.")
        return "" if value is None else " ".join(str(value).split())

    for name in _REQUIRED:
        if not text(name):
            raise WsdError(f"{place}: the {name} is missing.")
    if (pos := _POS.get(text("pos").lower())) is None:
        raise WsdError(f"{place}: pos is NOUN, VERB, ADJ or ADV, not {text('pos')!r}.")
    if " " in text("id"):
        raise WsdError(f"{place}: the id {text('id')!r} has a space, which key files can't hold.")
    examples = fields.get("examples") or []
    parts = examples if isinstance(examples, list) else re.split(r"[|\r\n]", str(examples))
    examples = tuple(filter(None, (str(part).strip() for part in parts)))
    lemma = text("lemma").replace("_", " ")
    gloss = Gloss(lexicon, text("definition"), examples)
    return Term(place, lemma, pos, text("id"), gloss, text("supersense"))
