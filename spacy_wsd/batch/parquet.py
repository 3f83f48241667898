"""Parquet files, through pyarrow, which comes with the `ray` extra."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..errors import WsdError


def open_parquet(path: Path) -> Any:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise WsdError("Parquet needs pyarrow. Run `pip install pyarrow`.") from error
    try:
        return pyarrow.parquet.ParquetFile(path)
    except pyarrow.ArrowInvalid as error:
        raise WsdError(f"{path} is truncated or is not a Parquet file.") from error


def read_rows(
    path: Path, start: int = 0, end: int | None = None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield the rows from `start` to `end`, each after its number, which counts from 1."""
    file, first = open_parquet(path), 0
    end = file.metadata.num_rows if end is None else end
    for group in range(file.num_row_groups):
        last = first + file.metadata.row_group(group).num_rows
        if start < last and first < end:
            for batch in file.iter_batches(256, row_groups=[group]):
                low, high = max(start - first, 0), max(end - first, 0)
                yield from enumerate(batch[low:high].to_pylist(), first + low + 1)
                first += len(batch)
        first = last


def write_rows(path: Path, rows: Sequence[dict[str, Any]], schema: Any = None) -> None:
    """Columns keep the types that `schema` gives them. One of mixed types becomes JSON text."""
    import pyarrow as pa
    import pyarrow.parquet

    text, texts = pa.string(), pa.list_(pa.string())
    sense = [("key", text), ("score", pa.float64())]
    sense += [(name, text) for name in ("lemma", "pos", "synset", "name", "lexicon", "supersense")]
    sense += [("synonyms", texts), ("hypernyms", texts)]
    place = [("ranges", pa.list_(pa.list_(pa.int64()))), ("text", text)]
    types = {field.name: field.type for field in schema or ()} | {
        "text": text,
        "senses": pa.list_(
            pa.struct([*place, *sense, ("alternatives", pa.list_(pa.struct(sense)))])
        ),
    }
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [row.get(name) for row in rows]
        try:
            columns[name] = pa.array(values, types.get(name))
            pyarrow.parquet.write_table(pa.table({name: columns[name][:0]}), pa.MockOutputStream())
        except (pa.ArrowException, OverflowError, UnicodeError):
            columns[name] = pa.array([None if v is None else json.dumps(v) for v in values], text)
    pyarrow.parquet.write_table(pa.table(columns), path)
