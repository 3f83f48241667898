"""Ridge regression."""

import torch
from torch import Tensor
from torch.nn.functional import pad


def regress(inputs: Tensor, outputs: Tensor, queries: Tensor) -> Tensor:
    """The outputs for `queries`, with an intercept and a penalty of 1."""
    inputs, queries = (pad(rows, (0, 1), value=1.0) for rows in (inputs, queries))
    penalty = torch.eye(inputs.shape[1], device=inputs.device)
    return queries @ torch.linalg.solve(inputs.T @ inputs + penalty, inputs.T @ outputs)
