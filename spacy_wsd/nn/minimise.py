"""L-BFGS, run until the objective stops falling."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor

_WINDOW = 5  # iterations, since a single one may gain little by chance


class Minimum(NamedTuple):
    weights: Tensor
    value: float
    n_passes: int


def minimise(
    objective: Callable[[Tensor], tuple[float, Tensor]],
    start: Tensor,
    curvature: Tensor,
    *,
    tolerance: float,
) -> Minimum:
    """Stop once five iterations lower the objective by no more than the share `tolerance`.

    `objective` gives a value and its gradient. `curvature` is a positive estimate of the
    Hessian's diagonal, which bears only on the speed.
    """
    scales = curvature.rsqrt()
    point = start / scales
    optimizer = torch.optim.LBFGS(
        [point], max_iter=1, max_eval=25, history_size=10, line_search_fn="strong_wolfe"
    )
    last = Minimum(torch.empty(0), torch.inf, 0)

    def evaluate() -> float:
        nonlocal last
        # Each step asks again for the point where the one before it ended.
        if not torch.equal(weights := point * scales, last.weights):
            value, gradient = objective(weights)
            point.grad, last = gradient * scales, Minimum(weights, value, last.n_passes + 1)
        return last.value

    values = [evaluate()]
    while len(values) <= _WINDOW or values[-1 - _WINDOW] - values[-1] > tolerance * values[-1]:
        optimizer.step(evaluate)
        values.append(evaluate())
    return last
