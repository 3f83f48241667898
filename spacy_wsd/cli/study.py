"""`spacy-wsd count` and `spacy-wsd concordance`, over what `tag --format jsonl` wrote."""

import sys
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Literal

import typer
from spacy.util import minibatch

from ..errors import WsdError
from ..files.messages import say
from ..inventory.lexicon import DEFAULT_LEXICON, definitions_hint
from ..io.tagged import read_tagged
from ..pipeline.loading import load_pipeline
from ..views.charts import draw_counts
from ..views.study import ORDERS, Counts, Use, find_uses, sample_uses
from ..views.tables import format_table, format_tsv
from .common import Tally

_LINES_AT_ONCE = 1000

_Paths = Annotated[
    list[Path] | None, typer.Argument(help="Tagged JSONL files or folders, or standard input.")
]
_Model = Annotated[
    str | None,
    typer.Option("--model", help="The pipeline that knows their keys, if they are its own."),
]
_Tsv = Annotated[bool, typer.Option("--tsv", help="Print TSV, for a spreadsheet.")]


def count(
    paths: _Paths = None,
    lemma: Annotated[str | None, typer.Option(help="Count only this lemma.")] = None,
    by: Annotated[str | None, typer.Option(help="Compare by file, folder or a field.")] = None,
    chart: Annotated[Path | None, typer.Option(help="Also draw a .png, .svg or .pdf file.")] = None,
    tsv: _Tsv = False,
    model: _Model = None,
) -> None:
    """Count each lemma's senses, the most frequent lemma first."""
    if chart and chart.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise WsdError(f"--chart is a .png, .svg or .pdf file, which {chart} is not.")
    tally, _pipeline = Tally(), model and load_pipeline(model)
    counts = Counts.of(tally.good(read_tagged(paths)), lemma, by)
    tally.require_some()
    table = counts.table(by_group=by is not None)
    sys.stdout.write(format_tsv(table) if tsv else format_table(table))
    if chart:
        draw_counts(counts, chart)
    if (
        table[1:]
        and not any(row[-1] for row in table[1:])
        and (hint := definitions_hint(DEFAULT_LEXICON))
    ):
        say(hint)
    tally.finish()


def concordance(
    sense: Annotated[
        str | None, typer.Argument(help="A key, synset, name, supersense or lemma.")
    ] = None,
    paths: _Paths = None,
    lemma: Annotated[
        str | None, typer.Option(help="List a word's uses sense by sense, in place of SENSE.")
    ] = None,
    sort: Annotated[
        Literal["left", "right", "score"] | None, typer.Option(help="By context or score.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option(min=1, help="List this many, drawn at random.")
    ] = None,
    seed: int = 0,
    min_score: Annotated[float, typer.Option(min=0, max=1)] = 0,
    max_score: Annotated[float, typer.Option(min=0, max=1)] = 1,
    width: Annotated[int, typer.Option(min=0, help="Characters on each side.")] = 45,
    tsv: _Tsv = False,
    model: _Model = None,
) -> None:
    """List each use of a sense or a word in its context."""
    if lemma and sense:
        paths, sense = [Path(sense), *(paths or [])], None
    elif not (lemma or sense):
        raise WsdError("Give a sense, or --lemma WORD.")
    tally, _pipeline = Tally(), model and load_pipeline(model)
    found = find_uses(tally.good(read_tagged(paths)), sense, lemma, width)
    uses: Iterable[Use] = (
        use for use in found if use.score is None or min_score <= use.score <= max_score
    )
    uses = sample_uses(uses, sample, seed) if sample else uses
    uses = sorted(uses, key=ORDERS[sort]) if sort else uses
    if lemma:
        uses = list(uses)
        sizes = Counter(use.sense for use in uses)
        uses = sorted(uses, key=lambda use: (-sizes[use.sense], use.sense))
    first = list(islice(uses := iter(uses), 1))
    tally.require_some()
    cells = (["" if value is None else str(value) for value in use] for use in chain(first, uses))
    for rows in minibatch(chain([list(Use._fields)], cells), _LINES_AT_ONCE):
        aligned = [[*row[:3], row[3].rjust(width), *row[4:]] for row in rows]
        sys.stdout.write(format_tsv(rows) if tsv else format_table(aligned))
    if not first:
        say(f"There is no such use of '{sense or lemma}'. `spacy-wsd count` lists what occurs.")
    tally.finish()
