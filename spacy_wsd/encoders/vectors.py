"""The `spacy-wsd.WordVectors.v1` encoder: the pipeline's own word vectors, frozen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import is_package, load_model
from spacy.vocab import Vocab
from thinc.api import Model
from thinc.types import Floats2d

from ..bridge.model import Encoder, split_rows
from ..errors import WsdError


def build_word_vectors() -> Encoder:
    """A word's vector, or failing that its lower-case form's. A last column marks having none."""
    return Model("word_vectors", _forward)


def _forward(
    model: Encoder, docs: list[Doc], is_train: bool
) -> tuple[list[Floats2d], Callable[[Any], list[Doc]]]:
    vectors = docs[0].vocab.vectors
    if not vectors.size:
        raise WsdError(
            "This model reads word vectors, and the pipeline has none. Run `python -m spacy "
            "download en_core_web_lg`, and train with `--initialize.vectors en_core_web_lg`."
        )
    keys = np.concatenate([doc.to_array([vectors.attr, "LOWER"]) for doc in docs]).tolist()
    xp = model.ops.xp
    if vectors.mode == "floret":
        found = model.ops.asarray2f(vectors.get_batch([exact for exact, _ in keys]))
        missing = xp.zeros((len(keys), 1), dtype=bool)
    else:
        row_of = vectors.key2row.get
        rows = np.array([row_of(exact, row_of(lower, -1)) for exact, lower in keys], dtype=int)
        missing = xp.asarray(rows < 0)[:, None]
        found = model.ops.asarray2f(vectors.data[rows]) * ~missing
    output = xp.concatenate([found, missing.astype("float32")], axis=1)
    return split_rows(output, list(map(len, docs))), lambda _: docs


def require_vectors(name: str | None) -> Callable[[Language], Language]:
    """For `[initialize.before_init]`: say how to get the vectors, which spaCy's error doesn't."""
    return partial(_require_vectors, name)


def _require_vectors(name: str | None, nlp: Language) -> Language:
    if name is not None:
        _check_installed(name)
    return nlp


def load_vectors(name: str) -> Vocab:
    """The vocabulary of an installed pipeline or a folder, with a table of word vectors."""
    _check_installed(name)
    vocab = load_model(name, config={"nlp.pipeline": [], "nlp.disabled": []}).vocab
    if not vocab.vectors.key2row:
        raise WsdError(f"'{name}' has no table of word vectors. Try a pipeline such as *_md.")
    return vocab


def _check_installed(name: str) -> None:
    if not is_package(name) and not Path(name).exists():
        raise WsdError(
            f"The word vectors '{name}' are neither an installed pipeline nor a folder. "
            f"Run `python -m spacy download {name}`."
        )
