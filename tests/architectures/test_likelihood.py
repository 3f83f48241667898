"""Fitting to convergence, against the loss that `spacy train` lowers."""

import pytest
import torch
from helpers import RECORDS, parsed_examples, sense_pipe
from spacy.training.initialize import init_nlp

from spacy_wsd.architectures.tree_crf.likelihood import Likelihood
from spacy_wsd.bridge.model import Batch, network_of
from spacy_wsd.pipeline.gold import align_example

L2 = 0.5
NO_VECTORS = torch.empty(0)


@pytest.fixture
def untrained(load_small):
    """Makes a network, and a batch for each record."""

    def make(**settings):
        overrides = {f"components.wsd_tree_crf.model.{k}": v for k, v in settings.items()}
        nlp = init_nlp(load_small("tree_crf", **overrides))
        pipe, batches = sense_pipe(nlp), []
        network = network_of(pipe.model)
        for example in parsed_examples(nlp):
            targets, gold = align_example(pipe.finder, example)
            batch = Batch(pipe.finder, [example.predicted], [targets], [gold])
            batches.append(pipe.model.attrs["blueprint"].featurise(batch, network))
        return network, batches

    return make


@pytest.mark.parametrize(
    "settings", [{}, {"edge_labels": []}, {"structure": "chain", "relations": False}]
)
def test_the_networks_own_loss_is_least_at_the_fitted_weights(untrained, settings):
    network, batches = untrained(**settings)
    likelihood = Likelihood(network, batches)
    found = likelihood.fit(L2, tolerance=1e-7)
    likelihood.store(found.weights)
    total = L2 * sum(table.half_square() for table in network.tables)
    for i, trees in enumerate(batches):
        n_instances = len(RECORDS[i].instances)
        total = total + network.loss(NO_VECTORS, trees)["sense"] * n_instances
        best = trees.forest.best(*network.score(NO_VECTORS, trees))
        assert trees.accepted[best].all()
        assert likelihood.best(found.weights, i).tolist() == best.tolist()
    assert total.item() == pytest.approx(found.value, rel=1e-4)
    total.backward()
    gradients = [table.weight.grad for table in network.tables] + [network.sense_numbers.grad]
    assert torch.cat(gradients).abs().max() < 1e-2


def test_held_out_gold_has_no_effect(untrained):
    weights = []
    for n_batches, held_out in [(3, []), (5, [3, 4])]:
        network, batches = untrained()
        likelihood = Likelihood(network, batches[:n_batches])
        likelihood.store(likelihood.fit(L2, held_out=held_out, tolerance=1e-7).weights)
        weights.append(torch.cat([table.weight.detach() for table in network.tables]))
    assert weights[0].any()
    torch.testing.assert_close(*weights, atol=1e-3, rtol=0)
