"""`PieceTransformer`'s predictions from ONNX Runtime, in 8-bit arithmetic on a CPU."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import load

from ...nn.weights import SCALE
from ..families import family_of
from ..splitter import Splitter, Window
from .graph import encoder_graph

T = TypeVar("T")

# Without VNNI, the fast 8-bit products saturate. MiniLM survives that, and RoBERTa-base doesn't.
_WIDEST_THAT_SURVIVES = 384
_RELATIVE_BIAS = "encoder.relative_attention_bias.weight"


def n_threads() -> int:
    """PyTorch's, which follows `OMP_NUM_THREADS`, but no more than the process has cores."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(torch.get_num_threads(), cores or 1)


def in_threads(function: Callable[[Any], T], items: Sequence[Any]) -> Iterator[T]:
    if (n_workers := min(n_threads(), len(items))) > 1:
        with ThreadPoolExecutor(n_workers) as pool:
            yield from pool.map(function, items)
    else:
        yield from map(function, items)


class OnnxEncoder:
    """Runs each window on its own: nothing is padded, and no rounding depends on other windows.

    Windows, not operators, are spread over threads. So the session has no thread pool, which
    would ignore the process's limits and would not survive a fork.
    """

    def __init__(self, spec: dict[str, Any], weights: bytes, lender: bytes = b"") -> None:
        """`lender` has the word embeddings, if `weights` don't."""
        import onnxruntime

        self.spec, self.weights = spec, weights
        self.splitter = Splitter(spec["tokenizer"])
        lent = load(lender) if lender else {}
        lent = {k: v for k, v in lent.items() if "word_embeddings" in k or k == "cases"}
        arrays = {k.removeprefix("transformer."): v for k, v in (lent | load(weights)).items()}
        config = spec["config"]
        self._cases = arrays["cases"]
        self._words, self._word_scales = _table(arrays, "word")
        first = config["pad_token_id"] + 1 if family_of(config).positions_follow_padding else 0
        self._positions = np.multiply(*_table(arrays, "position"))[first:]
        if "embeddings.token_type_embeddings.weight" in arrays:
            self._positions += np.multiply(*_table(arrays, "token_type"))[0]
        self._bias = None
        if _RELATIVE_BIAS in arrays:
            self._bias = _relative_bias(arrays[_RELATIVE_BIAS], len(self._positions))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would plan and keep memory for every length
        if config["hidden_size"] > _WIDEST_THAT_SURVIVES:
            options.add_session_config_entry("session.x64quantprecision", "1")
        graph = encoder_graph(config, arrays, has_bias=self._bias is not None)
        self._session = onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.spec, self.weights)

    def __call__(self, windows: Sequence[Window], n_tokens: int) -> NDArray[np.float32]:
        """Return `[n_tokens, width]`; tokens without pieces get zeros."""
        vectors = np.zeros((n_tokens, self._cases.shape[1]), dtype=np.float32)
        for _ in in_threads(lambda window: self._encode(window, vectors), windows):
            pass
        return vectors

    def states(self, pieces: list[int], cases: list[int] | None = None) -> NDArray[np.float32]:
        """`[n_pieces, width]`: the last layer's."""
        length = len(pieces)
        embedded = self._words[pieces] * self._word_scales[pieces]
        embedded += self._positions[:length]
        if cases:
            embedded += self._cases[cases]
        inputs = {"embedded": embedded[None]}
        if self._bias is not None:
            inputs["bias"] = np.ascontiguousarray(self._bias[None, :, :length, :length])
        return self._session.run(None, inputs)[0][0]

    def _encode(self, window: Window, vectors: NDArray[np.float32]) -> None:
        before, after = self.splitter.before, self.splitter.after
        cases = [0] * len(before) + window.cases + [0] * len(after)
        states = self.states(before + window.pieces + after, cases)[len(before) :]
        tokens, starts, counts = np.unique(window.tokens, return_index=True, return_counts=True)
        vectors[tokens] = states[starts]
        for i in (counts > 1).nonzero()[0].tolist():
            vectors[tokens[i]] = states[starts[i] : starts[i] + counts[i]].sum(axis=0) / counts[i]


def _table(arrays: dict[str, NDArray[Any]], name: str) -> tuple[NDArray[Any], NDArray[Any]]:
    """An embedding table and each row's scale."""
    key = f"embeddings.{name}_embeddings.weight"
    return arrays[key], arrays.get(key + SCALE, np.ones((len(arrays[key]), 1), dtype=np.float32))


def _relative_bias(table: NDArray[np.float32], length: int) -> NDArray[np.float32]:
    """MPNet's `[n_heads, length, length]`. Distances from 8 to 128 share logarithmic buckets."""
    offsets = np.arange(length) - np.arange(length)[:, None]
    distances = abs(offsets)
    far = 8 + np.floor(2 * np.log2(np.maximum(distances, 8) / 8)).astype(int)
    buckets = np.where(distances < 8, distances, np.minimum(far, 15)) + 16 * (offsets > 0)
    return table[buckets].transpose(2, 0, 1)
