"""The `spacy-wsd.PieceEncoder.v1` encoder: a transformer inside the component."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import Any, cast

import torch
from spacy.tokens import Doc
from thinc.api import Model, torch2xp, xp2torch
from thinc.types import Floats2d

from ..bridge.model import Encoder, split_rows
from ..errors import WsdError
from ..nn.weights import Packed
from ..targets.spelling import Case, case_of
from ..targets.windows import windows
from .pieces import PieceTransformer
from .shim import EncoderShim
from .splitter import Splitter, Window

_USUAL_WINDOW, _MAX_WINDOW = 128, 256
# The training corpora have only plain quotation marks.
_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_MARKS = {"``": '"', "''": '"', "`": "'"}


@dataclass
class _Window:
    """Thinc doesn't store an object, so loading can compare the config's value with its own."""

    asked: int | None
    size: int


def build_piece_encoder(
    name: str,
    window: int | None = 96,
    rate_factor: float = 0.1,
    onnx: bool = True,
    frozen_layers: int = 0,
) -> Encoder:
    """A Hugging Face encoder inside the component, which leaves no tensors on Docs.

    name: a hub name or folder, read only when training starts.
    window: neighbouring sentences are read together, up to this many word pieces.
        With null, as many as the stored weights were trained with.
    rate_factor: multiplies the optimizer's learning rate. Word embeddings stay frozen,
        and with 0 so does the rest.
    onnx: on a CPU, compact weights run on ONNX Runtime in 8-bit arithmetic, not on PyTorch.
    frozen_layers: this many lower layers don't learn, and a CPU keeps their output in memory.
    """
    return piece_encoder(partial(_pretrained, name, frozen_layers), name, window, rate_factor, onnx)


def _pretrained(name: str, frozen_layers: int) -> Packed:
    module = PieceTransformer.from_pretrained(name, n_cases=len(Case), frozen_layers=frozen_layers)
    return Packed.of(module, quantise=False)


def piece_encoder(
    start: Callable[[], Packed], name: str, window: int | None, rate_factor: float, onnx: bool
) -> Encoder:
    """`start` gives the first weights."""
    if window is not None and not 1 <= window <= _MAX_WINDOW:
        raise WsdError(f"window must be from 1 to {_MAX_WINDOW} word pieces, but is {window}.")
    return Model(
        "piece_encoder",
        _forward,
        init=partial(_init, start),
        attrs={
            "identity": f"PieceEncoder({name})",
            "window": _Window(window, window or _USUAL_WINDOW),
        },
        shims=[EncoderShim(rate_factor=rate_factor, onnx=onnx)],
    )


def _init(start: Callable[[], Packed], model: Encoder, X: Any = None, Y: Any = None) -> None:
    cast(EncoderShim, model.shims[0]).unpack(start())


def encoder_shim(model: Model[Any, Any]) -> EncoderShim | None:
    """The shim of a model's `PieceEncoder`, if it has one."""
    shims = (shim for node in model.walk() for shim in node.shims)
    return next((shim for shim in shims if isinstance(shim, EncoderShim)), None)


def window_of(model: Model[Any, Any]) -> int | None:
    """That of a model's `PieceEncoder`, if it has one."""
    return next((window.size for window in _windows_of(model)), None)


def restore_window(model: Model[Any, Any], trained: int, source: str) -> None:
    for window in _windows_of(model):
        if window.asked not in (None, trained):
            raise WsdError(
                f"{source} was trained with a window of {trained}, but the config asks for "
                f"{window.asked}. Leave `window` out, or train a model with that one."
            )
        window.size = trained


def _windows_of(model: Model[Any, Any]) -> list[_Window]:
    return [node.attrs["window"] for node in model.walk() if node.name == "piece_encoder"]


def _forward(
    model: Encoder, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[list[Floats2d]], list[Doc]]]:
    shim = cast(EncoderShim, model.shims[0])
    is_train = is_train and shim.rates[""] > 0
    size, lengths = model.attrs["window"].size, list(map(len, docs))
    if shim.fast and not is_train:
        array = shim.fast(read_windows(shim.fast.splitter, docs, size), sum(lengths))
        return split_rows(array, lengths), lambda _: docs
    shim.set_training(is_train)
    with torch.set_grad_enabled(is_train):
        vectors = shim.module(read_windows(shim.module.splitter, docs, size), sum(lengths))

    def backprop(d_vectors: list[Floats2d]) -> list[Doc]:
        if vectors.requires_grad:
            vectors.backward(xp2torch(model.ops.xp.concatenate(d_vectors), device=shim.device))
        return docs

    return split_rows(torch2xp(vectors.detach(), ops=model.ops), lengths), backprop


def read_windows(splitter: Splitter, docs: Sequence[Doc], size: int) -> list[Window]:
    """The Docs' tokens are numbered through, from the first Doc's."""
    offsets = accumulate(map(len, docs), initial=0)
    pairs = zip(docs, offsets, strict=False)
    return [window for doc, offset in pairs for window in _windows(splitter, doc, size, offset)]


def _windows(splitter: Splitter, doc: Doc, size: int, offset: int) -> list[Window]:
    pieces, cases = [], []
    space = " "
    for token in doc:
        text = token.text
        is_space = text.isspace()
        word = space + _MARKS.get(text, text).translate(_QUOTES)
        pieces.append([] if is_space else splitter.split(word))
        cases.append(int(case_of(text)))
        space = " " if is_space else token.whitespace_
    found = [
        Window(
            [piece for i in tokens for piece in pieces[i]],
            [offset + i for i in tokens for _ in pieces[i]],
            [cases[i] for i in tokens for _ in pieces[i]],
        )
        for tokens in windows(doc, list(map(len, pieces)), size=size, limit=_MAX_WINDOW)
    ]
    return [window for window in found if window.pieces]
