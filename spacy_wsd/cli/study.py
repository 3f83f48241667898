"""`spacy-wsd count` and `spacy-wsd concordance`, over what `tag --format jsonl` wrote."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from ..batch.inputs import list_files
from ..corpora.jsonl import parse_lines
from ..corpora.text import MAX_TAGGED, STANDARD_INPUT, Problem, name_of, read_lines
from ..errors import WsdError
from ..targets.given import check_ranges
from ..views.tables import format_table, format_tsv
from .common import Tally, say

_FIELDS = ("lemma", "pos", "key", "name", "synset", "supersense")
_LINES_AT_ONCE = 1000

_Paths = Annotated[
    list[Path] | None, typer.Argument(help="Tagged JSONL files or folders, or standard input.")
]
_Tsv = Annotated[bool, typer.Option("--tsv", help="Print TSV, for a spreadsheet.")]


def count(
    paths: _Paths = None,
    lemma: Annotated[str | None, typer.Option(help="Count only this lemma.")] = None,
    tsv: _Tsv = False,
) -> None:
    """Count each lemma's senses, the most frequent lemma first."""
    tally = Tally()
    counts: Counter[tuple[str, ...]] = Counter()
    glosses: dict[str, str] = {}
    for _, _, senses in _read_tagged(paths, tally):
        for sense in senses:
            word = sense["lemma"].lower()
            if lemma is None or word == lemma.lower().replace("_", " "):
                counts[word, sense["pos"], sense["key"], sense["name"], sense["supersense"]] += 1
                glosses.setdefault(sense["key"], ", ".join(map(str, sense.get("synonyms", [])[:4])))
    tally.require_some()
    totals: Counter[tuple[str, ...]] = Counter()
    for row, n in counts.items():
        totals[row[:2]] += n
    table = [["lemma", "pos", "key", "name", "supersense", "count", "share", "synonyms"]]
    for row in sorted(counts, key=lambda row: (-totals[row[:2]], row[:2], -counts[row], row)):
        share = f"{counts[row] / totals[row[:2]]:.3f}"
        table.append([*row, str(counts[row]), share, glosses[row[2]]])
    sys.stdout.write(format_tsv(table) if tsv else format_table(table))
    tally.finish()


def concordance(
    sense: Annotated[str, typer.Argument(help="A key, a synset, a name or a supersense.")],
    paths: _Paths = None,
    width: Annotated[int, typer.Option(min=0, help="Characters on each side.")] = 45,
    tsv: _Tsv = False,
) -> None:
    """List each use of a sense in its context."""
    tally, n_found = Tally(), 0
    table = [["source", "start", "score", "left", "word", "right"]]

    def flush() -> None:
        aligned = [[*row[:3], row[3].rjust(width), *row[4:]] for row in table]
        sys.stdout.write(format_tsv(table) if tsv else format_table(aligned))
        table.clear()

    for source, text, senses in _read_tagged(paths, tally):
        for item in senses:
            if sense in (item["key"], item["name"], item["synset"], item["supersense"]):
                start, end = item["ranges"][0][0], item["ranges"][-1][1]
                parts = (
                    text[max(start - width, 0) : start],
                    text[start:end],
                    text[end : end + width],
                )
                context = (" ".join(part.split()) for part in parts)
                table.append([source, str(start), str(item.get("score", "")), *context])
                n_found += 1
                if len(table) >= _LINES_AT_ONCE:
                    flush()
    tally.require_some()
    flush()
    if not n_found:
        say(f"No word has the sense '{sense}'. `spacy-wsd count` lists those that occur.")
    tally.finish()


def _read_tagged(paths: list[Path] | None, tally: Tally) -> Iterator[tuple[str, str, list[Any]]]:
    """Yield each record's name, text and senses."""
    for path in list_files(paths or [STANDARD_INPUT], any_name=False)[0]:
        name, lines = name_of(path), read_lines(path, limit=MAX_TAGGED)
        rows = parse_lines(lines, name, MAX_TAGGED)
        checked = (row if isinstance(row, Problem) else _check(name, *row) for row in rows)
        yield from tally.good(checked)


def _check(name: str, number: int, fields: dict[str, Any]) -> tuple[str, str, list[Any]] | Problem:
    place, text = f"{name}, line {number}", fields.get("text")
    try:
        senses = [sense for sense in fields["senses"] if sense["key"] is not None]
        if isinstance(text, str) and all(isinstance(s[k], str) for s in senses for k in _FIELDS):
            for sense in senses:
                check_ranges(sense["ranges"], text)
            return str(fields.get("id", place)), text, senses
    except (KeyError, TypeError, WsdError):
        pass
    return Problem(place, "is not a record that `spacy-wsd tag --format jsonl` wrote.")
