"""ONNX Runtime's encoder against PyTorch's."""

import os
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch
from helpers import keys

from spacy_wsd.encoders.families import FAMILIES
from spacy_wsd.encoders.onnx.runner import OnnxEncoder, n_threads
from spacy_wsd.encoders.pieces import PieceTransformer
from spacy_wsd.encoders.pretrained import describe
from spacy_wsd.encoders.splitter import Window
from spacy_wsd.nn.weights import Packed

TEXT = (
    "The committee raised the interest rate after the plant closed, and the bank called the loan "
    "in. She played the bass in a small band, and kept a mouse in a glass case by the window."
)


@pytest.mark.parametrize(("width", "tolerance"), [(32, 1e-5), (256, 0.03)], ids=["float", "int8"])
@pytest.mark.parametrize("family", FAMILIES)
def test_each_family(family, width, tolerance, tiny_bert):
    from transformers import AutoConfig, AutoModel

    torch.manual_seed(0)
    shape = {"hidden_size": width, "intermediate_size": width, "num_attention_heads": 4}
    config = AutoConfig.for_model(family, vocab_size=300, num_hidden_layers=2, **shape)
    tokenizer = Path(tiny_bert, "tokenizer.json").read_text()
    module = PieceTransformer(
        config=describe(AutoModel.from_config(config)), tokenizer=tokenizer, n_cases=3
    )
    for name, parameter in module.named_parameters():
        if "bias" in name or name == "cases":
            parameter.data.normal_(std=2 if "relative" in name else 0.1)
    packed = Packed.of(module, quantise=True)
    pieces = torch.randint(5, 300, (200,)).tolist()
    windows = [
        Window(pieces, [i // 2 for i in range(200)], [i % 3 for i in range(200)]),
        Window(pieces[:3], [101, 102, 102], [1, 0, 0]),
    ]
    expected = packed.build(PieceTransformer).eval()(windows, 103).detach().numpy()
    found = OnnxEncoder(packed.spec, packed.weights)(windows, 103)
    assert np.linalg.norm(found - expected) < tolerance * np.linalg.norm(expected)


def test_the_bundled_model_on_both_paths(bundled):
    slow = spacy.blank("en")
    tagger = slow.add_pipe("wsd_tagger", config={"model": {"tok2vec": {"onnx": False}}})
    assert (bundled.get_pipe("wsd_tagger").runtime, tagger.runtime) == ("ONNX Runtime", "PyTorch")
    ours, theirs = bundled(TEXT), slow(TEXT)
    assert len(set(keys(ours)) ^ set(keys(theirs))) <= 2
    gaps = [abs(a.score - b.score) for a, b in zip(ours._.senses, theirs._.senses, strict=True)]
    assert np.mean(gaps) < 0.02


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_threads_follow_the_limits(monkeypatch):
    cores = os.sched_getaffinity(0)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 1)
    assert n_threads() == 1
    monkeypatch.setattr(torch, "get_num_threads", lambda: 64)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert n_threads() == 1
    finally:
        os.sched_setaffinity(0, cores)
