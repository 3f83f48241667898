"""CSV, with the columns of TSV."""

from functools import partial

from . import tsv

lines = partial(tsv.lines, dialect="excel")
