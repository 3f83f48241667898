"""What five corrections a word mend and cost, by `adapt` and by `spacy train`.

corrections.txt is model-written. Each word has ten sentences of one sense, as a team would use it,
and four each of two others. Every other word chose the method's settings, and is left out here.
"""

import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import common
import spacy
import srsly
import typer
from common import ANSWERS, ROOT, gold_of, print_table

from spacy_wsd.corpora.keys import format_keys, read_keys
from spacy_wsd.corpora.records import Record
from spacy_wsd.corpora.written import read_sections, to_record
from spacy_wsd.evaluation.answers import collect_answers
from spacy_wsd.evaluation.scores import any_credit, score

FOLDER = ANSWERS / "corrections"
N_CORRECTIONS = 5

app = typer.Typer(add_completion=False, help=__doc__)


def split() -> tuple[list[Record], dict[str, list[Record]]]:
    taught, new, others = [], [], []
    for section in list(read_sections(ROOT / "benchmarks" / "corrections.txt"))[1::2]:
        own, *rest = ([to_record(section, x, s.key) for x in s.lines] for s in section.senses)
        taught += own[:N_CORRECTIONS]
        new += own[N_CORRECTIONS:]
        others += [record for records in rest for record in records]
    return taught, {"The corrected sense": new, "Other senses": others}


def cpu_seconds(folder: str, *commands: str) -> float:
    start = resource.getrusage(resource.RUSAGE_CHILDREN)
    for command in commands:
        subprocess.run([sys.executable, "-m", *command.split()], cwd=folder, check=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(start[:2])


@app.command()
def run() -> None:
    (taught, tests), bundled = split(), spacy.blank("en")
    bundled.add_pipe("wsd_tagger")

    def corrected(record: Record) -> dict[str, Any]:
        """The tagger's own output, with that one word put right."""
        (item,), (start, end) = record.instances, record.instances[0].ranges[0]
        kept = (
            s
            for s in bundled(record.text)._.senses
            if all(b <= start or a >= end for a, b in s.ranges)
        )
        senses = [{"ranges": s.ranges, "key": s.key} for s in kept]
        return {
            "text": record.text,
            "senses": [*senses, {"ranges": item.ranges, "key": item.keys[0]}],
        }

    with tempfile.TemporaryDirectory() as folder:
        srsly.write_jsonl(Path(folder, "a.jsonl"), map(corrected, taught))
        shutil.copy(ROOT / "configs" / "finetune.cfg", folder)
        seconds = {
            "adapt": cpu_seconds(folder, "spacy_wsd adapt a.jsonl -o adapt"),
            "train": cpu_seconds(
                folder,
                "spacy_wsd convert a.jsonl -o a.spacy",
                "spacy train finetune.cfg -o . --paths.train a.spacy --paths.dev a.spacy",
            ),
        }
        models = {"adapt": "adapt", "train": "model-last"}
        pipelines = {name: common.load(Path(folder, path)) for name, path in models.items()}
    records = [record for group in tests.values() for record in group]
    for name, nlp in ({"before": bundled} | pipelines).items():
        found = collect_answers(nlp, nlp.pipeline[-1][1].finder, records, raw_text=True)
        common.write_lines(FOLDER / f"{name}.key.txt.gz", format_keys(found.model))
    common.write_json(FOLDER / "cost.json", {"hardware": common.hardware(), "cpu_s": seconds})
    rescore()


@app.command()
def rescore() -> None:
    taught, tests = split()
    answers = {k: read_keys(FOLDER / f"{k}.key.txt.gz") for k in ("before", "adapt", "train")}
    table: list[list[Any]] = [["", "Sentences", *answers]]
    for name, records in tests.items():
        found = (score(gold_of(records), keys, credit=any_credit) for keys in answers.values())
        table.append([name, len(records), *(result.recall for result in found)])
    print_table(f"Right in raw text, over {len(taught) // N_CORRECTIONS} words", table)
    print(srsly.read_json(FOLDER / "cost.json"))


if __name__ == "__main__":
    app()
