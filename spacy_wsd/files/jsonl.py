"""Lines that each hold a JSON object."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from .text import MAX_RECORD, Problem

MAX_NESTING = 50


def parse_lines(
    lines: Iterable[str], name: str, limit: int = MAX_RECORD
) -> Iterator[tuple[int, dict[str, Any]] | Problem]:
    """Yield each line's number and object."""
    for number, line in enumerate(lines, 1):
        if line.strip():
            found = parse_object(line, limit)
            yield (
                Problem(f"{name}, line {number}", found)
                if isinstance(found, str)
                else (number, found)
            )


def parse_object(line: str, limit: int = MAX_RECORD) -> dict[str, Any] | str:
    """The line's object, or why it has none."""
    if len(line) > limit:
        return f"is over the limit of {limit:,} characters."
    too_deep = f"is nested more than {MAX_NESTING} levels deep."
    try:
        # Files that were joined with `cat` keep their byte-order marks.
        fields = json.loads(line.removeprefix("\ufeff"))
    except RecursionError:
        return too_deep
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        return "expected one whole JSON object on each line. Is the file truncated, or not JSONL?"
    level: list[Any] = [fields]
    for _ in range(MAX_NESTING):
        values = (v for item in level for v in (item.values() if isinstance(item, dict) else item))
        if not (level := [value for value in values if isinstance(value, dict | list)]):
            return fields
    return too_deep
