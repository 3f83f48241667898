"""Exact inference, against listing every assignment."""

from itertools import product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from spacy_wsd.nn.base import IMPOSSIBLE
from spacy_wsd.nn.forest import Forest

CPU = torch.device("cpu")


@st.composite
def forests(draw):
    sizes = draw(st.lists(st.integers(1, 4), min_size=1, max_size=6))
    order = draw(st.permutations(range(len(sizes))))
    parents = [-1] * len(sizes)
    for i, node in enumerate(order):
        parents[node] = draw(st.sampled_from([-1, *order[:i]]))
    gold = [draw(st.sets(st.integers(0, size - 1))) or range(size) for size in sizes]
    allowed = torch.tensor(
        [i in some for n, some in zip(sizes, gold, strict=True) for i in range(n)]
    )
    forest = Forest(parents, sizes, CPU)
    random = torch.Generator().manual_seed(draw(st.integers(0, 1000)))
    vertices, pairs = (
        (3 * torch.randn(n, generator=random, dtype=torch.float64)).requires_grad_()
        for n in (sum(sizes), len(forest.pair_children))
    )
    return forest, parents, vertices, pairs, allowed


def enumerate_scores(forest, parents, vertices, pairs):
    """Every assignment as a row of candidates, and its score."""
    options = [(forest.nodes == node).nonzero()[:, 0].tolist() for node in range(len(parents))]
    rows = torch.tensor(list(product(*options)))
    table = torch.full((len(vertices),) * 2, torch.nan, dtype=torch.float64)
    table = table.index_put((forest.pair_parents, forest.pair_children), pairs)
    edges = [table[rows[:, above], rows[:, i]] for i, above in enumerate(parents) if above >= 0]
    return rows, vertices[rows].sum(dim=1) + sum(edges) + 0 * pairs.sum()


@given(forests())
def test_partition_marginals_and_best(case):
    forest, parents, vertices, pairs, _ = case
    rows, scores = enumerate_scores(forest, parents, vertices, pairs)
    total, singles, joint = forest.marginals(vertices, pairs)
    chosen = torch.nn.functional.one_hot(rows, len(vertices)).sum(dim=1).double()
    both = chosen[:, forest.pair_parents] * chosen[:, forest.pair_children]
    torch.testing.assert_close(total, scores.logsumexp(0))
    torch.testing.assert_close(singles, scores.softmax(0) @ chosen)
    torch.testing.assert_close(joint, scores.softmax(0) @ both)
    assert forest.best(vertices, pairs).tolist() == rows[scores.argmax()].tolist()


@given(forests())
def test_the_likelihood_of_partial_gold_and_its_gradients(case):
    forest, parents, vertices, pairs, allowed = case
    rows, scores = enumerate_scores(forest, parents, vertices, pairs)
    expected = scores[allowed[rows].all(dim=1)].logsumexp(0) - scores.logsumexp(0)
    clamped = forest.log_partition(vertices.masked_fill(~allowed, IMPOSSIBLE), pairs)
    found = clamped - forest.log_partition(vertices, pairs)
    torch.testing.assert_close(found, expected)
    torch.testing.assert_close(
        *(torch.autograd.grad(x, (vertices, pairs)) for x in (found, expected))
    )


def test_a_chain_of_2000_words_overflows_nothing():
    forest = Forest(list(range(-1, 1999)), [3] * 2000, CPU)
    total, singles, _ = forest.marginals(torch.full((6000,), 500.0), torch.zeros(9 * 1999))
    assert total == pytest.approx(2000 * (500 + torch.tensor(3.0).log().item()))
    assert singles.tolist() == pytest.approx([1 / 3] * 6000)
