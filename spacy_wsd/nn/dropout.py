"""Dropout that is cheap on a CPU, where PyTorch's takes a quarter of a small encoder's step."""

import torch
from torch import Tensor, nn


class ByteDropout(nn.Dropout):
    """Each random number decides eight values, so `p` is rounded to 256ths."""

    def forward(self, input: Tensor) -> Tensor:
        n_dropped = round(256 * self.p)
        if not (self.training and input.is_cpu and 0 < n_dropped < 256):
            return super().forward(input)
        numbers = torch.empty(input.numel() // 8 + 1, dtype=torch.int64).random_(-(2**63), None)
        kept = numbers.view(torch.uint8)[: input.numel()].view(input.shape) >= n_dropped
        return input * kept.view(torch.uint8).to(input.dtype).mul_(256 / (256 - n_dropped))


def use_byte_dropout(module: nn.Module) -> None:
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if type(child) is nn.Dropout:
                setattr(parent, name, ByteDropout(child.p))


def set_dropout(module: nn.Module, rate: float) -> None:
    for part in module.modules():
        if isinstance(part, nn.Dropout):
            part.p = rate
