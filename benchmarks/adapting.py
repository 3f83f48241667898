"""Glossaries, other English wordnets and fine-tuning. `run` stores answers; `rescore` prints."""

import csv
import json
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import common
import spacy
import typer
from common import ANSWERS, CORPUS, gold_of, print_table, subset

from spacy_wsd.corpora.docs import write_docbin
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import Keys, format_keys, read_keys
from spacy_wsd.corpora.passages import cut_passages
from spacy_wsd.corpora.reader import corpus_files
from spacy_wsd.corpora.records import Instance, Record
from spacy_wsd.evaluation.answers import collect_answers
from spacy_wsd.evaluation.scores import score
from spacy_wsd.inventory.bundled import bundled_inventory
from spacy_wsd.inventory.lexicon import read_gloss

FOLDER = ANSWERS / "adapting"
N_TERMS, N_SENTENCES = 10_000, 200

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


def held_out_sentences() -> list[Record]:
    documents = read_corpus(CORPUS / "dev" / "semcor-held-out.spacy")
    return [
        part
        for record in documents
        for part in cut_passages(record, 1, Random(0))
        if part.instances
    ]


def choose_sentences(sentences: list[Record], answers: Keys) -> tuple[set[int], set[str]]:
    """The lemmas that the model most often gets wrong, and every other sentence that has them."""
    places, misses = defaultdict(list), Counter[str]()
    known = bundled_inventory().sense_ids
    for i, record in enumerate(sentences):
        for item in (item for item in record.instances if item.keys[0] in known):
            places[str(item.lemma)].append(i)
            misses[str(item.lemma)] += answers.get(item.id, ("",))[0] not in item.keys
    chosen: set[int] = set()
    lemmas = set()
    for lemma, n_misses in misses.most_common():
        if len(chosen) < N_SENTENCES and 3 * n_misses >= len(places[lemma]):
            chosen.update(sorted(set(places[lemma]))[::2][: N_SENTENCES - len(chosen)])
            lemmas.add(lemma)
    return chosen, lemmas


@app.command()
def finetune() -> None:
    """Correct some words in 200 sentences of held-out SemCor, as a user would, and train."""
    sentences, (nlp, tagger) = held_out_sentences(), new_pipeline()
    before = collect_answers(nlp, tagger.finder, sentences, raw_text=False)
    chosen, lemmas = choose_sentences(sentences, before.model)

    def corrected(record: Record) -> Record:
        """The tagger's own output, with those lemmas put right."""
        right = [item for item in record.instances if item.lemma in lemmas]
        taken = {i for item in right for start, end in item.ranges for i in range(start, end)}
        kept = [
            Instance.from_keys(f"t{i}", sense.ranges, (sense.key,))
            for i, sense in enumerate(nlp(record.text)._.senses)
            if all(taken.isdisjoint(range(*pair)) for pair in sense.ranges)
        ]
        return Record(record.text, right + kept)

    others = (record for i, record in enumerate(sentences) if i not in chosen)
    new = [replace(r, instances=[i for i in r.instances if i.lemma in lemmas]) for r in others]
    new = [record for record in new if record.instances]
    with tempfile.TemporaryDirectory() as folder:
        write_docbin(
            spacy.blank("en"),
            [corrected(sentences[i]) for i in sorted(chosen)],
            path := Path(folder, "a.spacy"),
        )
        overrides = {"paths.train": path, "paths.dev": path}
        figures = common.train("finetune.cfg", overrides, Path(folder, "run"), -1)
        tuned = common.load(Path(folder, "run", "model-best"))
    common.write_lines(
        FOLDER / "new.before.key.txt.gz",
        format_keys(subset(before.model, gold_of(new).keys() & before.model.keys())),
    )
    common.answer(tuned, new, FOLDER / "new.after.key.txt.gz")
    common.answer(tuned, common.read_all(), FOLDER / "ALL.finetuned.key.txt.gz")
    taught = (item for i in chosen for item in sentences[i].instances if item.lemma in lemmas)
    fixes = Counter(i.keys[0] for i in taught if before.model.get(i.id, ("",))[0] not in i.keys)
    senses = sorted(key for key, n_fixes in fixes.items() if n_fixes >= 2)
    common.write_json(FOLDER / "finetune.json", figures | {"senses": " ".join(senses)})


@app.command()
def rescore() -> None:
    inventory, gold = bundled_inventory(), gold_of(common.read_all())
    records = (record for file in corpus_files(CORPUS / "extended") for record in read_corpus(file))
    trained = {key for record in records for item in record.instances for key in item.keys}
    synsets = dict(zip(inventory.keys, inventory.sense_synsets.tolist(), strict=True))
    seen = {synsets.get(key) for key in trained}

    def is_ambiguous(key: str) -> bool:
        return len(inventory.senses_of(inventory.sense_entries[inventory.sense_ids[key]])) > 1

    choices = {name: keys for name, keys in gold.items() if is_ambiguous(keys[0])}
    groups: dict[str, Keys] = {
        "ALL": gold,
        "Ambiguous": choices,
        "Synset never gold in training": {
            name: keys for name, keys in choices.items() if seen.isdisjoint(map(synsets.get, keys))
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

    figures = json.loads((FOLDER / "finetune.json").read_text())
    before, after = (read_keys(FOLDER / f"new.{name}.key.txt.gz") for name in ("before", "after"))
    words = subset(gold_of(held_out_sentences()), after)
    taught = {name: keys for name, keys in words.items() if keys[0] in figures["senses"].split()}
    table = [["", "Instances", "Before", "After"]]
    for name, group in {"Those words": words, "Senses corrected twice or more": taught}.items():
        table.append([name, len(group), score(group, before).f1, score(group, after).f1])
    print_table(f"New sentences, after {figures['minutes']:.1f} CPU minutes of fine-tuning", table)


if __name__ == "__main__":
    app()
