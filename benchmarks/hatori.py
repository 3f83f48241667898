"""Tables 2 and 3 of Hatori et al. (2008). `run` trains; `rescore` prints."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import common
import typer
from common import ANSWERS, CORPUS, ROOT, format_p, gold_of, print_table, subset

from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import Keys, format_keys, read_keys
from spacy_wsd.corpora.records import Record
from spacy_wsd.evaluation.answers import collect_answers
from spacy_wsd.evaluation.scores import paired_p_value, score
from spacy_wsd.inventory.bundled import bundled_inventory

SECTIONS = CORPUS / "brown" / "sections"
OTHER = {"brown1": "brown2", "brown2": "brown1"}
NO_ANSWER = ("-",)


class Model(NamedTuple):
    settings: dict[str, Any]
    against: str = "no-edge"
    published: tuple[str, ...] = ()  # recall on Brown-2, and on Brown-1
    config: str = "tree_crf.cfg"


NO_RELATIONS = {"relations": False}
MODELS = {
    "no-edge": Model({"edge_labels": []}, "first-sense", ("75.37", "77.06")),
    "s1-edge": Model({"edge_labels": ["sense"]}, published=("75.44", "77.10")),
    "s2-edge": Model({"edge_labels": ["synset"]}, published=("75.45", "77.12")),
    "s3-edge": Model({"edge_labels": ["top"]}, published=("75.40", "77.13")),
    "s4-edge": Model({"edge_labels": ["supersense"]}, published=("75.46", "77.15")),
    "all-edge": Model({}, published=("75.78", "77.49")),
    "all-edge-prime": Model(NO_RELATIONS, published=("75.77", "77.45")),
    "linear": Model(NO_RELATIONS | {"structure": "chain"}, published=("75.64", "77.32")),
    "neural-no-edge": Model({"edge_width": 0}, "first-sense", config="neural_tree_crf.cfg"),
    "neural": Model({}, "neural-no-edge", config="neural_tree_crf.cfg"),
}
TABLE_2 = [name for name, model in MODELS.items() if model.published]
# The bundled encoder has seen both sections, so the neural models are tested on ALL alone.
TABLE_3 = ["no-edge", "all-edge", "neural-no-edge", "neural"]
RUNS = [f"{name}.{section}" for name in TABLE_2 for section in OTHER]
RUNS += [f"{name}.both" for name in TABLE_3]

app = typer.Typer(add_completion=False, help=__doc__)


@app.command()
def run(
    names: Annotated[list[str] | None, typer.Argument(help="Such as all-edge.brown1.")] = None,
    results: Path = ROOT / "training" / "hatori" / "results",
    gpu_id: int = -1,
) -> None:
    """Train and tag each model that has no results yet."""
    if unknown := set(names or ()) - set(RUNS):
        raise typer.BadParameter(f"{', '.join(unknown)}: the runs are {', '.join(RUNS)}.")
    for name in names or RUNS:
        if (results / f"{name}.json").exists():
            continue
        kind, section = name.split(".")
        model, folder = MODELS[kind], ROOT / "training" / "hatori" / name
        overrides = {f"components.wsd_tree_crf.model.{k}": v for k, v in model.settings.items()}
        overrides["paths.train"] = SECTIONS / (f"{section}.spacy" if section in OTHER else "")
        # The paper's development documents are among those that trained the bundled model.
        is_neural = kind.startswith("neural")
        overrides["paths.dev"] = CORPUS / ("dev" if is_neural else "brown/dev.spacy")
        figures = common.train(model.config, overrides, folder, gpu_id)
        nlp = common.load(folder / "model-best", gpu_id)
        if section in OTHER:
            records = read_section(OTHER[section])
            keys = collect_answers(nlp, nlp.pipeline[-1][1].finder, records, raw_text=False).model
            # Nine answers in ten are the first sense, so only the others are stored.
            found = {k: (keys.get(k, NO_ANSWER), v) for k, v in first_senses(records).items()}
            changes = {k: ours for k, (ours, first) in found.items() if ours != first}
            common.write_lines(results / f"{name}.changes.key.txt.gz", format_keys(changes))
        else:
            answers = common.answer(nlp, common.read_all(), results / f"ALL.{kind}.key.txt.gz")
            first_sense = format_keys(answers.first_sense)
            common.write_lines(results / "ALL.first-sense.key.txt.gz", first_sense)
        common.write_json(results / f"{name}.json", figures)


def read_section(section: str) -> list[Record]:
    return list(read_corpus(SECTIONS / f"{section}.spacy"))


def first_senses(records: Iterable[Record]) -> Keys:
    """For the instances whose key is in WordNet 3.0, which are the ones that count."""
    inventory = bundled_inventory()
    firsts = inventory.entry_starts[inventory.sense_entries]
    return {
        name: (inventory.keys[firsts[known[0]]],)
        for name, keys in gold_of(records).items()
        if (known := [inventory.sense_ids[key] for key in keys if key in inventory.sense_ids])
    }


def compare(gold: Keys, ours: Keys, theirs: Keys) -> str:
    gain = score(gold, ours).recall - score(gold, theirs).recall
    return f"{gain:+.2f}, {format_p(paired_p_value(gold, ours, theirs))}"


@app.command()
def rescore(results: Annotated[Path, typer.Argument()] = ANSWERS / "hatori") -> None:
    """Print the tables, from stored answers."""
    figures = {
        name: json.loads((results / f"{name}.json").read_text())
        for name in RUNS
        if (results / f"{name}.json").exists()
    }
    for column, (section, test) in enumerate(OTHER.items()):
        records = read_section(test)
        first = first_senses(records)
        gold, systems = subset(gold_of(records), first), {"first-sense": first}
        table = [["", "Recall", "Against", "Gain", "*Published recall*"]]
        baseline = f"{score(gold, first).recall:.2f}"
        table.append(["first-sense", baseline, "", "", ("74.36", "75.91")[column]])
        for name in TABLE_2:
            if f"{name}.{section}" in figures:
                keys = first | read_keys(results / f"{name}.{section}.changes.key.txt.gz")
                systems[name], model = keys, MODELS[name]
                against = model.against if model.against in systems else "first-sense"
                recall = f"{score(gold, keys).recall:.2f}"
                gain = compare(gold, keys, systems[against])
                table.append([name, recall, against, gain, model.published[column]])
        if {"all-edge-prime", "linear"} <= systems.keys():
            gain = compare(gold, systems["all-edge-prime"], systems["linear"])
            table.append(["all-edge-prime", "", "linear", gain, ""])
        print_table(f"Table 2: trained on {section}, tested on {len(gold):,} of {test}", table)

    gold = gold_of(common.read_all())
    senseval3 = subset(gold, (name for name in gold if name.startswith("senseval3")))
    paths = {name: results / f"ALL.{name}.key.txt.gz" for name in ["first-sense", *TABLE_3]}
    systems = {name: read_keys(path) for name, path in paths.items() if path.exists()}
    rows: list[list[Any]] = [["", "Senseval-3", "ALL", "Against", "Gain on ALL"]]
    for name, keys in systems.items():
        rows.append([name, score(senseval3, keys).f1, score(gold, keys).f1, "", ""])
        if name in MODELS and (against := MODELS[name].against) in systems:
            rows[-1][-2:] = against, compare(gold, keys, systems[against])
    print_table("Table 3: trained on both sections", rows)

    columns = ("hardware", "minutes", "peak_gb")
    rows = [[name, *(found.get(key, "") for key in columns)] for name, found in figures.items()]
    print_table("Cost", [["", "Trained on", "CPU minutes", "Peak GB"], *rows])


if __name__ == "__main__":
    app()
