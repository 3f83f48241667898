"""From the places and lemmas that a caller names to targets."""

from typing import Any

from spacy.tokens import Doc

from ..annotations.store import MAX_EXTENT
from ..errors import WsdError
from ..inventory import POS_TAGS
from .english import Inflection
from .finder import TargetFinder
from .target import Target, TokenIndex


def given_targets(finder: TargetFinder, doc: Doc, named: list[dict[str, Any]]) -> list[Target]:
    """Widen the named targets to whole tokens, and leave out those that have no candidates."""
    token_index = TokenIndex(doc)
    taken: set[int] = set()
    targets = []
    for item in named:
        tokens = token_index.overlapping(item["ranges"])
        if not taken.isdisjoint(tokens):
            shared = doc[min(taken.intersection(tokens))]
            raise WsdError(
                f"Two targets share the token '{shared}' at character {shared.idx}. "
                "A token has one sense: drop a target, or split the token."
            )
        taken.update(tokens)
        if len(doc[tokens[0] : tokens[-1] + 1].text) > MAX_EXTENT:
            raise WsdError(f"The target at {item['ranges']} is over {MAX_EXTENT} characters long.")
        if target := name_target(finder, doc, tokens, item["lemma"], item["pos"]):
            targets.append(target)
    return sorted(targets, key=lambda target: target.tokens)


def name_target(
    finder: TargetFinder,
    doc: Doc,
    tokens: tuple[int, ...],
    lemma: str | None,
    pos: str | None,
) -> Target | None:
    """The target whose candidates are those of `lemma`, or failing a lemma those of its text."""
    inventory = finder.inventory
    text = "".join(doc[i].text_with_ws for i in tokens)
    inflections = dict(sorted(finder.index.read(text), reverse=True))
    entries = list(finder.index.entries(lemma) if lemma else inflections)
    entries = [entry for entry in entries if pos in (None, POS_TAGS[inventory.entry_pos[entry]])]
    if lemma:
        # "make up" and "make-up" are separate entries.
        spelling = lemma.lower().replace("_", " ")
        starts = inventory.entry_starts
        entries = [e for e in entries if inventory.lemmas[starts[e]].lower() == spelling] or entries
    if not entries:
        return None
    readings = [(entry, inflections.get(entry, Inflection.UNKNOWN)) for entry in entries]
    return finder.make_target(doc, tokens, readings)._replace(optional=False)
