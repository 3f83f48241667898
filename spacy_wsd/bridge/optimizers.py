"""The PyTorch optimizers behind a config's `[training.optimizer]`, and Adadelta for it."""

import sys
from collections.abc import Iterator, Mapping
from math import prod
from typing import Any

import torch
from thinc import schedules
from thinc.api import Config, Optimizer
from thinc.backends import get_array_ops
from torch import nn

from ..errors import WsdError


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


def make_adadelta(
    learn_rate: float = 1.0, rho: float = 0.95, eps: float = 1e-6, grad_clip: float = 0.0
) -> Optimizer:
    return Adadelta(learn_rate, beta2=rho, eps=eps, grad_clip=grad_clip, L2=0.0, use_averages=False)


def warmup_linear(
    initial_rate: float, warmup_steps: int, total_steps: int | str
) -> Iterator[float]:
    """Thinc's schedule, for `total_steps = ${training.max_steps}`.

    `nlp.create_optimizer()` leaves that variable unfilled, and a run of epochs has 0 there.
    Neither has a length to decay over, so the rate stays once it has warmed up.
    """
    length = total_steps if isinstance(total_steps, int) and total_steps else sys.maxsize
    return iter(schedules.warmup_linear(initial_rate, warmup_steps, length))


def torch_optimizers(
    module: nn.Module, settings: Optimizer, rates: Mapping[str, float]
) -> list[torch.optim.Optimizer]:
    """Adadelta, or else AdamW and, for sparse embeddings, SparseAdam.

    Under Adam, a parameter's rate is multiplied by that of each prefix of its name in `rates`.
    Checkpoints depend on the order of the groups.
    """
    factors: dict[Any, float] = {
        parameter: prod(
            rate for prefix, rate in rates.items() if prefix and name.startswith(prefix)
        )
        for name, parameter in module.named_parameters()
        if parameter.requires_grad
    }
    if isinstance(settings, Adadelta):
        adadelta = torch.optim.Adadelta(
            [{"params": list(factors), "rate_factor": 1.0}], rho=settings.b2, eps=settings.eps
        )
        adadelta.register_step_pre_hook(_make_gradients_dense)
        return [adadelta]
    tables = [m.weight for m in module.modules() if isinstance(m, nn.Embedding) and m.sparse]
    sparse = [{"params": [w], "rate_factor": factors.pop(w)} for w in tables if w in factors]
    groups: list[dict[str, Any]] = [
        {
            "params": [p for p in factors if (factors[p], p.dim() > 1) == (factor, decays)],
            "weight_decay": settings.L2 * decays,
            "rate_factor": factor,
        }
        for factor in dict.fromkeys([1.0, *factors.values()])
        for decays in (True, False)
    ]
    options: dict[str, Any] = {"betas": (settings.b1, settings.b2), "eps": settings.eps}
    adam = torch.optim.AdamW(groups, fused=True, **options)
    return [adam, torch.optim.SparseAdam(sparse, **options)] if sparse else [adam]


def _make_gradients_dense(optimizer: torch.optim.Optimizer, *_: Any) -> None:
    for parameter in optimizer.param_groups[0]["params"]:
        if parameter.grad is not None:
            parameter.grad = parameter.grad.to_dense()


def check_schedule(config: Config) -> None:
    training = config.interpolate().get("training", {})
    schedule, n_steps = training.get("optimizer", {}).get("learn_rate"), training.get("max_steps")
    length = schedule.get("total_steps") if isinstance(schedule, dict) else None
    if length and n_steps and length < n_steps and "warmup" in schedule["@schedules"].lower():
        raise WsdError(
            f"The learning rate would be 0 from step {length} to {n_steps}. In its block, set "
            '@schedules = "spacy-wsd.WarmupLinear.v1" and total_steps = ${training.max_steps}.'
        )
