"""The one table of input formats, for the command, Ray and the service.

A format's module has `read(source)`, which yields items and problems. If workers can share a file,
it also has `cuts(source, n_parts)`, between which `source.part` then lies. Modules are imported
on demand.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from types import ModuleType

from spacy.language import Language

from ...errors import WsdError
from ...files.text import Problem, suffix_of
from ..items import Item
from .source import Source

# Each format's module, and the endings of its files' names.
READERS = {
    "text": ("text", [".txt", ".text", ""]),
    "jsonl": ("jsonl", [".jsonl", ".ndjson", ".json"]),
    "csv": ("table", [".csv"]),
    "tsv": ("table", [".tsv", ".tab"]),
    "conllu": ("conllu", [".conllu"]),
    "docbin": ("docbin", [".spacy"]),
    "parquet": ("parquet", [".parquet"]),
    "html": ("html", [".html", ".htm", ".xhtml"]),
    "markdown": ("markdown", [".md", ".markdown"]),
    "subtitles": ("subtitles", [".srt", ".vtt", ".ass", ".ssa"]),
    "epub": ("epub", [".epub"]),
    "docx": ("docx", [".docx"]),
    "pdf": ("pdf", [".pdf"]),
    "rtf": ("rtf", [".rtf"]),
    "email": ("mail", [".eml", ".mbox"]),
    "tei": ("tei", [".tei"]),
    "xlsx": ("xlsx", [".xlsx", ".xlsm"]),
    "unified": ("unified", [".xml"]),
}
FORMAT_OF_SUFFIX = {suffix: name for name, (_, suffixes) in READERS.items() for suffix in suffixes}
InputFormat = StrEnum("InputFormat", list(READERS))  # type: ignore[misc]


@dataclass(frozen=True)
class Reader:
    format: str | None = None
    text_column: str = "text"
    encoding: str = "utf-8"

    def read(
        self, path: Path, nlp: Language, part: tuple[int, int] | None = None
    ) -> Iterator[Item | Problem]:
        """A file that can't be read to its end is a problem too, after its good records."""
        source = Source(path, nlp, self.text_column, self.encoding, part)
        module = self._module(path)
        try:
            yield from module.read(source)
        except (WsdError, OSError) as error:
            yield Problem("", str(error))
        except (
            Exception
        ) as error:  # each library has errors of its own for a file that it can't parse
            cause = " ".join(str(error).split())[:200] or type(error).__name__
            yield Problem(source.name, f"is damaged, or is not what its name says ({cause}).")

    def cuts(self, path: Path, nlp: Language, n_parts: int) -> list[int]:
        """Nothing, for a file that one worker must read whole."""
        divide = getattr(self._module(path), "cuts", None) if n_parts > 1 else None
        return divide(Source(path, nlp, self.text_column, self.encoding), n_parts) if divide else []

    def _module(self, path: Path) -> ModuleType:
        name = self.format or FORMAT_OF_SUFFIX.get(suffix_of(path), "text")
        return import_module(f".{READERS[name][0]}", __name__)
