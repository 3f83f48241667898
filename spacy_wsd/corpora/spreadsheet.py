"""What `tag --format tsv` wrote, after its keys were corrected in a spreadsheet."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import WsdError
from ..files.tables import plain, read_table
from ..files.text import Problem, read_lines
from .jsonl import jsonl_record
from .records import Record

_NO_SENSE = ("", "-", "none", "null")


def read_spreadsheet(path: Path) -> Iterator[Record]:
    """A record per sentence, in whatever order the rows were sorted."""
    sentences: dict[str, dict[str, Any]] = {}
    for row in read_table(read_lines(path), str(path), ("key", "ranges", "sentence")):
        if isinstance(row, Problem):
            raise WsdError(str(row))
        cells, place = (
            {plain(name): cell for name, cell in row[1].items()},
            f"{path}, line {row[0]}",
        )
        key, text = cells["key"].strip(), cells["sentence"]
        text = text[1:] if text.startswith("'") and text[1:2] in "=@+-" else text
        try:
            sense = {
                "ranges": json.loads(cells["ranges"]),
                "key": None if plain(key) in _NO_SENSE else key,
            }
            # A spreadsheet may have respelt a number or a date in `text`.
            if (word := cells.get("text", "")).replace(" ", "").isalpha() and plain(word) not in (
                "true",
                "false",
            ):
                sense["text"] = word
            jsonl_record({"text": text, "senses": [sense]}, "")
        except ValueError as error:
            raise WsdError(f"{place}: {error}") from error
        senses = sentences.setdefault(text, {})
        if senses.setdefault(str(sense["ranges"]), sense)["key"] != sense["key"]:
            raise WsdError(f"{place}: an earlier row gives this word of this sentence another key.")
    for i, (text, senses) in enumerate(sentences.items()):
        yield jsonl_record({"text": text, "senses": list(senses.values())}, f"{path.stem}.{i}")
