import torch

from spacy_wsd.nn.weights import dump_weights, load_weights


def test_quantised_weights_are_small_close_and_stable():
    torch.manual_seed(0)
    weights = {"large": torch.randn(400, 256) * torch.rand(400, 1), "bias": torch.randn(256)}
    weights["large"][0] = 0
    data = dump_weights(weights, quantise=True)
    loaded = load_weights(data)
    assert len(data) < len(dump_weights(weights, quantise=False)) / 3.5
    assert torch.equal(loaded["bias"], weights["bias"])
    error = (loaded["large"] - weights["large"]).abs().amax(dim=1)
    assert (error <= weights["large"].abs().amax(dim=1) / 250).all()
    assert torch.equal(load_weights(dump_weights(loaded, quantise=True))["large"], loaded["large"])
