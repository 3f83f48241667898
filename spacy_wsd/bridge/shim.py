"""The one place where Thinc holds, updates and stores a PyTorch module."""

import os
from collections.abc import Mapping
from functools import cache
from typing import Any

import torch
from thinc.api import Model, Optimizer, PyTorchShim, get_torch_default_device
from torch import Tensor, nn

from ..nn.base import StoredModule
from ..nn.weights import Packed
from .optimizers import torch_optimizers


class ModuleShim(PyTorchShim):
    """Holds a module that is built late, by `initialize` or `from_bytes`.

    PyTorch's optimizers update it, since Thinc's has no sparse gradients and clips tensor by
    tensor. They take Thinc's settings. `rates` maps prefixes of parameters' names, the empty one
    included, to factors of the learning rate.
    """

    def __init__(self, module_type: type[StoredModule], rates: Mapping[str, float]) -> None:
        super().__init__(None)
        self._module_type = module_type
        self.rates = rates
        # Thinc's current device belongs to a thread, and any thread may load the weights.
        self.home = get_torch_default_device()
        self._optimizers: list[torch.optim.Optimizer] = []
        self._quantised = False

    @property
    def module(self) -> Any:
        return self._model

    @module.setter
    def module(self, module: StoredModule) -> None:
        self.hold(module)

    def hold(self, module: StoredModule) -> None:
        _keep_forks_alive()
        self._model = module.to(self.home).eval()
        self._optimizers = []
        self._quantised = False

    @property
    def is_compact(self) -> bool:
        return self._quantised

    def set_training(self, is_train: bool) -> None:
        if self.module.training != is_train:
            self.module.train(is_train)

    def compact(self) -> None:
        """Drop what only training needs, and round the weights to the 8 bits they are saved at."""
        self.unpack(Packed.of(self.module.compact(), quantise=True))

    def finish_update(self, optimizer: Optimizer) -> None:
        parameters = [p for p in self._parameters() if p.grad is not None]
        if not parameters:
            return
        self.set_training(True)  # an annotating component has predicted since its update
        if optimizer.grad_clip:
            dense = [p for p in parameters if p.grad is not None and not p.grad.is_sparse]
            nn.utils.clip_grad_norm_(dense, optimizer.grad_clip)
        for torch_optimizer in self._get_optimizers(optimizer):
            for group in torch_optimizer.param_groups:
                group["lr"] = optimizer.learn_rate * self.rates.get("", 1.0) * group["rate_factor"]
            torch_optimizer.step()
            torch_optimizer.zero_grad()
        self._quantised = False

    def optimizer_state(self) -> dict[str, Tensor]:
        return {
            f"{i}.{parameter}.{name}": torch.as_tensor(value)
            for i, optimizer in enumerate(self._optimizers)
            for parameter, state in optimizer.state_dict()["state"].items()
            for name, value in state.items()
        }

    def restore_optimizer(self, optimizer: Optimizer, tensors: Mapping[str, Tensor]) -> None:
        for i, torch_optimizer in enumerate(self._get_optimizers(optimizer)):
            saved = torch_optimizer.state_dict()
            for key, tensor in tensors.items():
                owner, parameter, name = key.split(".")
                if int(owner) == i:
                    counts = name == "step" and isinstance(torch_optimizer, torch.optim.SparseAdam)
                    value = int(tensor) if counts else tensor
                    saved["state"].setdefault(int(parameter), {})[name] = value
            torch_optimizer.load_state_dict(saved)

    def to_device(self, device_type: str, device_id: int) -> None:
        self.home = torch.device("cuda", device_id) if device_type == "gpu" else torch.device("cpu")
        if self.module is not None:
            super().to_device(device_type, device_id)

    def pack(self) -> Packed:
        return Packed.of(self.module, quantise=self._quantised)

    def unpack(self, packed: Packed) -> None:
        self.module = packed.build(self._module_type)
        self._quantised = packed.quantised

    def to_bytes(self) -> bytes:
        return self.pack().to_bytes()

    def from_bytes(self, bytes_data: bytes) -> "ModuleShim":
        self.unpack(Packed.from_bytes(bytes_data))
        return self

    def _parameters(self) -> list[nn.Parameter]:
        if self._model is None:
            return []
        return [parameter for parameter in self._model.parameters() if parameter.requires_grad]

    def _get_optimizers(self, settings: Optimizer) -> list[torch.optim.Optimizer]:
        if not self._optimizers:
            self._optimizers = torch_optimizers(self.module, settings, self.rates)
        return self._optimizers


def module_shims(model: Model[Any, Any]) -> list[ModuleShim]:
    return [shim for node in model.walk() for shim in node.shims if isinstance(shim, ModuleShim)]


@cache
def _keep_forks_alive() -> None:
    """A forked worker hangs on OpenMP threads that only its parent has, so give it one."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
