import torch

from spacy_wsd.nn.hashed import Features, HashedWeights


def test_gradients_add_up_and_start_afresh():
    table = HashedWeights(3)
    table.weight.data = torch.arange(8.0)
    keys = torch.tensor([[1, 2], [2, 5]])
    features = Features(keys, torch.ones(2, 2, dtype=torch.bool), torch.tensor([0, 1]))
    for _ in range(2):
        table.zero_grad()
        scores = table([features], 2, torch.tensor([True, False]))
        assert scores.tolist() == [3, 2]  # gold never showed feature 5
        (scores @ torch.tensor([10.0, 100.0]) + 2 * table.half_square()).backward()
        assert table.weight.grad.tolist() == [0, 12, 114, 6, 8, 10, 12, 14]
