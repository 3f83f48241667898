"""Synsets' vectors: those of the latest component that has the sense, or else the bundled ones."""

from collections.abc import Callable
from functools import cache
from typing import Any
from weakref import WeakMethod

import numpy as np
import srsly
from numpy.typing import NDArray
from safetensors.numpy import load

from ...errors import WsdError
from ..bundled import FOLDER, bundled_inventory

VectorSource = Callable[[str], NDArray[np.float32] | None]
_sources: list[WeakMethod[Any]] = []


def register_vectors(method: VectorSource) -> None:
    """`method` gives a key's vector, or nothing. It is asked for as long as its object lives."""
    _sources[:] = [
        *(source for source in _sources if source() not in (None, method)),
        WeakMethod(method),
    ]


def vector_of(key: str) -> NDArray[np.float32]:
    for source in reversed(_sources):
        if (method := source()) and (vector := method(key)) is not None:
            return vector
    inventory = bundled_inventory()
    if key not in inventory.sense_ids:
        raise WsdError(f"The vector of {key} is in the pipeline that tagged this Doc. Load it.")
    vector = _bundled_table()[inventory.sense_synsets[inventory.sense_ids[key]]].astype(np.float32)
    return vector / np.linalg.norm(vector)


@cache
def _bundled_table() -> NDArray[np.int8]:
    (packed,) = srsly.msgpack_loads((FOLDER / "network").read_bytes())["shims"][0]
    return load(srsly.msgpack_loads(packed)["weights"])["synsets.table.weight"]
