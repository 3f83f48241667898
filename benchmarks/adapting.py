"""Glossaries and other English wordnets. `rescore` prints what the other commands store."""

import csv
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import Any

import common
import spacy
import typer
from common import ANSWERS, gold_of, print_table

from spacy_wsd.corpora.keys import Keys, format_keys, read_keys
from spacy_wsd.evaluation.answers import collect_answers
from spacy_wsd.evaluation.scores import score
from spacy_wsd.inventory.bundled import bundled_inventory
from spacy_wsd.inventory.lexicon import read_gloss
from spacy_wsd.training.recipes.definitions import HOLD_OUT_EVERY

FOLDER = ANSWERS / "adapting"
N_TERMS = 10_000

app = typer.Typer(add_completion=False, help=__doc__)


def new_pipeline() -> tuple[Any, Any]:
    nlp = spacy.blank("en")
    return nlp, nlp.add_pipe("wsd_tagger").warm_up()  # type: ignore[attr-defined]


def write_glossary(path: Path, senses: Iterable[int]) -> None:
    """WordNet's own text, in shuffled order. The id of a row is its number."""
    inventory = bundled_inventory()
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["lemma", "pos", "id", "definition", "examples"])
        for i, facts in enumerate(map(inventory.facts, senses)):
            gloss = read_gloss(inventory.lexicon, facts.wn_id)
            writer.writerow([facts.lemma, facts.pos, i, gloss.definition, "|".join(gloss.examples)])


@app.command()
def glossary() -> None:
    """Tag ALL with a glossary of all the senses of its lemmas, and time one of 10,000 senses."""
    records, (nlp, tagger) = common.read_all(), new_pipeline()
    inventory, texts = tagger.inventory, [record.text for record in records[:8]]
    lemmas = {str(item.lemma) for record in records for item in record.instances}
    entries = {entry for lemma in lemmas for entry in tagger.finder.index.entries(lemma)}
    senses = [sense for entry in sorted(entries) for sense in inventory.senses_of(entry)]
    Random(0).shuffle(senses)
    with tempfile.TemporaryDirectory() as folder:
        write_glossary(path := Path(folder, "wordnet.csv"), senses)
        answers = collect_answers(
            nlp, tagger.add_glossary(path, alone=True).finder, records, raw_text=False
        )
        keys = {name: (inventory.keys[senses[int(row)]],) for name, (row,) in answers.model.items()}
        common.write_lines(FOLDER / "ALL.glossary.key.txt.gz", format_keys(keys))
        write_glossary(path, Random(0).sample(range(len(inventory.keys)), N_TERMS))
        (nlp, tagger), start = new_pipeline(), time.process_time()
        tagger.add_glossary(path)
        seconds = time.process_time() - start
    speeds = [common.words_per_cpu_second(pipeline, texts) for pipeline in (nlp, new_pipeline()[0])]
    figures = {"compile_cpu_s": seconds, "speed_ratio": speeds[0] / speeds[1]}
    common.write_json(FOLDER / "glossary.json", {"hardware": common.hardware(), **figures})


@app.command()
def wordnet(lexicon: str) -> None:
    """Tag ALL with another installed English wordnet, whose sense keys are mostly 3.0's."""
    nlp, tagger = new_pipeline()
    tagger.use_lexicon(lexicon)
    common.answer(
        nlp, common.read_all(), FOLDER / f"ALL.wordnet-{lexicon.replace(':', '-')}.key.txt.gz"
    )


@app.command()
def rescore() -> None:
    inventory, gold = bundled_inventory(), gold_of(common.read_all())
    synsets = dict(zip(inventory.keys, inventory.sense_synsets.tolist(), strict=True))

    def is_ambiguous(key: str) -> bool:
        return len(inventory.senses_of(inventory.sense_entries[inventory.sense_ids[key]])) > 1

    choices = {name: keys for name, keys in gold.items() if is_ambiguous(keys[0])}
    groups: dict[str, Keys] = {
        "ALL": gold,
        "Ambiguous": choices,
        "Definition held out": {
            name: keys for name, keys in choices.items() if synsets[keys[0]] % HOLD_OUT_EVERY == 0
        },
    }
    table: list[list[Any]] = [["", *(f"{name} ({len(group):,})" for name, group in groups.items())]]
    for path in [ANSWERS / "ALL.bundled.key.txt.gz", *sorted(FOLDER.glob("ALL.*"))]:
        table.append(
            [
                path.name.removesuffix(".key.txt.gz")[4:],
                *(score(g, read_keys(path)).f1 for g in groups.values()),
            ]
        )
    print_table("F1", table)


if __name__ == "__main__":
    app()
