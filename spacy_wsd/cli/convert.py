"""`spacy-wsd convert`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import spacy
import typer

from ..corpora.docs import write_docbin
from ..corpora.formats import read_corpus
from ..corpora.records import Record
from ..errors import WsdError
from ..files.messages import progress, say
from ..inventory import Inventory
from ..inventory.bundled import bundled_inventory
from ..pipeline.gold import GoldReport, align_gold
from ..targets.finder import TargetFinder
from .common import check_output


def convert(
    sources: Annotated[
        list[Path],
        typer.Argument(help="SemCor, unified, UFSAC, NAF, JSONL, TSV or the written corpus."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .spacy file to write.")],
    gold: Annotated[
        Path | None, typer.Option(help="The keys of X.data.xml; X.gold.key.txt by default.")
    ] = None,
    inventory: Annotated[
        Path | None, typer.Option(help="Check the keys against this, not WordNet 3.0.")
    ] = None,
) -> None:
    """Turn annotated corpora into a file for `spacy train`, and report on their gold."""
    check_output(output, sources)
    if output.suffix != ".spacy":
        raise WsdError(f"--output must end in .spacy, but is {output}.")
    corpora = {path: read_corpus(path, gold=gold) for path in sources}
    nlp = spacy.blank("en")
    finder = TargetFinder(Inventory.from_disk(inventory) if inventory else bundled_inventory())

    def checked() -> Iterator[Record]:
        for path, records in corpora.items():
            report = GoldReport(expects_glossary=inventory is None)
            for record in progress(records, str(path)):
                nlp.max_length = max(nlp.max_length, len(record.text))
                align_gold(finder, nlp.make_doc(record.text), record, report)
                yield record
            if not report.counts:
                raise WsdError(f"{path} has no gold senses, so there is nothing to train on.")
            say(f"{path}: {report}")

    write_docbin(nlp, checked(), output)
    say(f"Wrote {output}.")
