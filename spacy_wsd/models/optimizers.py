"""The PyTorch optimizers behind a config's `[training.optimizer]`, and Adadelta for it."""

from typing import Any

import torch
from spacy.util import registry
from thinc.api import Optimizer
from thinc.backends import get_array_ops
from torch import nn


class Adadelta(Optimizer):
    """Zeiler (2012), with its decay in `b2`. This class itself updates only Thinc's weights."""

    def __call__(
        self, key: tuple[int, str], weights: Any, gradient: Any, *, lr_scale: float = 1.0
    ) -> tuple[Any, Any]:
        ops = get_array_ops(weights)
        if self.grad_clip:
            gradient = ops.clip_gradient(gradient, self.grad_clip)
        squares = self.b2 * self.mom2.get(key, 0.0) + (1 - self.b2) * gradient**2
        moves = self.mom1.get(key, 0.0)
        change = gradient * ((moves + self.eps) / (squares + self.eps)) ** 0.5
        self.mom1[key], self.mom2[key] = self.b2 * moves + (1 - self.b2) * change**2, squares
        weights -= lr_scale * self.learn_rate * change
        gradient *= 0
        return weights, gradient


@registry.optimizers("spacy-wsd.Adadelta.v1")
def make_adadelta(
    learn_rate: float = 1.0, rho: float = 0.95, eps: float = 1e-6, grad_clip: float = 0.0
) -> Optimizer:
    return Adadelta(learn_rate, beta2=rho, eps=eps, grad_clip=grad_clip, L2=0.0, use_averages=False)


def torch_optimizers(
    module: nn.Module, settings: Optimizer, sparse_rate_factor: float
) -> list[torch.optim.Optimizer]:
    """Adadelta, or else AdamW and, for sparse embeddings, SparseAdam.

    Under AdamW, a part of the module with a `rate_factor` learns that many times as fast.
    """
    parameters = [parameter for parameter in module.parameters() if parameter.requires_grad]
    if isinstance(settings, Adadelta):
        adadelta = torch.optim.Adadelta(
            [{"params": parameters, "rate_factor": 1.0}], rho=settings.b2, eps=settings.eps
        )
        adadelta.register_step_pre_hook(_make_gradients_dense)
        return [adadelta]
    sparse = [m.weight for m in module.modules() if isinstance(m, nn.Embedding) and m.sparse]
    sparse = [weight for weight in sparse if weight.requires_grad]
    dense = [p for p in parameters if not any(p is other for other in sparse)]
    slow: list[Any] = [m for m in module.modules() if hasattr(m, "rate_factor")]
    factors: dict[Any, Any] = dict.fromkeys(parameters, 1.0)
    for part in slow:
        factors |= {p: factors[p] * part.rate_factor for p in part.parameters() if p in factors}
    groups: list[dict[str, Any]] = [
        {
            "params": [p for p in dense if (factors[p], p.dim() > 1) == (factor, decays)],
            "weight_decay": settings.L2 * decays,
            "rate_factor": factor,
        }
        for factor in dict.fromkeys([1.0, *factors.values()])
        for decays in (True, False)
    ]
    betas = (settings.b1, settings.b2)
    adam = torch.optim.AdamW(groups, betas=betas, eps=settings.eps, fused=True)
    if not sparse:
        return [adam]
    groups = [
        {"params": [weight], "rate_factor": factors[weight] * sparse_rate_factor}
        for weight in sparse
    ]
    return [adam, torch.optim.SparseAdam(groups, betas=betas, eps=settings.eps)]


def _make_gradients_dense(optimizer: torch.optim.Optimizer, *_: Any) -> None:
    for parameter in optimizer.param_groups[0]["params"]:
        if parameter.grad is not None:
            parameter.grad = parameter.grad.to_dense()
