"""The bundled model's accuracy. `run` stores its answers; `rescore` prints every figure."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path

import spacy
import typer

from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import Keys, format_keys, read_keys
from spacy_wsd.corpora.records import Record
from spacy_wsd.corpora.semcor import split_semcor
from spacy_wsd.corpora.text import read_lines
from spacy_wsd.evaluation.answers import collect_answers, instance_keys
from spacy_wsd.evaluation.raw_text import Coverage, SenselessTally
from spacy_wsd.evaluation.scores import any_credit, score

ASSETS = Path(__file__).parent.parent / "assets"
ANSWERS = Path(__file__).parent / "answers"
RAW_RUNS = [("ALL", "blank:en"), ("ALL", "en_core_web_sm"), ("semcor-held-out", "blank:en")]

app = typer.Typer(add_completion=False, help=__doc__)


def read_corpora() -> dict[str, list[Record]]:
    return {
        "ALL": list(read_corpus(ASSETS / "ALL.data.xml")),
        "semcor-held-out": split_semcor(read_corpus(ASSETS / "semcor.zip"))[1],
    }


def raw_path(corpus: str, pipeline: str) -> Path:
    return ANSWERS / f"{corpus}.raw.{pipeline.removesuffix(':en')}.jsonl.gz"


def write(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(gzip.compress("".join(lines).encode(), mtime=0))


@app.command()
def run() -> None:
    corpora = read_corpora()
    ANSWERS.mkdir(exist_ok=True)
    nlp = spacy.blank("en")
    answers = collect_answers(
        nlp, nlp.add_pipe("wsd_tagger").finder, corpora["ALL"], raw_text=False
    )
    write(ANSWERS / "ALL.bundled.key.txt.gz", format_keys(answers.model))
    write(ANSWERS / "ALL.first-sense.key.txt.gz", format_keys(answers.first_sense))
    for corpus, pipeline in RAW_RUNS:
        nlp = spacy.load(pipeline)
        nlp.add_pipe("wsd_tagger")
        docs = (nlp(record.text) for record in corpora[corpus])
        lines = (json.dumps([(s.ranges, s.key) for s in doc._.senses]) + "\n" for doc in docs)
        write(raw_path(corpus, pipeline), lines)
    rescore()


@app.command()
def rescore() -> None:
    corpora = read_corpora()
    instances = [item for record in corpora["ALL"] for item in record.instances]
    groups: dict[str, Keys] = {}
    for item in instances:
        for group in ("ALL", item.id.split(".")[0], str(item.pos)):
            groups.setdefault(group, {})[item.id] = item.keys
    groups["without semeval2007"] = {
        name: keys for name, keys in groups["ALL"].items() if name not in groups["semeval2007"]
    }
    systems = [read_keys(ANSWERS / f"ALL.{name}.key.txt.gz") for name in ("bundled", "first-sense")]
    print("Given targets: instances, F1 of the bundled model, F1 of the first sense")
    for group, gold in sorted(groups.items()):
        print(f"  {group:20} {len(gold):5}", *(f"{score(gold, s).f1:5.1f}" for s in systems))
    for corpus, pipeline in RAW_RUNS:
        print(f"Raw text: {corpus} after {pipeline}")
        rescore_raw(corpora[corpus], raw_path(corpus, pipeline))


def rescore_raw(records: list[Record], path: Path) -> None:
    answers: Keys = {}
    tally = SenselessTally()
    for record, line in zip(records, read_lines(path), strict=True):
        coverage = Coverage(json.loads(line))
        answers |= instance_keys(record, coverage)
        tally.add(record, coverage)
    gold = {item.id: item.keys for record in records for item in record.instances}
    print(f"  recall {score(gold, answers, credit=any_credit).recall:.1f} of {len(gold)}")
    for kinds in (["function"], ["auxiliary"], ["name"], ["function", "auxiliary", "name"]):
        if all(tally.total[kind] for kind in kinds):
            tagged, total = (sum(n[kind] for kind in kinds) for n in (tally.tagged, tally.total))
            print(
                f"  given a sense, {' + '.join(kinds)}: {tagged} of {total}, {tagged / total:.1%}"
            )


if __name__ == "__main__":
    app()
