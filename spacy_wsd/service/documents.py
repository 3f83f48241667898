"""The text of a document that a reader has dropped on the page."""

import tempfile
from pathlib import Path
from typing import Any

import spacy

from ..errors import WsdError
from ..files.text import MAX_RECORD, Problem, suffix_of
from ..io.readers import FORMAT_OF_SUFFIX, Reader

_UNBOUNDED = ("docbin", "parquet")  # nothing limits what these unpack to


def read_document(name: str, data: bytes, column: str) -> dict[str, Any]:
    """Only the ending of `name` is used."""
    suffix = suffix_of(Path(name))
    if suffix not in FORMAT_OF_SUFFIX or FORMAT_OF_SUFFIX[suffix] in _UNBOUNDED:
        raise WsdError(f"The service reads no {suffix} files.")
    texts, problems, size = [], [], 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"document{suffix}{'.gz' * name.lower().endswith('.gz')}")
        path.write_bytes(data)
        for item in Reader(text_column=column).read(path, spacy.blank("en")):
            if isinstance(item, Problem):
                problems.append(text := str(item).replace(str(path), name))
            else:
                texts.append(text := item.text)
            if (size := size + len(text) + 20) > MAX_RECORD:
                raise WsdError(f"{name} is over the limit of {MAX_RECORD:,} characters. Split it.")
    if problems and not texts:
        raise WsdError(problems[0])
    return {"texts": texts, "problems": problems}
