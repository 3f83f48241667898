"""Making a tagger's scores honest, by temperature scaling (Guo et al. 2017)."""

from collections.abc import Iterable

import numpy as np
import torch
from spacy.language import Language
from torch.nn.utils.rnn import pad_sequence

from ..architectures.tagger.parts import is_tagger
from ..bridge.model import Batch, network_of
from ..corpora.docs import with_given_targets
from ..corpora.records import Record
from ..errors import WsdError
from ..nn.base import IMPOSSIBLE, log_loss
from ..pipeline.component import SenseTagger

_TEMPERATURES = np.arange(0.5, 4, 0.01).round(2).tolist()


def calibrate(nlp: Language, tagger: SenseTagger, corpora: Iterable[Iterable[Record]]) -> float:
    """Set the temperature that gives held-out gold the most likelihood. Corpora weigh alike."""
    network = network_of(tagger.warm_up().model)
    if not is_tagger(tagger.model):
        raise WsdError("Only a spacy-wsd.Tagger.v1 model can be calibrated.")
    network.spec["temperature"] = 1.0
    tables = [_score_instances(nlp, tagger, records) for records in corpora]
    network.spec["temperature"] = min(
        _TEMPERATURES,
        key=lambda t: sum(float(log_loss(scores / t, gold).mean()) for scores, gold in tables),
    )
    return network.spec["temperature"]


def _score_instances(
    nlp: Language, tagger: SenseTagger, records: Iterable[Record]
) -> tuple[torch.Tensor, torch.Tensor]:
    """For each ambiguous instance, its candidates' log probabilities, and which are right."""
    scores, gold, keys = [], [], tagger.inventory.keys
    for record in records:
        doc = with_given_targets(nlp, record)
        if not (targets := tagger.find_targets(doc)):
            continue
        right = {item.ranges[0][0]: item.keys for item in record.instances}
        probabilities = tagger.model.predict(Batch(tagger.finder, [doc], [targets])).probabilities
        rows = probabilities.split([len(target.candidates.senses) for target in targets])
        for target, row in zip(targets, rows, strict=True):
            wanted = right.get(doc[target.tokens[0]].idx, ())
            accepted = [keys[sense] in wanted for sense in target.candidates.senses]
            if any(accepted) and not all(accepted):
                scores.append(row.clamp_min(1e-30).log())
                gold.append(torch.tensor(accepted))
    if not scores:
        raise WsdError("Calibration needs gold senses of ambiguous words, and a corpus has none.")
    return pad_sequence(scores, True, IMPOSSIBLE), pad_sequence(gold, True)
