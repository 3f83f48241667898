"""PDF: a document per page."""

import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDF_PAGEOBJ_IMAGE

from ...errors import WsdError
from ...files.text import Problem
from ..items import Item
from .source import Source

_lock = threading.Lock()  # PDFium takes one thread at a time


def read(source: Source) -> Iterator[Item | Problem]:
    data, pages, scans = source.data(), {}, []
    with _lock:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
                raise WsdError(
                    f"{source.name} is encrypted. Save a copy with no password."
                ) from error
            raise
        with closing(document):
            for number, page in enumerate(document, 1):
                if (text := page.get_textpage().get_text_range()).strip():
                    # PDFium joins the lines at a hyphen, and leaves a mark of its own there.
                    pages[number] = re.sub("[\x02\ufffe]", "-\n", text).replace("\r\n", "\n")
                elif any(True for _ in page.get_objects([FPDF_PAGEOBJ_IMAGE])):
                    scans.append(str(number))
                page.close()
    yield from (source.section(text, page=number) for number, text in pages.items())
    if scans or not pages:
        where = f"{source.name}, page {', '.join(scans)}" if pages else source.name
        yield Problem(where, "is scanned, or a picture: it holds no text. Run OCR on it first.")
