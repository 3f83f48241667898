"""Turning treebank tokens back into text as people write it."""

import re

from ..annotations.wanted import Range

_RESPELT = {
    "``": '"',
    "''": '"',
    "`": "'",
    "-LRB-": "(",
    "-RRB-": ")",
    "-LCB-": "{",
    "-RCB-": "}",
    "-LSB-": "[",
    "-RSB-": "]",
}
_OPENS = frozenset(["``", "`", "(", "[", "{", "$", "-LRB-", "-LCB-", "-LSB-"])
_CLOSES = re.compile(r"[.,;:?!%)\]}']|''|-R[RCS]B-|n't|'(s|t|d|m|re|ve|ll)", re.IGNORECASE)
_ELIDING = ("fr", "it", "ca")
_ELIDED = re.compile(r"[^\W\d]['\u2019]$")  # "l'", which leans on the next word


def without_underscores(token: str) -> str:
    """Corpora write a phrase as "New_York"."""
    return token.replace("_", " ") if token.strip("_ ") else token


class TextBuilder:
    """Joins tokens, and says where each one landed."""

    def __init__(self, language: str = "en") -> None:
        self._elides = language.lower().split("-")[0] in _ELIDING
        self._parts: list[str] = []
        self._length = 0
        self._space = ""
        self._starts_sentence = False
        self.sentence_starts: list[int] = []

    @property
    def text(self) -> str:
        return "".join(self._parts)

    def start_sentence(self, separator: str = " ") -> None:
        self._space = separator if self._parts else ""
        self._starts_sentence = True

    def add(self, token: str) -> Range:
        """Append a token, which may be several words with spaces between them."""
        start = None
        for word in token.split():
            if self._starts_sentence:
                self.sentence_starts.append(self._length + len(self._space))
            elif _CLOSES.fullmatch(word):
                self._space = ""
            start = self._length + len(self._space) if start is None else start
            self._parts.append(self._space + _RESPELT.get(word, word))
            self._length += len(self._parts[-1])
            leans = word in _OPENS or (self._elides and _ELIDED.search(word))
            self._space = "" if leans else " "
            self._starts_sentence = False
        return (self._length if start is None else start, self._length)
