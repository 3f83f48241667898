"""Packed and frozen layers, and cheap dropout."""

from itertools import accumulate
from pathlib import Path

import pytest
import torch
from transformers import AutoConfig

from spacy_wsd import WsdError
from spacy_wsd.encoders.families import FAMILIES
from spacy_wsd.encoders.pieces import PieceTransformer
from spacy_wsd.encoders.splitter import Window
from spacy_wsd.nn.dropout import ByteDropout


def tiny(family, tiny_bert, **settings):
    shape = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2}
    shape |= {"intermediate_size": 16, "initializer_range": 0.3, "hidden_dropout_prob": 0.0}
    config = AutoConfig.for_model(family, vocab_size=20, **shape).to_dict()
    config["attention_probs_dropout_prob"] = 0.0
    torch.manual_seed(0)
    tokenizer = (Path(tiny_bert) / "tokenizer.json").read_text()
    return PieceTransformer(config=config, tokenizer=tokenizer, n_cases=2, **settings)


def encode(encoder, *windows):
    """Each window's pieces are tokens of their own, and the last window is a grid by itself."""
    starts = list(accumulate(map(len, windows), initial=0))
    found = [
        Window(pieces, list(range(start, start + len(pieces))), [0] * len(pieces))
        for pieces, start in zip(windows, starts, strict=False)
    ]
    groups = filter(None, [found[:-1], found[-1:]])
    grids = [torch.as_tensor(encoder.splitter.pad(group, starts[-1])) for group in groups]
    return encoder.encode(grids, starts[-1], low_precision=False)


WINDOWS = [5, 6, 7, 8], [5, 9], [5, 6, 7]


@pytest.mark.parametrize("family", [name for name, row in FAMILIES.items() if row.packs])
def test_packed_layers_give_the_models_own_vectors_and_gradients(family, tiny_bert):
    encoder, found = tiny(family, tiny_bert), []
    for is_training in (False, True):
        vectors = encode(encoder.train(is_training), *WINDOWS)
        found.append([vectors, *torch.autograd.grad(vectors[:, 0].sum(), encoder.cases)])
    torch.testing.assert_close(*found, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("family", [name for name, row in FAMILIES.items() if row.packs])
def test_frozen_layers_run_once_and_learn_nothing(family, tiny_bert):
    encoder, calls = tiny(family, tiny_bert, frozen_layers=2), []
    whole = encode(encoder.eval(), *WINDOWS)
    layers = encoder.train().transformer.encoder.layer
    layers[0].output.register_forward_hook(lambda *_: calls.append(1))
    encode(encoder, WINDOWS[1])
    for _ in range(2):
        vectors = encode(encoder, *WINDOWS)
        assert torch.allclose(vectors, whole, atol=0.05)
    assert len(calls) == 2
    vectors.square().sum().backward()
    assert [layer.output.dense.weight.grad is not None for layer in layers] == [False, False, True]


@pytest.mark.parametrize(("family", "n_layers"), [("bert", 3), ("bert", -1), ("mpnet", 1)])
def test_layers_that_cannot_be_frozen(family, n_layers, tiny_bert):
    with pytest.raises(WsdError, match="needs a BERT"):
        tiny(family, tiny_bert, frozen_layers=n_layers)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout, ones = ByteDropout(0.25), torch.ones(20_001, 8)
    dropped = dropout(ones)
    assert (dropped == 0).float().mean(dim=0).tolist() == pytest.approx([0.25] * 8, abs=0.015)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)
    assert dropout.eval()(ones).equal(ones)
