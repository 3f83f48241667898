"""Choosing the reader for an annotated corpus."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from ..errors import WsdError
from ..files.text import open_bytes, suffix_of
from ..files.xml import first_tags
from .docs import read_docbin
from .jsonl import read_jsonl
from .naf import read_naf
from .records import Record
from .semcor import is_semcor_name, read_semcor
from .spreadsheet import read_spreadsheet
from .ufsac import read_ufsac
from .unified import read_unified_gold
from .written import read_written, written_files

_BY_SUFFIX = {".jsonl": read_jsonl, ".spacy": read_docbin, ".naf": read_naf, ".zip": read_semcor}
_BY_SUFFIX |= dict.fromkeys([".tsv", ".csv"], read_spreadsheet)
_BY_TAG = {"NAF": read_naf, "document": read_ufsac}


def read_corpus(path: Path, *, gold: Path | None = None) -> Iterator[Record]:
    """Read any supported corpus with its gold. The name, or the first tags, tell the format."""
    if not path.exists():
        raise WsdError(f"{path} does not exist.")
    suffix = suffix_of(path)
    if (path.is_dir() or suffix == ".txt") and written_files(path):
        reader = read_written
    elif path.is_dir():
        reader = _read_folder
    elif suffix in _BY_SUFFIX:
        reader = _BY_SUFFIX[suffix]
    elif _starts_as_semcor(path):
        reader = read_semcor
    elif suffix != ".xml":
        raise WsdError(
            f"Can't tell the format of {path}. Expected SemCor, unified or UFSAC .xml, .naf, "
            ".jsonl, .tsv, .spacy, or the written corpus's .txt."
        )
    elif known := [_BY_TAG[tag] for tag in first_tags(path, 2) if tag in _BY_TAG]:
        reader = known[0]
    else:
        return read_unified_gold(path, gold)
    if gold is not None:
        raise WsdError(f"--gold goes with a unified-format .xml file, which {path} is not.")
    return reader(path)


def _starts_as_semcor(path: Path) -> bool:
    with open_bytes(path) as file:
        return b"<context" in file.read(500)


def _read_folder(path: Path) -> Iterator[Record]:
    files = [p for p in sorted(path.rglob("*")) if is_semcor_name(p) or suffix_of(p) == ".naf"]
    if not files:
        raise WsdError(f"{path} holds no br-* files of SemCor, .naf files or written corpus.")
    return chain.from_iterable(map(read_corpus, files))
