"""The one training loop. A recipe gives it batches, a step and a schedule."""

import gc
import random
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, Protocol, TypeVar

import torch
from thinc.api import Adam, Optimizer, fix_random_seed

from ..bridge.optimizers import warmup_linear
from ..files.messages import progress

Batch = TypeVar("Batch")


class Learner(Protocol):
    def finish_update(self, optimizer: Optimizer, /) -> None: ...


class Checkpoints(Protocol):
    def resume(self, optimizer: Optimizer) -> int:
        """Restore the last checkpoint, and return its step, or 0."""

    def is_due(self, step: int) -> bool: ...

    def save(self, step: int, losses: Mapping[str, float]) -> bool:
        """`losses` are sums since the last checkpoint. Returns whether to go on."""


def fit(
    title: str,
    batches: Iterable[Batch],
    learn: Callable[[Batch], Mapping[str, float]],
    *,
    learners: Sequence[Learner],
    optimizer: Optimizer,
    checkpoints: Checkpoints,
    n_steps: int | None,
    seed: int = 0,
) -> None:
    """`learn` adds a batch's gradients, and returns its losses.

    A rerun must give the same batches: the finished ones are skipped.
    """
    step = saved = n_done = checkpoints.resume(optimizer)
    losses: Counter[str] = Counter()
    try:
        for step, batch in enumerate(progress(islice(batches, n_steps), title, total=n_steps), 1):
            if step > n_done:
                _seed_dropout(seed + step - 1)
                losses.update(learn(batch))
                for learner in learners:
                    learner.finish_update(optimizer)
                if step == n_done + 1:
                    gc.freeze()  # scanning the corpus, now in memory, costs a tenth of the time
                if checkpoints.is_due(step):
                    if not checkpoints.save(saved := step, losses):
                        return
                    losses.clear()
            optimizer.step_schedules()
        if step > saved:
            checkpoints.save(step, losses)
    finally:
        gc.unfreeze()


def adam(rate: float, n_steps: int, *, warm_up: float = 0.04) -> Optimizer:
    """The recipes' optimizer. The rate rises for the share `warm_up` of the steps, then falls."""
    rates: Any = warmup_linear(rate, int(warm_up * n_steps) + 1, n_steps + 1)
    next(rates)  # the first is 0
    return Adam(rates, beta2=0.98, L2=0.01, grad_clip=1.0, use_averages=False)


def backward(losses: Mapping[str, torch.Tensor]) -> dict[str, float]:
    torch.stack(list(losses.values())).sum().backward()
    return {name: loss.item() for name, loss in losses.items()}


def _seed_dropout(seed: int) -> None:
    """Make a step's dropout the same in a resumed run, without disturbing the batch order."""
    state = random.getstate()
    fix_random_seed(seed)
    random.setstate(state)
