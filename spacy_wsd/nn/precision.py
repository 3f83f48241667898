"""Training in bfloat16, on hardware where that is faster."""

import torch


def has_bfloat16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def mixed_precision(device: torch.device, *, enabled: bool) -> torch.autocast:
    """Inside it, matrix products are rounded to bfloat16. Weights and their updates are not."""
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled and has_bfloat16(device))
