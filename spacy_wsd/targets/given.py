"""From the places and lemmas that a caller names to targets."""

from typing import Any

from spacy.tokens import Doc

from ..annotations.store import MAX_EXTENT
from ..annotations.wanted import get_targets
from ..errors import WsdError
from ..inventory import POS_TAGS
from .clean_doc import CleanDoc
from .english import Inflection
from .finder import TargetFinder
from .target import Target, TokenIndex


def read_doc(finder: TargetFinder, doc: Doc) -> tuple[CleanDoc, list[Target]]:
    """The Doc as a model reads it, with the targets that it names, or else all that it has."""
    named = get_targets(doc)
    clean = finder.clean(doc, [pair for item in named or () for pair in item["ranges"]])
    if named is None:
        return clean, finder(clean.doc)
    moved = [
        item | {"ranges": [new for old in item["ranges"] for new in clean.own_ranges(*old)]}
        for item in named
    ]
    return clean, given_targets(finder, clean.doc, [item for item in moved if item["ranges"]])


def on_source_tokens(clean: CleanDoc, targets: list[Target]) -> list[Target]:
    """For a model that reads what other components made of the user's own tokens."""
    if clean.doc is clean.source:
        return targets
    index = TokenIndex(clean.source)
    return [t._replace(tokens=index.overlapping(clean.source_ranges(t.tokens))) for t in targets]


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
