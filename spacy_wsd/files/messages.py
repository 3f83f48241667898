"""Messages and progress, on standard error."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")


def say(message: str) -> None:
    (tqdm.write if sys.stderr.isatty() else print)(message, file=sys.stderr)


def progress_bar(items: Iterable[Any] | None, title: str, **options: Any) -> tqdm:
    """Shows once the work has taken a few seconds. A log gets a plain line twice a minute."""
    if sys.stderr.isatty():
        return tqdm(items, title, delay=3, mininterval=1, **options)
    return _LoggedProgress(items, title, delay=30, mininterval=30, maxinterval=60, **options)


def progress(items: Iterable[T], title: str, **options: Any) -> Iterator[T]:
    return iter(progress_bar(items, title, **options))


class _LoggedProgress(tqdm):
    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if msg is None and self.format_dict["elapsed"] >= self.delay:
            state: dict[str, Any] = {**self.format_dict, "ncols": 0}
            print(self.format_meter(**state), file=sys.stderr)

    def clear(self, nolock: bool = False) -> None:
        pass

    def close(self) -> None:
        self.delay = float("inf")
        super().close()
