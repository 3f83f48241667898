"""How `tag`'s time grows with its input, and how large its outputs are. Writes documents.json."""

import io
import tempfile
import textwrap
import time
import zipfile
from contextlib import suppress
from html import escape
from itertools import cycle, islice
from pathlib import Path

import common
from reportlab.pdfgen.canvas import Canvas

from spacy_wsd.cli import main

TEXT = "\n\n".join(record.text for record in common.read_all())
LINES = textwrap.wrap(TEXT, 80)
LINES_PER_PAGE, LINES_PER_CHAPTER = 25, 250


def parts(n_parts: int, size: int) -> list[list[str]]:
    lines = cycle(LINES)
    return [list(islice(lines, size)) for _ in range(n_parts)]


def pdf(n_pages: int) -> bytes:
    canvas = Canvas(data := io.BytesIO())
    for page in parts(n_pages, LINES_PER_PAGE):
        for i, line in enumerate(page):
            canvas.drawString(50, 780 - 14 * i, line)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def epub(n_chapters: int) -> bytes:
    items = "".join(
        f'<item id="c{i}" href="{i}.xhtml"/><itemref idref="c{i}"/>' for i in range(n_chapters)
    )
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("META-INF/container.xml", '<c><rootfile full-path="a.opf"/></c>')
        book.writestr("a.opf", f"<package>{items}</package>")
        for i, lines in enumerate(parts(n_chapters, LINES_PER_CHAPTER)):
            book.writestr(
                f"{i}.xhtml", f"<html><body><p>{escape(' '.join(lines))}</p></body></html>"
            )
    return data.getvalue()


def tag(name: str, data: bytes, suffix: str = "jsonl") -> tuple[float, int]:
    """CPU seconds, and the output's size."""
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, name)).write_bytes(data)
        start, output = time.process_time(), Path(folder, f"out.{suffix}")
        with suppress(SystemExit):
            main(["tag", str(source), "--output", str(output)])
        return time.process_time() - start, output.stat().st_size


if __name__ == "__main__":
    inputs = {
        "punctuation.txt": lambda n: b"a dog " + b"!?.-(" * 10_000 * n,
        "pages.pdf": lambda n: pdf(300 * n),
        "novel.epub": lambda n: epub(20 * n),
    }
    loading = min(tag("a.txt", b"A dog.")[0] for _ in range(2))
    seconds = {k: [tag(k, make(n))[0] - loading for n in (1, 10)] for k, make in inputs.items()}
    sample = " ".join(TEXT.split(" ")[:8600]).encode()
    figures = {
        "hardware": common.hardware(),
        "cpu_s_at_1_and_10_times": seconds,
        "jsonl_times_the_text": tag("a.txt", TEXT.encode())[1] / len(TEXT.encode()),
        "html_kb_for_8600_words": tag("a.txt", sample, "html")[1] / 1000,
    }
    common.write_json(Path(__file__).with_suffix(".json"), figures)
