"""Teaching a tagger a few corrected uses, at no cost to the senses that they don't show."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import torch
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import xp2torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from ...architectures.tagger.builder import to_tensors
from ...architectures.tagger.corrections import N_ANCHORS
from ...architectures.tagger.evidence import NO_ROW
from ...architectures.tagger.network import Tagger
from ...architectures.tagger.parts import tagger_parts
from ...corpora.docs import from_reference
from ...corpora.records import Record
from ...inventory import Inventory
from ...pipeline.component import SenseTagger
from ...pipeline.gold import GoldReport, align_gold

_REAL_MARGIN, _GUESSED_MARGIN = 0.05, 0.01
_GUESSED_STEP = 0.5  # how far a context would move along the difference of two synsets' vectors
_SAME_USE = 0.8  # contexts with a lower cosine to a correction's mean get a row of their own


class Seen(NamedTuple):
    """A word with gold, as the tagger sees it."""

    candidates: tuple[int, ...]
    gold: int | None  # a sense, or none
    is_right: bool
    context: Tensor


def configure_corrections() -> Callable[[SenseTagger, Iterable[Example]], None]:
    """`spacy-wsd.Corrections.v1`, for the `prepare` of a component that is `pretrained`."""
    return _prepare


def _prepare(tagger: SenseTagger, examples: Iterable[Example]) -> None:
    learn_corrections(
        tagger,
        (
            seen
            for eg in examples
            for seen in see(tagger, eg.predicted, from_reference(eg.reference))
        ),
    )


@torch.no_grad()
def see(tagger: SenseTagger, doc: Doc, record: Record) -> Iterator[Seen]:
    network = tagger_parts(tagger.warm_up().model, "Learning corrections").network
    clean = tagger.finder.clean(doc)
    if clean.doc is not doc:
        record = record.rearranged(clean.doc.text, clean.own_ranges)
    found = zip(*align_gold(tagger.finder, clean.doc, record, GoldReport()), strict=True)
    if not (rows := [(0, target, gold) for target, gold in found if gold is not None]):
        return
    part = to_tensors(tagger.inventory, rows, network.device)
    logits = network.score(xp2torch(tagger.model.get_ref("tok2vec").predict([clean.doc])[0]), part)
    table = network.final_scores(logits, part)
    has_none, best = table.softmax(dim=1)[:, -1] > 0.5, table[:, :-1].argmax(dim=1)
    for i, (_, target, gold) in enumerate(rows):
        senses = target.candidates.senses
        is_right = not gold.any() if has_none[i] else bool(gold[best[i]])
        yield Seen(
            tuple(senses.tolist()),
            int(senses[gold][0]) if gold.any() else None,
            is_right,
            logits.contexts[i].cpu(),
        )


@torch.no_grad()
def learn_corrections(tagger: SenseTagger, uses: Iterable[Seen]) -> int:
    """Each sense that the tagger missed learns from all its uses. Returns how many those are."""
    network = tagger_parts(tagger.warm_up().model, "Learning corrections").network
    groups: dict[tuple[int, bool], list[Seen]] = defaultdict(list)
    for use in uses:
        groups[(use.candidates[0], True) if use.gold is None else (use.gold, False)].append(use)
    centres = {key: _mean(group) for key, group in groups.items()}
    rows = defaultdict(list)
    missed = {key: group for key, group in groups.items() if not all(use.is_right for use in group)}
    for (sense, is_none), group in missed.items():
        others = sorted(
            {other for use in group for other in use.candidates if is_none or other != sense}
        )
        shown = [
            c
            for key, c in centres.items()
            if key != (sense, is_none) and key[0] in (*others, sense)
        ]
        strays = (
            use.context
            for use in group
            if not use.is_right and use.context @ centres[sense, is_none] < _SAME_USE
        )
        for centre in (centres[sense, is_none], *strays):
            anchors, margins = _anchors(
                network, tagger.inventory, centre, None if is_none else sense, others, shown
            )
            row = {
                "senses": torch.tensor(sense),
                "is_none": torch.tensor(is_none),
                "centres": centre,
                "anchors": anchors,
                "margins": margins,
            }
            for name, value in row.items():
                rows[name].append(value)
    if rows:
        network.add_corrections({name: torch.stack(values) for name, values in rows.items()})
    return len(missed)


def _mean(uses: list[Seen]) -> Tensor:
    return normalize(torch.stack([use.context for use in uses]).mean(dim=0), dim=0)


def _anchors(
    network: Tagger,
    inventory: Inventory,
    centre: Tensor,
    sense: int | None,
    others: list[int],
    shown: list[Tensor],
) -> tuple[Tensor, Tensor]:
    """The user's uses of other senses, those senses' prototypes, and for the rest a guess."""

    def vectors(senses: list[int]) -> Tensor:
        return network.synsets(
            torch.as_tensor(inventory.sense_synsets[senses]).long().to(network.device)
        ).cpu()

    own = 0 if sense is None else vectors([sense])
    anchors = normalize(centre + _GUESSED_STEP * (vectors(others) - own), dim=1)
    margins = torch.full((len(others),), _GUESSED_MARGIN)
    if network.evidence:
        rows = network.evidence.rows[others]
        anchors[(rows != NO_ROW).cpu()] = network.evidence.vectors(rows[rows != NO_ROW]).cpu()
        margins[(rows != NO_ROW).cpu()] = _REAL_MARGIN
    anchors = torch.cat(
        [anchors, *(c.unsqueeze(0) for c in shown), torch.zeros(N_ANCHORS, len(centre))]
    )
    margins = pad(margins, (0, len(anchors) - len(margins)))
    nearest = (anchors @ centre).topk(N_ANCHORS).indices
    return anchors[nearest], margins[nearest]
