"""Parquet: the records of JSONL, written from memory."""

import json
from collections.abc import Iterable
from itertools import groupby
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...annotations.fields import Shown, fields_in
from ..items import Tagged
from .jsonl import annotation_json

_TYPES = {str: pa.string(), float: pa.float64(), list[str]: pa.list_(pa.string())}
_BEST, _OTHER = (
    [(field.name, _TYPES[field.type]) for field in fields_in(output)]
    for output in (Shown.JSON, Shown.ALTERNATIVES)
)
_PLACE = [("ranges", pa.list_(pa.list_(pa.int64()))), ("text", pa.string())]
_SENSES = pa.list_(pa.struct([*_PLACE, *_BEST, ("alternatives", pa.list_(pa.struct(_OTHER)))]))


def write(chunks: Iterable[Tagged], stream: IO[bytes]) -> None:
    """Columns of Parquet input keep their types. One of mixed types becomes JSON text."""
    rows, types = [], dict[str, Any]()
    for _, group in groupby(chunks, key=lambda tagged: tagged.chunk.number):
        parts = list(group)
        item = parts[0].chunk.item
        senses = (annotation_json(item.text, found) for part in parts for found in part.senses)
        rows.append(item.fields | {"senses": list(map(json.loads, senses))})
        types = types or {field.name: field.type for field in item.schema or ()}
    types |= {"text": pa.string(), "senses": _SENSES}
    names = dict.fromkeys(name for row in rows for name in row)
    columns = {name: _column([row.get(name) for row in rows], types.get(name)) for name in names}
    pq.write_table(pa.table(columns), stream)


def _column(values: list[Any], kind: Any) -> Any:
    try:
        column = pa.array(values, kind)
        pq.write_table(pa.table({"": column[:0]}), pa.MockOutputStream())
    except (pa.ArrowException, OverflowError, UnicodeError):
        return pa.array([None if v is None else json.dumps(v) for v in values], pa.string())
    return column
