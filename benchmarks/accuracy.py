"""The bundled model's accuracy. `run` stores its answers; `rescore` prints every figure."""

import json
from pathlib import Path
from typing import Any

import common
import numpy as np
import spacy
import typer
from common import ANSWERS, ASSETS, CORPUS, ROOT, SETS, gold_of, print_table, subset

from spacy_wsd.corpora.docs import with_given_targets
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import Keys, format_keys, read_keys
from spacy_wsd.corpora.records import Record
from spacy_wsd.corpora.semcor import split_semcor
from spacy_wsd.evaluation.answers import collect_answers, instance_keys
from spacy_wsd.evaluation.raw_text import Coverage, SenselessTally
from spacy_wsd.evaluation.scores import any_credit, score
from spacy_wsd.files.text import read_lines
from spacy_wsd.inventory import POS_TAGS
from spacy_wsd.inventory.bundled import bundled_inventory
from spacy_wsd.inventory.facts.tables import meaning_key

PUBLISHED = {"GlossBERT": "glossbert", "EWISER": "ewiser", "BEM": "bem", "ESCHER": "esc"}
OTHER_SETS = {"ALLamended": ASSETS / "ALLamended.data.xml", "coarse": CORPUS / "coarse.data.xml"}
SCORES = ANSWERS / "ALL.bundled.scores.txt.gz"
N_BINS = 10

app = typer.Typer(add_completion=False, help=__doc__)


def bundled(*, onnx: bool = True, **settings: Any) -> Any:
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd_tagger", config={"model": {"tok2vec": {"onnx": onnx}}} | settings)
    return nlp


@app.command()
def run() -> None:
    records, nlp = common.read_all(), bundled()
    answers = common.answer(nlp, records, ANSWERS / "ALL.bundled.key.txt.gz")
    common.write_lines(ANSWERS / "ALL.first-sense.key.txt.gz", format_keys(answers.first_sense))
    common.answer(bundled(onnx=False), records, ANSWERS / "ALL.pytorch.key.txt.gz")
    for name, path in OTHER_SETS.items():
        common.answer(nlp, read_corpus(path), ANSWERS / f"{name}.bundled.key.txt.gz")
    scores: Keys = {}
    for record in records:
        senses = nlp(with_given_targets(nlp, record))._.senses
        scores |= instance_keys(
            record, Coverage((s.ranges, str(s.score)) for s in senses if s.alternatives)
        )
    common.write_lines(SCORES, format_keys(scores))
    common.answer(bundled(level="meaning"), records, ANSWERS / "meanings.key.txt.gz")
    sure = bundled(threshold=0.9)
    found = collect_answers(sure, sure.pipeline[-1][1].finder, records, raw_text=True)
    common.write_lines(ANSWERS / "sure.key.txt.gz", format_keys(found.model))
    held_out = split_semcor(read_corpus(ASSETS / "semcor.zip"))[1]
    for name, corpus in {"ALL": records, "semcor-held-out": held_out}.items():
        docs = (nlp(record.text) for record in corpus)
        lines = (json.dumps([(s.ranges, s.key) for s in doc._.senses]) + "\n" for doc in docs)
        common.write_lines(ANSWERS / f"{name}.raw.jsonl.gz", lines)
    rescore()


@app.command()
def teacher(model: Path = ROOT / "training" / "accurate" / "model-best", gpu_id: int = -1) -> None:
    """Store the answers of configs/accurate.cfg's model."""
    common.answer(
        common.load(model, gpu_id), common.read_all(), ANSWERS / "ALL.accurate.key.txt.gz"
    )


