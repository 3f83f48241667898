"""The tables of `hatori.py`, from stored answers."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import common
from common import format_p, gold_of, print_table, subset
from hatori_corpora import first_senses, read_answers, read_gold
from hatori_models import MODELS, OTHER, PENALTIES, RUNS, SEEDS, TABLE_2, TABLE_3, TUNED, Run

from spacy_wsd.corpora.keys import Keys, read_keys
from spacy_wsd.evaluation.scores import paired_p_value, score

Rows = Iterator[list[Any]]

_PUBLISHED_FIRST_SENSE = ("74.36", "75.91")
_CONTRASTS = [("all-edge", "no-edge"), ("all-edge-prime", "linear"), ("all-edge", "linear")]


def print_tables(results: Path) -> None:
    for section, test in OTHER.items():
        runs = [run for run in RUNS.values() if run.section == section]
        systems = {run: keys for run in runs if (keys := read_answers(results, str(run), test))}
        title = f"trained on {section}, tested on {len(read_gold(test)):,} of {test}"
        print_table(f"Cross-validation in {section}", list(_penalties(results, section)))
        print_table(f"Table 2: {title}", list(_table_2(systems, section)))
        print_table(f"Seeds and parsers: {title}", list(_repeats(systems, section)))
        print_table(f"Other training: {title}", list(_other_training(systems, section)))
    print_table("Table 3: trained on both sections", list(_table_3(results)))
    print_table("Cost", list(_costs(results)))


def _recall(gold: Keys, keys: Keys | None) -> str:
    return f"{score(gold, keys).recall:.2f}" if keys else ""


def _compare(gold: Keys, ours: Keys | None, theirs: Keys | None) -> str:
    if not (ours and theirs):
        return ""
    gain = score(gold, ours).recall - score(gold, theirs).recall
    return f"{gain:+.2f}, {format_p(paired_p_value(gold, ours, theirs))}"


def _penalties(results: Path, section: str) -> Rows:
    yield ["l2", *map(str, PENALTIES)]
    for kind in TUNED:
        names = [f"{Run(kind, section, 'cv')}-{l2}" for l2 in PENALTIES]
        answers = [read_answers(results, name, section) for name in names]
        yield [kind, *(_recall(read_gold(section), keys) for keys in answers)]


def _table_2(systems: Mapping[Run, Keys], section: str) -> Rows:
    gold, column = read_gold(OTHER[section]), list(OTHER).index(section)
    found = {run.kind: keys for run, keys in systems.items() if not run.variant}
    found["first-sense"] = first = first_senses(OTHER[section])
    yield ["", "Recall", "Against", "Gain", "*Published recall*"]
    yield ["first-sense", _recall(gold, first), "", "", _PUBLISHED_FIRST_SENSE[column]]
    for kind in TABLE_2:
        model, keys = MODELS[kind], found.get(kind)
        gain = _compare(gold, keys, found.get(model.against))
        yield [kind, _recall(gold, keys), model.against, gain, model.published[column]]


def _repeats(systems: Mapping[Run, Keys], section: str) -> Rows:
    gold = read_gold(OTHER[section])
    found = {k: [systems.get(Run(k, section, v)) for v in (*SEEDS, "lg")] for k in TUNED}
    means = {kind: _mean_recall(gold, row[: len(SEEDS)]) for kind, row in found.items()}
    yield ["", *(f"Seed {i}" for i in range(len(SEEDS))), "en_core_web_lg", "Mean of the seeds"]
    for kind, row in found.items():
        average = f"{means[kind]:.2f}" if means[kind] else ""
        yield [kind, *(_recall(gold, keys) for keys in row), average]
    for ours, theirs in _CONTRASTS:
        gains = [_compare(gold, *pair) for pair in zip(found[ours], found[theirs], strict=True)]
        average = f"{means[ours] - means[theirs]:+.2f}" if means[ours] and means[theirs] else ""
        yield [f"{ours} - {theirs}", *gains, average]


def _mean_recall(gold: Keys, answers: Sequence[Keys | None]) -> float:
    """0 if a run is missing."""
    return mean(score(gold, keys).recall for keys in answers if keys) if all(answers) else 0.0


def _other_training(systems: Mapping[Run, Keys], section: str) -> Rows:
    gold = read_gold(OTHER[section])
    yield ["", "Recall", "Against", "Gain"]
    for run, keys in systems.items():
        if run.kind not in TABLE_2 or run.variant in ("tight", "lg"):
            against = Run(run.kind if run.variant else run.model.against, section)
            yield [run, _recall(gold, keys), against, _compare(gold, keys, systems.get(against))]


def _table_3(results: Path) -> Rows:
    gold = gold_of(common.read_all())
    senseval3 = subset(gold, (name for name in gold if name.startswith("senseval3")))
    paths = {name: results / f"ALL.{name}.key.txt.gz" for name in ["first-sense", *TABLE_3]}
    systems = {name: read_keys(path) for name, path in paths.items() if path.exists()}
    yield ["", "Senseval-3", "ALL", "Against", "Gain on ALL"]
    for name, keys in systems.items():
        against = MODELS[name].against if name in MODELS else ""
        gain = _compare(gold, keys, systems.get(against))
        yield [name, score(senseval3, keys).f1, score(gold, keys).f1, against, gain]


def _costs(results: Path) -> Rows:
    columns = ("hardware", "l2", "passes", "objective", "minutes", "peak_gb")
    yield ["", "Trained on", "l2", "Passes", "Objective", "CPU minutes", "Peak GB"]
    for name in RUNS:
        if (path := results / f"{name}.json").exists():
            figures = json.loads(path.read_text())
            yield [name, *(figures.get(key, "") for key in columns)]
