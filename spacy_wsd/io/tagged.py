"""Reading what `tag --format jsonl` wrote, and a user may have corrected."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..annotations.fields import Scored, Shown, values_in
from ..annotations.wanted import check_ranges
from ..errors import WsdError
from ..files.jsonl import parse_lines
from ..files.text import MAX_TAGGED, STANDARD_INPUT, Problem, name_of, read_lines
from ..inventory.kinds import find_sense
from ..inventory.lexicon import DEFAULT_LEXICON
from ..inventory.table import is_sense_key
from ..views.study import TaggedRecord
from .folders import list_files


def read_tagged(paths: list[Path] | None) -> Iterator[TaggedRecord | Problem]:
    for path in list_files(paths or [STANDARD_INPUT], any_name=False):
        name, lines = name_of(path), read_lines(path, limit=MAX_TAGGED)
        rows = parse_lines(lines, name, MAX_TAGGED)
        yield from (row if isinstance(row, Problem) else _check(name, *row) for row in rows)


def _check(name: str, number: int, fields: dict[str, Any]) -> TaggedRecord | Problem:
    place, text = f"{name}, line {number}", fields.get("text")
    try:
        if isinstance(text, str):
            senses = [
                _believed(sense, text) for sense in fields["senses"] if sense["key"] is not None
            ]
            return TaggedRecord(
                str(fields.get("id", place)), text, senses, {"file": _file(fields, name)} | fields
            )
    except WsdError as error:
        return Problem(place, str(error))
    except (AttributeError, IndexError, KeyError, TypeError):
        pass
    return Problem(place, "is not a record that `spacy-wsd tag --format jsonl` wrote.")


def _file(fields: dict[str, Any], tagged: str) -> str:
    """A plain text's id is its file. A row's file is not recorded, so the tagged one stands in."""
    name = fields.get("id")
    is_document = fields.keys() == {"id", "text", "senses"} and isinstance(name, str)
    return str(name) if is_document and re.search(r"[/\\]|\.[a-zA-Z]+$", str(name)) else tagged


def _believed(sense: dict[str, Any], text: str) -> dict[str, Any]:
    """A sense with the attributes of its key, which alone a correction changes."""
    check_ranges(sense["ranges"], text)
    key, lexicon = sense["key"].split()[0], sense.get("lexicon", DEFAULT_LEXICON)
    others = {other["key"]: other for other in sense.get("alternatives", ())}
    is_glossary = lexicon.startswith("glossary:")
    if key in others:
        sense = sense | others[key]
    with suppress(WsdError):
        known = _attributes(key)
        if known["lexicon"] == lexicon or is_glossary or known["lexicon"].startswith("glossary:"):
            return sense | known
    if lexicon == DEFAULT_LEXICON and is_sense_key(key):
        raise WsdError(f"{DEFAULT_LEXICON} has no key {key!r}. `spacy-wsd lookup WORD` lists them.")
    is_stale = key in others and "name" not in others[key]
    if is_stale or (key != sense["name"] and (is_glossary or lexicon == DEFAULT_LEXICON)):
        # Only the pipeline that has this key knows more of it.
        sense = sense | {"name": key, "synset": key, "supersense": "", "synonyms": []}
    return sense | {
        name: str(sense[name]) for name in ("lemma", "pos", "name", "synset", "supersense")
    }


@lru_cache(maxsize=100_000)
def _attributes(key: str) -> dict[str, Any]:
    values = values_in(Shown.JSON, Scored(*find_sense(key), 0))
    del values["score"]
    return values
