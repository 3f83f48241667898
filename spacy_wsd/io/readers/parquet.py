"""Parquet files, through pyarrow, which comes with the `ray` extra."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...errors import WsdError
from ...files.text import Problem
from ..items import Item
from .source import Source


def _open(path: Path) -> Any:
    try:
        import pyarrow.parquet
    except ImportError as error:
        raise WsdError("Parquet needs pyarrow. Run `pip install pyarrow`.") from error
    try:
        return pyarrow.parquet.ParquetFile(path)
    except pyarrow.ArrowInvalid as error:
        raise WsdError(f"{path} is truncated or is not a Parquet file.") from error


def read(source: Source) -> Iterator[Item | Problem]:
    file, first = _open(source.path), 0
    (start, end), schema = source.part or (0, file.metadata.num_rows), file.schema_arrow
    for group in range(file.num_row_groups):
        last = first + file.metadata.row_group(group).num_rows
        if start < last and first < end:
            for batch in file.iter_batches(256, row_groups=[group]):
                low, high = max(start - first, 0), max(end - first, 0)
                rows = enumerate(batch[low:high].to_pylist(), first + low + 1)
                for item in source.rows(rows, "row"):
                    yield item if isinstance(item, Problem) else item._replace(schema=schema)
                first += len(batch)
        first = last


def cuts(source: Source, n_parts: int) -> list[int]:
    """In rows."""
    n_rows = _open(source.path).metadata.num_rows
    return sorted({n_rows * i // n_parts for i in range(n_parts + 1)})
