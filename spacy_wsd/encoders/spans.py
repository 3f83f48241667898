"""A span getter for spacy-transformers' encoder."""

from collections.abc import Callable, Iterable
from functools import partial

from spacy.tokens import Doc, Span

from ..targets.windows import windows


def configure_sentence_windows(max_bytes: int = 500) -> Callable[[Iterable[Doc]], list[list[Span]]]:
    """Spans for a `transformer` component that it never has to truncate.

    Spans counted in tokens can overflow the model, whose last words then get zero vectors.
    No tokenizer makes more pieces than bytes, so keep `max_bytes` under the model's length.
    """
    return partial(_sentence_windows, max_bytes)


def _sentence_windows(max_bytes: int, docs: Iterable[Doc]) -> list[list[Span]]:
    spans = []
    for doc in docs:
        costs = [len(token.text_with_ws.encode()) for token in doc]
        found = windows(doc, costs, size=max_bytes, limit=max_bytes)
        spans.append([doc[tokens.start : tokens.stop] for tokens in found])
    return spans
