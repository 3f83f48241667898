"""Streaming XML, with errors that name the file."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse

from ..errors import WsdError
from .text import open_bytes

MAX_SENTENCES = 500  # a longer document is read as several


def read_elements(
    file: IO[bytes], name: str, *tags: str
) -> Iterator[tuple[list[Element], Element]]:
    """Yield each complete element with one of these tags after its ancestors, then forget it."""
    ancestors: list[Element] = []
    depth = 0  # inside wanted elements
    for event, element in _events(file, name):
        if event == "start":
            ancestors.append(element)
            depth += element.tag in tags
            continue
        ancestors.pop()
        if element.tag in tags:
            depth -= 1
            yield ancestors, element
        if ancestors and not depth:
            ancestors[-1].remove(element)


def read_documents(path: Path, tag: str) -> Iterator[tuple[str, str, list[Element]]]:
    """Yield the id, the language and the `<sentence>` elements of each element called `tag`."""

    def owner(ancestors: Sequence[Element]) -> tuple[Element | None, str]:
        document = next((element for element in ancestors if element.tag == tag), None)
        return document, declared_language(ancestors)

    with open_bytes(path) as file:
        found = ((owner(above), s) for above, s in read_elements(file, str(path), "sentence"))
        for (document, language), pairs in groupby(found, key=lambda pair: pair[0]):
            while document is not None and (part := [s for _, s in islice(pairs, MAX_SENTENCES)]):
                yield document.get("id", ""), language, part


def first_tags(path: Path, n_tags: int) -> list[str]:
    with open_bytes(path) as file:
        starts = (element.tag for event, element in _events(file, str(path)) if event == "start")
        return list(islice(starts, n_tags))


def declared_language(ancestors: Sequence[Element]) -> str:
    """The language that the root element names, or else English."""
    root = ancestors[0].attrib if ancestors else {}
    return root.get("lang") or root.get("{http://www.w3.org/XML/1998/namespace}lang") or "en"


def _events(file: IO[bytes], name: str) -> Iterator[tuple[str, Element]]:
    try:
        yield from iterparse(file, ("start", "end"))
    except ParseError as error:
        raise WsdError(
            f"{name} is truncated or is not well-formed XML ({error}). Get a complete copy."
        ) from error
