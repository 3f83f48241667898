"""The shim that runs a compact encoder on ONNX Runtime, and builds PyTorch's only on demand."""

from typing import Any

from thinc.api import Optimizer

from ..bridge.shim import ModuleShim
from ..nn.base import StoredModule
from ..nn.weights import Packed
from .families import family_of
from .onnx.runner import OnnxEncoder
from .pieces import PieceTransformer


class EncoderShim(ModuleShim):
    """`fast` is set while the weights are the stored 8-bit ones, and are on a CPU."""

    def __init__(self, *, rate_factor: float, onnx: bool) -> None:
        super().__init__(PieceTransformer, {"": rate_factor})
        self._onnx = onnx
        self.fast: OnnxEncoder | None = None

    @property
    def module(self) -> Any:
        if self._model is None and (fast := self.fast):
            super().unpack(Packed(fast.spec, fast.weights, quantised=True))
            self.fast = fast
        return self._model

    @module.setter
    def module(self, module: StoredModule) -> None:
        self.hold(module)
        self.fast = None

    def compact(self) -> None:
        if not self.fast:
            super().compact()

    def finish_update(self, optimizer: Optimizer) -> None:
        super().finish_update(optimizer)
        if not self._quantised:
            self.fast = None

    def to_device(self, device_type: str, device_id: int) -> None:
        if device_type != "cpu" or not self.fast:
            super().to_device(device_type, device_id)
            self.fast = None

    def pack(self) -> Packed:
        if self.fast:
            return Packed(self.fast.spec, self.fast.weights, quantised=True)
        return super().pack()

    def unpack(self, packed: Packed) -> None:
        on_cpu = self.home.type == "cpu"
        if self._onnx and on_cpu and packed.quantised and family_of(packed.spec["config"]).onnx:
            self.fast = OnnxEncoder(packed.spec, packed.weights)
            self._model, self._optimizers, self._quantised = None, [], True
        else:
            super().unpack(packed)