@app.command()
def rescore() -> None:
    records, semcor = common.read_all(), list(read_corpus(ASSETS / "semcor.zip"))
    gold, instances = gold_of(records), [item for record in records for item in record.instances]
    ours = {p.name.split(".")[1]: read_keys(p) for p in sorted(ANSWERS.glob("ALL.*.key.txt.gz"))}
    theirs = {name: read_keys(ASSETS / f"{file}.ALL.key.txt") for name, file in PUBLISHED.items()}
    first, seen = ours["first-sense"], {key for keys in gold_of(semcor).values() for key in keys}
    rare = {name: keys for name, keys in gold.items() if first[name][0] not in keys}
    groups = {
        "ALL": gold,
        "Without semeval2007": subset(gold, (k for k in gold if not k.startswith("semeval2007"))),
        **{name: subset(gold, (k for k in gold if k.startswith(name))) for name in SETS},
        **{tag: subset(gold, (i.id for i in instances if i.pos == tag)) for tag in POS_TAGS},
        "Not the first sense": rare,
        "Never in SemCor": {name: keys for name, keys in gold.items() if seen.isdisjoint(keys)},
        "Both": {name: keys for name, keys in rare.items() if seen.isdisjoint(keys)},
    }
    table: list[list[Any]] = [["", "Instances", *ours, *theirs]]
    for name, group in groups.items():
        table.append(
            [name, f"{len(group):,}", *(score(group, k).f1 for k in (ours | theirs).values())]
        )
    print_table("F1, given lemmas and parts of speech", table)
    for name, path in OTHER_SETS.items():
        found = score(gold_of(read_corpus(path)), read_keys(ANSWERS / f"{name}.bundled.key.txt.gz"))
        print(f"{name}: F1 {found.f1:.1f} on {found.n_instances:,}")

    rescore_meanings(
        gold, {"first sense": first, "bundled": read_keys(ANSWERS / "meanings.key.txt.gz")}
    )
    sure = score(gold, read_keys(ANSWERS / "sure.key.txt.gz"), credit=any_credit)
    print(f"Raw text at threshold 0.9: precision {sure.precision:.1f}, recall {sure.recall:.1f}")
    scores, right = confidence()
    bins = np.minimum(scores * N_BINS, N_BINS - 1).astype(int)
    error = abs(np.bincount(bins, scores - right)).sum() / len(scores)
    print(f"Expected calibration error on {len(scores):,} ambiguous words: {error:.3f}")
    for threshold in (0.5, 0.7, 0.9):
        kept = scores >= threshold
        print(f"  threshold {threshold}: keeps {kept.mean():.1%}, {right[kept].mean():.1%} right")
    for name, corpus in {"ALL": records, "semcor-held-out": split_semcor(semcor)[1]}.items():
        print(f"Raw text: {name}")
        rescore_raw(corpus, ANSWERS / f"{name}.raw.jsonl.gz")


def rescore_meanings(gold: Keys, systems: dict[str, Keys]) -> None:
    def merged(keys: Keys) -> Keys:
        return {name: tuple(set(map(meaning_key, own))) for name, own in keys.items()}

    for name, keys in systems.items():
        print(f"Meanings, {name}: F1 {score(merged(gold), merged(keys)).f1:.1f}")
    inventory = bundled_inventory()
    entries = (inventory.sense_entries[inventory.sense_ids[keys[0]]] for keys in gold.values())
    choices = [[inventory.keys[sense] for sense in inventory.senses_of(entry)] for entry in entries]
    n_senses, n_meanings = np.mean([(len(c), len(set(map(meaning_key, c)))) for c in choices], 0)
    print(f"An instance has {n_senses:.1f} senses and {n_meanings:.1f} meanings on average")


def confidence() -> tuple[np.ndarray, np.ndarray]:
    """Each ambiguous instance's score, and whether its answer is right."""
    gold, answers = (
        read_keys(ASSETS / "ALL.gold.key.txt"),
        read_keys(ANSWERS / "ALL.bundled.key.txt.gz"),
    )
    rows = [(float(value), answers[k][0] in gold[k]) for k, (value,) in read_keys(SCORES).items()]
    scores, right = np.array(rows).T
    return scores, right


def rescore_raw(records: list[Record], path: Path) -> None:
    answers: Keys = {}
    tally = SenselessTally()
    for record, line in zip(records, read_lines(path), strict=True):
        coverage = Coverage(json.loads(line))
        answers |= instance_keys(record, coverage)
        tally.add(record, coverage)
    gold = gold_of(records)
    print(f"  recall {score(gold, answers, credit=any_credit).recall:.1f} of {len(gold)}")
    for kinds in (["function"], ["auxiliary"], ["name"], ["function", "auxiliary", "name"]):
        if all(tally.total[kind] for kind in kinds):
            tagged, total = (sum(n[kind] for kind in kinds) for n in (tally.tagged, tally.total))
            print(
                f"  given a sense, {' + '.join(kinds)}: {tagged} of {total}, {tagged / total:.1%}"
            )


if __name__ == "__main__":
    app()
