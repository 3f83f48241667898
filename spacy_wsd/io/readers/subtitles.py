"""SRT, VTT and ASS: a document per cue, with its times in seconds."""

import html
import re
from collections.abc import Iterator

import pysubs2

from ...files.text import Problem
from ..items import Item
from .source import Source


def read(source: Source) -> Iterator[Item | Problem]:
    text = re.sub(r"\r\n?", "\n", source.text())
    if text.lstrip().startswith("WEBVTT"):
        # pysubs2 would take these for text: notes, styles, cues' names, and times within a cue.
        blocks = (
            re.search(r"^.*-->(?s:.*)", block, re.MULTILINE) for block in re.split(r"\n\s*\n", text)
        )
        text = re.sub(r"<[\d:.]+>", "", "\n\n".join(["WEBVTT", *(b[0] for b in blocks if b), ""]))
    if not text.strip():
        return
    for i, cue in enumerate(pysubs2.SSAFile.from_string(text), 1):
        if cue.is_text:
            times = {"start_time": cue.start / 1000, "end_time": cue.end / 1000}
            yield source.section(html.unescape(cue.plaintext), times, cue=i)
