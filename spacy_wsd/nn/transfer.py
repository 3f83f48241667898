"""Sending a batch's numbers to the device."""

import numpy as np
import torch
from torch import Tensor


def to_ids(values: object, device: torch.device) -> Tensor:
    """As int64. The copy to a GPU doesn't wait for the work that is queued there."""
    ids = torch.from_numpy(np.asarray(values, dtype=np.int64))
    return ids.to(device, non_blocking=device.type == "cuda")
