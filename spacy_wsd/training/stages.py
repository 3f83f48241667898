"""Training one module of a pipeline, as a stage of a longer job."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from thinc.api import Optimizer

from ..bridge.shim import ModuleShim
from ..files.staging import staged
from ..nn.base import StoredModule
from .loop import Batch, adam, backward, fit

SECONDS_BETWEEN_SAVES = 120
# spaCy calls a component's `prepare` with no word of the run's folder.
_folder: ContextVar[Path | None] = ContextVar("folder", default=None)


@contextmanager
def resumable_stages(parent: Path, digest: str) -> Iterator[Path]:
    """Stages inside the block keep checkpoints until it succeeds. `digest` names their inputs."""
    folder = parent / f".stages-{digest}"
    token = _folder.set(folder)
    try:
        yield folder
    finally:
        _folder.reset(token)
    shutil.rmtree(folder, ignore_errors=True)


def run_stage(
    title: str,
    module: StoredModule,
    batches: Sequence[Batch],
    loss: Callable[[Batch], Mapping[str, torch.Tensor]],
    *,
    rate: float,
    rates: Mapping[str, float] | None = None,
) -> None:
    """`rates` maps prefixes of parameters' names to factors of `rate`."""
    shim = ModuleShim(type(module), rates or {})
    shim.hold(module)
    shim.set_training(True)
    folder = _folder.get()
    fit(
        title,
        batches,
        lambda batch: backward(loss(batch)),
        learners=[shim],
        optimizer=adam(rate, len(batches)),
        checkpoints=_ModuleCheckpoints(shim, folder and folder / f"{title}.safetensors"),
        n_steps=len(batches),
    )
    shim.set_training(False)


class _ModuleCheckpoints:
    """One file, with all that training can change, and the optimizer's state."""

    def __init__(self, shim: ModuleShim, path: Path | None) -> None:
        self._shim, self._path, self._saved_at = shim, path, time.monotonic()
        frozen = {k for k, v in shim.module.named_parameters() if not v.requires_grad}
        self._weights = {k: v for k, v in shim.module.state_dict().items() if k not in frozen}

    def resume(self, optimizer: Optimizer) -> int:
        if self._path is None or not self._path.exists():
            return 0
        tensors = load_file(self._path)
        for name, weight in self._weights.items():
            weight.copy_(tensors.pop(name))
        step = int(tensors.pop("step"))
        self._shim.restore_optimizer(optimizer, tensors)
        return step

    def is_due(self, step: int) -> bool:
        return time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES

    def save(self, step: int, losses: Mapping[str, float]) -> bool:
        if self._path is not None:
            state = self._shim.optimizer_state() | {"step": torch.tensor(step)}
            with staged(self._path) as partial:
                save_file({k: v.contiguous() for k, v in (self._weights | state).items()}, partial)
        self._saved_at = time.monotonic()
        return True


@contextmanager
def held_still(module: torch.nn.Module) -> Iterator[None]:
    learning = [weight for weight in module.parameters() if weight.requires_grad]
    for weight in learning:
        weight.requires_grad_(False)
    yield
    for weight in learning:
        weight.requires_grad_(True)
