"""Where sentences end. The bundled weights were trained with this rule."""

from spacy.tokens import Doc

from .tokens import plain_doc

_ENDS = frozenset([".", "!", "?", "...", "\u2026"])

_CLOSERS = frozenset(['"', "'", "''", ")", "]", "\u201d", "\u2019"])


def sentence_starts(doc: Doc) -> list[int]:
    """Guess sentences from punctuation and blank lines.

    Other components' boundaries are ignored, so senses don't depend on the pipeline.
    """
    starts = [0] if len(doc) else []
    ended = glued = False
    for token in doc:
        text = token.text
        if text in _ENDS or text.count("\n") > 1:
            ended = True
        elif ended and not (token.is_space or (glued and text in _CLOSERS)):
            starts.append(token.i)
            ended = False
        glued = not (token.whitespace_ or token.is_space)
    return starts


def sentence_offsets(text: str) -> list[int]:
    """The same starts in a string, as character offsets."""
    doc = plain_doc(text)
    return [doc[i].idx for i in sentence_starts(doc)]
