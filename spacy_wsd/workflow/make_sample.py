"""Draw sentences of the written corpus, the commoner senses' more often, to stand beside SemCor."""

import shutil
from pathlib import Path
from random import Random

import spacy

from ..corpora.docs import write_docbin
from ..corpora.written import read_sections, to_record
from ..files.messages import progress


def main(written: Path, semcor: Path, output: Path, size: int = 30_000, seed: int = 0) -> None:
    """For models that would otherwise learn from the corpus that all senses are equally common."""
    random = Random(seed)
    drawn = [
        (random.expovariate(section.share * sense.share + 100), to_record(section, line, sense.key))
        for section in read_sections(written)
        for sense in section.senses
        for line in sense.lines
        if not (sense.definition or line.is_fragment)
    ]
    records = [record for _, record in sorted(drawn, key=lambda pair: pair[0])[:size]]
    write_docbin(spacy.blank("en"), progress(records, "Sentences"), output / "written.spacy")
    shutil.copy(semcor, output)
