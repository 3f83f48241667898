"""Choosing the reader for an annotated corpus."""

from collections.abc import Iterator
from pathlib import Path

from ..errors import WsdError
from .docs import read_docbin
from .jsonl import read_jsonl
from .records import Record
from .semcor import read_semcor
from .unified import read_unified_gold


def read_corpus(path: Path, *, gold: Path | None = None) -> Iterator[Record]:
    """Read any supported corpus with its gold. The name tells the format."""
    suffix = path.suffix.lower()
    if not path.exists():
        raise WsdError(f"{path} does not exist.")
    is_semcor = path.is_dir() or suffix == ".zip" or path.match("br-*.xml")
    if suffix == ".xml" and not is_semcor:
        return read_unified_gold(path, gold)
    if gold is not None:
        raise WsdError(f"--gold goes with a unified-format .xml file, which {path} is not.")
    if is_semcor:
        return read_semcor(path)
    if suffix == ".jsonl":
        return read_jsonl(path)
    if suffix == ".spacy":
        return read_docbin(path)
    raise WsdError(
        f"Can't tell the format of {path}. Expected SemCor (a .zip, a folder or br-*.xml), "
        "X.data.xml, .jsonl or .spacy."
    )
