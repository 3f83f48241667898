"""Parquet: the records of JSONL, written from memory."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from ...annotations.fields import Shown, fields_in
from ...files.staging import staged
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
    """Columns of Parquet input keep their types. One of mixed types becomes text."""
    rows, types = [], dict[str, Any]()
    for _, group in groupby(chunks, key=lambda tagged: tagged.chunk.number):
        parts = list(group)
        item = parts[0].chunk.item
        senses = (annotation_json(item.text, found) for part in parts for found in part.senses)
        rows.append(item.fields | {"text": item.text, "senses": list(map(json.loads, senses))})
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
        return _as_json(values)
    return column


def unify(paths: Sequence[Path]) -> None:
    """Give all shards one schema. Only those that differ from it are written again."""
    schemas = {path: pq.read_schema(path) for path in paths}
    kinds = defaultdict(set)
    for field in (field for schema in schemas.values() for field in schema):
        kinds[field.name].add(field.type)
    common = {name: _common_type(found) for name, found in kinds.items()}
    wanted = pa.schema([(name, kind or pa.string()) for name, kind in common.items()])
    for path in (path for path, schema in schemas.items() if schema != wanted):
        rows = pq.read_table(path).to_pylist()
        columns = {name: [row.get(name) for row in rows] for name in common}
        arrays = [
            pa.array(values, common[name]) if common[name] else _as_json(values)
            for name, values in columns.items()
        ]
        with staged(path) as partial:
            pq.write_table(pa.table(arrays, wanted), partial)


def _common_type(kinds: set[Any]) -> Any:
    try:
        schemas = [pa.schema([("", kind)]) for kind in sorted(kinds, key=str)]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except pa.ArrowException:
        return None


def _as_json(values: list[Any]) -> Any:
    """Text stays as it is, so a value is the same in whichever shard it falls."""
    texts = (v if v is None or isinstance(v, str) else json.dumps(v, default=str) for v in values)
    return pa.array(
        [text and text.encode(errors="backslashreplace") for text in texts], pa.string()
    )
