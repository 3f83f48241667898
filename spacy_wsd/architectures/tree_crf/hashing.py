"""64-bit hashes of arrays. StoredModule weights depend on these values, which must never change."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]


def mix(*parts: Any) -> Hashes:
    """Hash integers, or arrays that broadcast together, with SplitMix64's finaliser."""
    state = np.zeros(1, dtype=np.uint64)
    for part in parts:
        state = (state ^ np.asarray(part).astype(np.uint64)) + np.uint64(0x9E3779B97F4A7C15)
        state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        state ^= state >> np.uint64(31)
    return state


def to_tensor(values: Any, device: torch.device) -> torch.Tensor:
    """Hashes or numbers as int64, which is all that PyTorch indexes and XORs with."""
    return torch.as_tensor(np.asarray(values).astype(np.int64), device=device)
