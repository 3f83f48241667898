"""Build the three development sets on which a release's settings are chosen."""

from pathlib import Path

import spacy

from ..corpora.docs import write_docbin
from ..corpora.formats import read_corpus
from ..corpora.masc import read_masc_dev


def main(assets: Path, output: Path) -> None:
    corpora = {
        name: read_corpus(assets / f"{name}.data.xml") for name in ("semeval2007", "S10amended")
    }
    corpora["masc"] = read_masc_dev(assets / "masc.tar.gz", assets / "written" / "masc-dev.tsv")
    for name, records in corpora.items():
        write_docbin(spacy.blank("en"), records, output / f"{name}.spacy")
