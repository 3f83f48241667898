"""`spacy-wsd count` and `spacy-wsd concordance`, over what `tag --format jsonl` wrote."""

import sys
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

import typer
from spacy.util import minibatch

from ..files.messages import say
from ..io.tagged import read_tagged
from ..views.study import count_senses, find_uses
from ..views.tables import format_table, format_tsv
from .common import Tally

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
    table = count_senses(tally.good(read_tagged(paths)), lemma)
    tally.require_some()
    sys.stdout.write(format_tsv(table) if tsv else format_table(table))
    tally.finish()


def concordance(
    sense: Annotated[str, typer.Argument(help="A key, a synset, a name or a supersense.")],
    paths: _Paths = None,
    width: Annotated[int, typer.Option(min=0, help="Characters on each side.")] = 45,
    tsv: _Tsv = False,
) -> None:
    """List each use of a sense in its context."""
    tally = Tally()
    uses = find_uses(tally.good(read_tagged(paths)), sense, width)
    first = list(islice(uses, 1))
    tally.require_some()
    header = ["source", "start", "score", "left", "word", "right"]
    for rows in minibatch(chain([header], first, uses), _LINES_AT_ONCE):
        aligned = [[*row[:3], row[3].rjust(width), *row[4:]] for row in rows]
        sys.stdout.write(format_tsv(rows) if tsv else format_table(aligned))
    if not first:
        say(f"No word has the sense '{sense}'. `spacy-wsd count` lists those that occur.")
    tally.finish()
