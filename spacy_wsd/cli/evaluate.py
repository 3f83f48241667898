"""`spacy-wsd evaluate`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..corpora.formats import read_corpus
from ..errors import WsdError
from ..evaluation.answers import Answers, collect_answers
from ..evaluation.scores import any_credit, score
from ..files.messages import progress, say
from ..inventory import POS_TAGS
from ..pipeline.loading import load_pipeline
from ..views.tables import format_table
from .common import GpuOption, JsonOption, LanguageOption, ModelOption


def evaluate(
    files: Annotated[
        list[Path], typer.Argument(help="Any corpora that `convert` reads or writes.")
    ],
    model: ModelOption = None,
    language: LanguageOption = None,
    raw_text: Annotated[
        bool, typer.Option("--raw-text", help="Hide the given tokens, lemmas and tags.")
    ] = False,
    gold: Annotated[Path | None, typer.Option(help="The keys of a unified-format file.")] = None,
    as_json: JsonOption = False,
    gpu_id: GpuOption = -1,
) -> None:
    """Report F1 by set and part of speech, beside WordNet's first sense."""
    corpora = {str(path): list(read_corpus(path, gold=gold)) for path in files}
    nlp, tagger = load_pipeline(model, gpu_id, language)
    results = {}
    for name, records in corpora.items():
        answers = collect_answers(nlp, tagger.finder, progress(records, name), raw_text=raw_text)
        if not answers.gold:
            raise WsdError(f"{name} has no gold senses to evaluate against.")
        known = {*tagger.inventory.keys, *tagger.inventory.offsets}
        if n_unknown := sum(not any(k in known for k in keys) for keys in answers.gold.values()):
            say(
                f"{name}: {n_unknown:,} instances have no key in the inventory, and count as wrong."
            )
        results[name] = _summarise(answers)
    if as_json:
        print(json.dumps(results, indent=2))
    else:
        print("\n".join(_format(name, result) for name, result in results.items()), end="")
        if raw_text:
            say("The first-sense baseline is given each lemma and part of speech.")


def _summarise(answers: Answers) -> dict[str, Any]:
    def row(names: list[str]) -> dict[str, float]:
        gold = {name: answers.gold[name] for name in names}
        scores = score(gold, answers.model, credit=any_credit)
        return scores._asdict() | {"first_sense_f1": score(gold, answers.first_sense).f1}

    groups, tally = answers.groups, answers.senseless
    return {
        **row(list(answers.gold)),
        "sets": {name: row(ids) for name, ids in groups.items() if name not in POS_TAGS},
        "pos": {tag: row(groups[tag]) for tag in POS_TAGS if tag in groups},
        "senseless": {
            kind: {"n_words": total, "n_tagged": tally.tagged[kind]}
            for kind, total in sorted(tally.total.items())
        },
    }


def _format(name: str, result: dict[str, Any]) -> str:
    rows: list[tuple[str, ...]] = [(name, "INSTANCES", "PRECISION", "RECALL", "F1", "FIRST SENSE")]
    for label, row in {"all": result, **result["sets"], **result["pos"]}.items():
        rates = (f"{row[rate]:.1f}" for rate in ("precision", "recall", "f1", "first_sense_f1"))
        rows.append((label, str(row["n_instances"]), *rates))
    return format_table(rows) + "".join(
        f"Wrongly given a sense, {kind}: {n['n_tagged']} of {n['n_words']} "
        f"({n['n_tagged'] / n['n_words']:.1%})\n"
        for kind, n in result["senseless"].items()
    )
