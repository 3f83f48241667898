"""Precision, recall and F1 as the official scorer computes them, and a significance test."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..corpora.keys import Keys

Credit = Callable[[Sequence[str], Sequence[str]], float]


class Scores(NamedTuple):
    """The rates are percentages."""

    n_instances: int
    n_answered: int
    precision: float
    recall: float
    f1: float


def shared_credit(gold: Sequence[str], answers: Sequence[str]) -> float:
    """The official rule: several answers for one instance share its point."""
    return sum(answer in gold for answer in answers) / len(answers)


def any_credit(gold: Sequence[str], answers: Sequence[str]) -> float:
    """The raw-text rule: one right annotation on the instance's characters is enough."""
    return float(any(answer in gold for answer in answers))


def score(gold: Keys, answers: Keys, *, credit: Credit = shared_credit) -> Scores:
    """Answers to instances that gold lacks are ignored."""
    points, n_answered = _points(gold, answers, credit).sum(axis=0).tolist()
    return Scores(
        len(gold),
        int(n_answered),
        100 * points / max(n_answered, 1),
        100 * points / max(len(gold), 1),
        200 * points / max(n_answered + len(gold), 1),
    )


def paired_p_value(gold: Keys, first: Keys, second: Keys, *, n_trials: int = 10_000) -> float:
    """Two-sided randomisation test of the difference in F1, with a fixed seed.

    Each trial swaps the two systems' answers on a random half of the instances.
    """
    a, b = _points(gold, first, shared_credit), _points(gold, second, shared_credit)
    changes, counts = np.unique(b - a, axis=0, return_counts=True)
    swapped = np.random.default_rng(0).binomial(counts, 0.5, (n_trials, len(counts))) @ changes

    def f1(totals: np.ndarray) -> np.ndarray:
        return 2 * totals[..., 0] / (totals[..., 1] + len(gold))

    observed = abs(f1(a.sum(axis=0)) - f1(b.sum(axis=0)))
    trials = abs(f1(a.sum(axis=0) + swapped) - f1(b.sum(axis=0) - swapped))
    return (int((trials >= observed - 1e-12).sum()) + 1) / (n_trials + 1)


def _points(gold: Keys, answers: Keys, credit: Credit) -> np.ndarray:
    """`[n_instances, 2]`: the credit for each instance, and whether it was answered."""
    rows = [
        (credit(keys, answers[name]), 1) if answers.get(name) else (0, 0)
        for name, keys in gold.items()
    ]
    return np.array(rows, dtype=float).reshape(-1, 2)
