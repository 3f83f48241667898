"""The Doc that the model reads: the user's, but for the words that need cleaning or splitting."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise

from spacy.tokens import Doc

from ..annotations.wanted import Range
from ..text.cleaning import IsWord, clean
from ..text.edits import EditedText
from ..text.tokens import plain_doc
from .target import character_ranges

# A token that another component has merged: several words, or a possessive.
_MERGED = re.compile(r"\S\s+\S|\w['\u2019]s$")


class CleanDoc:
    def __init__(self, source: Doc, is_word: IsWord, kept: Sequence[Range] = ()) -> None:
        """The user's tokens stay where nothing was changed, and the ranges `kept` stay apart."""
        self.source = self.doc = source
        tokens = [(token.text, token.idx, bool(token.whitespace_)) for token in source]
        text = "".join([word + " " * has_space for word, _, has_space in tokens])
        edited = clean(text, is_word, is_english=source.lang_ in ("en", ""))
        merged = [(i, i + len(w)) for w, i, _ in tokens if len(w) > 3 and _MERGED.search(w)]
        self._starts = [start for _, start, _ in tokens]
        self._ends = [start + len(word) for word, start, _ in tokens]
        if not edited.changed and not merged:
            return
        rows: list[tuple[str, bool, int, int]] = []
        offsets, done = [*self._starts, len(text)], 0
        cuts = sorted({offset for pair in kept for offset in pair})
        for first, last in [
            *_stretches(tokens, offsets, edited.changed + merged),
            (len(tokens),) * 2,
        ]:
            rows += [(word, space, i, i + len(word)) for word, i, space in tokens[done:first]]
            inner = cuts[bisect_right(cuts, offsets[first]) : bisect_left(cuts, offsets[last])]
            inner = [cut for cut in inner if not _splits_a_word(edited, cut)]
            places = edited.starts.searchsorted([offsets[first], *inner, offsets[last]]).tolist()
            for start, end in pairwise(places):
                for token in plain_doc(edited.text[start:end], source.lang_ or "en"):
                    i = start + token.idx
                    place = int(edited.starts[i]), int(edited.ends[i + len(token) - 1])
                    rows.append((token.text, bool(token.whitespace_), *place))
            done = last
        words, spaces, self._starts, self._ends = (
            map(list, zip(*rows, strict=True)) if rows else [[]] * 4
        )
        self.doc = Doc(source.vocab, words, spaces)

    def source_ranges(self, tokens: Sequence[int]) -> list[Range]:
        """Where some of its tokens are in the text as it was given."""
        if len(tokens) == 1:  # as most are
            return [(self._starts[tokens[0]], self._ends[tokens[0]])]
        ranges = character_ranges(self.doc, tokens)
        if self.doc is self.source:
            return ranges
        starts = {self.doc[i].idx: self._starts[i] for i in tokens}
        ends = {self.doc[i].idx + len(self.doc[i]): self._ends[i] for i in tokens}
        return [(starts[start], ends[end]) for start, end in ranges]

    def own_ranges(self, start: int, end: int) -> list[Range]:
        """The reverse, widened to its tokens. Nothing, for a place that cleaning removed."""
        if self.doc is self.source:
            return [(start, end)]
        span = self.doc[bisect_right(self._ends, start) : bisect_left(self._starts, end)]
        return [(span.start_char, span.end_char)] if span.text.strip() else []


def _splits_a_word(edited: EditedText, offset: int) -> bool:
    i = int(edited.starts.searchsorted(offset))
    return i > 0 and edited.text[i - 1 : i + 1].isalpha()


def _stretches(
    tokens: Sequence[tuple[str, int, bool]], offsets: Sequence[int], ranges: list[Range]
) -> Iterator[tuple[int, int]]:
    """The runs of tokens that hold the ranges, each widened to white space."""

    def is_glued(i: int) -> bool:
        return not (tokens[i - 1][2] or tokens[i - 1][0].isspace())

    first = last = 0
    for start, end in sorted(ranges):
        if end < offsets[last]:
            continue
        i = bisect_right(offsets, start) - 1
        while i > last and is_glued(i):
            i -= 1
        if i > last:
            yield first, last
            first = i
        last = min(bisect_right(offsets, end), len(tokens))
        while last < len(tokens) and is_glued(last):
            last += 1
    yield first, last
