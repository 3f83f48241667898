"""`spacy-wsd score`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from ..corpora.keys import Keys, read_keys
from ..errors import WsdError
from ..evaluation import scores
from ..files.messages import say
from ..views.tables import format_table
from .common import JsonOption


def score(
    gold: Annotated[Path, typer.Argument(help="The gold key file.")],
    answers: Annotated[Path, typer.Argument(help="A file of `ID KEY` lines.")],
    other: Annotated[Path | None, typer.Argument(help="Answers to compare with.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Score answer files as the official scorer does, and compare two of them."""
    gold_keys = read_keys(gold)
    systems = [(path, _read_answers(path, gold_keys, gold)) for path in (answers, other) if path]
    results = [(str(path), scores.score(gold_keys, keys)) for path, keys in systems]
    report: dict[str, Any] = {"answers": [{"file": name, **s._asdict()} for name, s in results]}
    if other:
        report["p_value"] = scores.paired_p_value(gold_keys, systems[0][1], systems[1][1])
    if as_json:
        print(json.dumps(report, indent=2))
        return
    rows = [("ANSWERS", "PRECISION", "RECALL", "F1")]
    rows += [(name, f"{s.precision:.1f}", f"{s.recall:.1f}", f"{s.f1:.1f}") for name, s in results]
    print(format_table(rows), end="")
    if other:
        difference = results[0][1].f1 - results[1][1].f1
        print(f"Difference {difference:+.1f}, p = {report['p_value']:.4f} (paired randomisation)")


def _read_answers(path: Path, gold_keys: Keys, gold: Path) -> Keys:
    keys = read_keys(path)
    strangers = keys.keys() - gold_keys.keys()
    if len(strangers) == len(keys):
        raise WsdError(f"No id in {path} is in {gold}. Do they belong to the same test set?")
    if strangers:
        say(f"{path}: {len(strangers):,} ids are not in {gold}, and are ignored.")
    return keys
