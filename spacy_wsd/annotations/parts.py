"""Finding a Doc's own senses among those of the texts that it was cut and joined from.

`Span.as_doc` and `Doc.from_docs` copy all user data and only shift it. So each source lies
somewhere over the Doc, and holds where its text and the Doc's agree.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from .plain import PlainAnnotation, TaggedText

Placed = tuple[int, TaggedText]  # after where its first character would be
_SENTENCE_END = re.compile(r"[.!?\u2026][\"'\u201d\u2019)\]]*\s+|\n\s*")
_SURE = 40  # characters that agree


def own_annotations(
    text: str, tokens: Sequence[tuple[int, int]], sources: Sequence[Placed]
) -> Iterator[PlainAnnotation]:
    """`tokens` are the ranges of those that are not white space."""
    starts, ends = [start for start, _ in tokens], [end for _, end in tokens]

    def best(position: int, after: int) -> tuple[int, int]:
        """How far the best source agrees, and its number. The next one mostly is the best."""
        found = position, after
        for step in range(1, len(sources) + 1):
            end = _agreement(text, position, sources[i := (after + step) % len(sources)])
            found = (end, i) if end > found[0] else found
            if end - position >= _SURE or end == len(text):
                break
        return found

    token, number = 0, -1
    while token < len(tokens):
        start = starts[token]
        end, number = best(start, number)
        shift, (source, annotations) = sources[number]
        if end < len(text) and end - shift < len(source):
            # The next part may begin with the same words as this source goes on with.
            last = [match.end() for match in _SENTENCE_END.finditer(text, start, end)][-1:]
            end = last[0] if last and best(last[0], number)[0] > end else end
        following = bisect_right(ends, end)
        if following > token:
            first = bisect_left(annotations, start - shift, key=lambda item: item.ranges[0][0])
            until = bisect_left(annotations, end - shift, key=lambda item: item.ranges[0][0])
            moved = (item.shifted(shift) for item in annotations[first:until])
            yield from (item for item in moved if item.ranges[-1][1] <= ends[following - 1])
        token = max(following, token + 1)


def _agreement(text: str, position: int, source: Placed) -> int:
    """Where the text, from `position` on, first differs from the source."""
    shift, (theirs, _) = source
    size = 64 if position >= shift else 0
    while size:
        part = text[position : position + size]
        if len(part) == size and theirs.startswith(part, position - shift):
            position += size
        else:
            size //= 2
    return position
