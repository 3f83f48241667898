"""A text that is changed step by step, and remembers where each character came from."""

import re
from collections.abc import Callable

import numpy as np


class EditedText:
    def __init__(self, text: str) -> None:
        self.text = text
        # For each character, the range of the original that it stands for.
        self.starts, self.ends = np.arange(len(text)), np.arange(1, len(text) + 1)
        self.changed: list[tuple[int, int]] = []  # ranges of the original

    def replace(self, pattern: re.Pattern[str], by: Callable[[re.Match[str]], str]) -> None:
        """Change each match. The pattern must match no empty string."""
        texts, starts, ends, done = [], [], [], 0
        for match in pattern.finditer(self.text):
            if (new := by(match)) != match[0]:
                start, end = int(self.starts[match.start()]), int(self.ends[match.end() - 1])
                kept = slice(done, match.start())
                texts += [self.text[kept], new]
                starts += [self.starts[kept], np.full(len(new), start)]
                ends += [self.ends[kept], np.full(len(new), end)]
                self.changed.append((start, end))
                done = match.end()
        if texts:
            self.text = "".join(texts) + self.text[done:]
            self.starts = np.concatenate([*starts, self.starts[done:]])
            self.ends = np.concatenate([*ends, self.ends[done:]])
