"""Fitting the six numbers that weigh a tagger's evidence, on the development sets."""

from collections.abc import Iterable
from typing import Any

import torch
from spacy.language import Language
from thinc.api import xp2torch
from torch import Tensor

from ...architectures.tagger.builder import to_tensors
from ...architectures.tagger.network import gold_table
from ...architectures.tagger.parts import tagger_parts
from ...architectures.tagger.tensors import TargetTensors
from ...corpora.records import Record
from ...nn.base import log_loss
from ...pipeline.component import SenseTagger
from ...pipeline.gold import GoldReport, align_gold
from ..stages import held_still

_MOST_LOST = 0.003  # of words with a right sense, to rivals
_RIVAL_BIASES = [step / 4 for step in range(8, -41, -1)]


def fit_mix(
    nlp: Language, tagger: SenseTagger, corpora: Iterable[Iterable[Record]]
) -> dict[str, float]:
    """For the most likelihood of gold among all that a word can be. Corpora weigh alike."""
    network = tagger_parts(tagger.model, "Mixing").network
    assert network.evidence is not None
    mix: dict[str, Any] = network.evidence.mix
    encoded = [_encode(nlp, tagger, records) for records in corpora]

    def tables() -> list[tuple[Tensor, Tensor]]:
        scores = [network.score(vectors, part).table for vectors, part in encoded]
        return [
            (table, gold_table(table, part))
            for table, (_, part) in zip(scores, encoded, strict=True)
        ]

    mix["rival"] = -99.0
    weights = {
        name: torch.tensor(value, requires_grad=True)
        for name, value in mix.items()
        if name != "rival"
    }
    mix.update(weights)
    optimizer = torch.optim.LBFGS(
        list(weights.values()), max_iter=60, line_search_fn="strong_wolfe"
    )

    def closure() -> Tensor:
        optimizer.zero_grad()
        losses = [
            log_loss(t[:, :-1] / network.spec["temperature"], g[:, :-1]).mean() for t, g in tables()
        ]
        (loss := torch.stack(losses).mean()).backward()
        return loss

    with held_still(network):
        optimizer.step(closure)
    mix.update({name: round(weight.item(), 3) for name, weight in weights.items()})

    @torch.no_grad()
    def share_without_sense() -> float:
        return float(
            torch.stack(
                [(t.softmax(dim=1)[:, -1] > 0.5).float().mean() for t, _ in tables()]
            ).mean()
        )

    allowed = share_without_sense() + _MOST_LOST
    for mix["rival"] in _RIVAL_BIASES:
        if share_without_sense() <= allowed:
            break
    return mix


def _encode(
    nlp: Language, tagger: SenseTagger, records: Iterable[Record]
) -> tuple[Tensor, TargetTensors]:
    """The token vectors, and the targets that have gold."""
    vectors, rows, offset = [], [], 0
    for record in records:
        doc = nlp.make_doc(record.text)
        found = zip(*align_gold(tagger.finder, doc, record, GoldReport()), strict=True)
        rows += [
            (offset, target, gold) for target, gold in found if gold is not None and gold.any()
        ]
        vectors.append(xp2torch(tagger.model.get_ref("tok2vec").predict([doc])[0]))
        offset += len(doc)
    return torch.cat(vectors), to_tensors(tagger.inventory, rows, vectors[0].device)
