"""`spacy-wsd.HeadTraining.v1`."""

import pytest
import torch
from helpers import RECORDS, examples, gold_keys, keys, sense_pipe
from spacy.training.initialize import init_nlp

from spacy_wsd import WsdError
from spacy_wsd.bridge.model import network_of
from spacy_wsd.training.recipes.head import configure_head_training


def test_the_head_learns_while_the_synsets_wait(load_small):
    config = load_small("multilingual")
    del config["initialize"]["components"]["wsd_tagger"]["prepare"]
    nlp = init_nlp(config)
    table = network_of(sense_pipe(nlp).model).synsets.table.weight
    before = table.clone()

    def is_learned():
        return all(gold_keys(r) == keys(nlp(r.text)) for r in RECORDS[:4])

    assert not is_learned()
    configure_head_training(passes=100, rate=0.02)(sense_pipe(nlp), examples(nlp, RECORDS[:4]))
    assert is_learned()
    assert torch.equal(table, before)
    assert table.requires_grad


def test_another_architecture_is_refused(load_small):
    nlp = init_nlp(load_small("demo"))
    with pytest.raises(WsdError, match=r"needs a spacy-wsd\.Tagger\.v1 over"):
        configure_head_training()(sense_pipe(nlp), examples(nlp, RECORDS[:4]))
