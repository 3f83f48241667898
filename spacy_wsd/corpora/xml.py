"""Streaming XML, with errors that name the file."""

from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse

from ..errors import WsdError


def read_elements(file: IO[bytes], name: str, tag: str) -> Iterator[Element]:
    """Yield each complete element called `tag`, and forget it afterwards."""
    try:
        for _, element in iterparse(file):
            if element.tag == tag:
                yield element
                element.clear()
    except ParseError as error:
        raise WsdError(
            f"{name} is truncated or is not well-formed XML ({error}). Get a complete copy."
        ) from error
