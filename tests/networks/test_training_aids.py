"""Frozen layers and cheap dropout."""

import pytest
import torch
from transformers import AutoConfig

from spacy_wsd import WsdError
from spacy_wsd.networks.dropout import ByteDropout
from spacy_wsd.networks.frozen import FrozenLayers
from spacy_wsd.networks.pretrained import build_transformer


def tiny(family):
    shape = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, vocab_size=20, initializer_range=0.3, **shape)
    return build_transformer(config.to_dict() | {"intermediate_size": 16}).eval()


@pytest.mark.parametrize("family", ["bert", "roberta", "mpnet"])
def test_cached_layers_give_what_the_whole_model_gives(family):
    transformer = tiny(family)
    frozen = FrozenLayers(transformer, 2)
    pieces = torch.tensor([[5, 6, 7, 8], [5, 9, 0, 0], [5, 6, 7, 0]])
    mask = (pieces > 0).long()
    embedded = transformer.get_input_embeddings()(pieces)
    whole = transformer(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
    rows_run = []
    layers = transformer.encoder.layer
    layers[0].register_forward_pre_hook(lambda _, inputs: rows_run.append(len(inputs[0])))
    frozen.last_states(pieces[1:2, :2], mask[1:2, :2])
    for _ in range(2):
        states = frozen.last_states(pieces, mask)
        assert torch.allclose(states[mask > 0], whole[mask > 0], atol=0.05)
    assert rows_run == [1, 2]
    states.square().sum().backward()
    assert [layer.output.dense.weight.grad is not None for layer in layers] == [False, False, True]


def test_some_layer_must_learn():
    with pytest.raises(WsdError, match="set rate_factor to 0"):
        FrozenLayers(tiny("bert"), 3)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout, ones = ByteDropout(0.25), torch.ones(20_001, 8)
    dropped = dropout(ones)
    assert (dropped == 0).float().mean(dim=0).tolist() == pytest.approx([0.25] * 8, abs=0.015)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)
    assert dropout.eval()(ones).equal(ones)
