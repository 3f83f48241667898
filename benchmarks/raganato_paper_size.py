"""Whether the paper-size configs learn: all their 40 epochs, on a slice that a CPU can manage."""

import json
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from typing import Annotated, Any

import common
import spacy
import typer
from common import ANSWERS, CORPUS, ROOT, print_table

from spacy_wsd.corpora.docs import write_docbin
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import Keys, read_keys
from spacy_wsd.corpora.passages import cut_passages
from spacy_wsd.corpora.records import Instance, Record
from spacy_wsd.evaluation.scores import score

CONFIGS = ("blstm_paper", "seq2seq_paper")
VERBS = {"come", "get", "give", "go", "have", "make", "see", "take"}
MOST_WORDS, N_SENTENCES = 10, 256
RESULTS = ANSWERS / "raganato-paper-size"

app = typer.Typer(add_completion=False, help=__doc__)


def verbs_of(records: list[Record]) -> list[Instance]:
    return [i for r in records for i in r.instances if i.pos == "VERB" and i.lemma in VERBS]


def split() -> tuple[list[Record], list[Record]]:
    """SemCor's short sentences with one of the verbs: those to train on, and the others."""
    random = Random(0)
    sentences = [
        sentence
        for record in read_corpus(CORPUS / "train" / "semcor.spacy")
        for sentence in cut_passages(record, 1, random)
        if len(sentence.text.split()) <= MOST_WORDS and verbs_of([sentence])
    ]
    random.shuffle(sentences)
    return sentences[:N_SENTENCES], sentences[N_SENTENCES:]


@app.command()
def run(results: Path = RESULTS, vectors: str = "en_core_web_lg", gpu_id: int = -1) -> None:
    """Train and tag with each config that has no results yet."""
    seen, others = split()
    folder = ROOT / "training" / "raganato-paper-size"
    if not (corpus := folder / "slice.spacy").exists():
        write_docbin(spacy.blank("en"), seen, corpus)
    overrides = {"paths.train": corpus, "paths.dev": corpus, "paths.vectors": vectors}
    for name in CONFIGS:
        if not (results / f"{name}.json").exists():
            settings = overrides | {"training.eval_frequency": 80}
            figures = common.train(f"{name}.cfg", settings, folder / name, gpu_id)
            nlp = common.load(folder / name / "model-best", gpu_id)
            common.answer(nlp, seen + others, results / f"{name}.key.txt.gz")
            common.write_json(results / f"{name}.json", figures)
    rescore(results)


@app.command()
def rescore(results: Annotated[Path, typer.Argument()] = RESULTS) -> None:
    seen, others = map(verbs_of, split())
    counts: dict[str | None, Counter[str]] = defaultdict(Counter)
    for item in seen:
        counts[item.lemma].update(item.keys)
    commonest: Keys = {i.id: (counts[i.lemma].most_common(1)[0][0],) for i in seen + others}
    golds = [{item.id: item.keys for item in part} for part in (seen, others)]
    table: list[list[Any]] = [
        ["", f"Trained on ({len(seen)})", f"Others ({len(others)})", "Steps", "CPU minutes", "GB"],
        ["The slice's commonest sense", *(score(g, commonest).f1 for g in golds), "", "", ""],
    ]
    for name in CONFIGS:
        keys = read_keys(results / f"{name}.key.txt.gz")
        figures = json.loads((results / f"{name}.json").read_text())
        cost = (figures.get(key, "") for key in ("steps", "minutes", "peak_gb"))
        table.append([name, *(score(gold, keys).f1 for gold in golds), *cost])
    print_table("F1 on the verbs", table)


if __name__ == "__main__":
    app()
