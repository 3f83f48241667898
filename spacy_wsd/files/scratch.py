"""A table for a corpus's ids and keys, of which there may be millions."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager


class Scratch:
    """Strings by name."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._run = database.execute
        self._run("CREATE TABLE rows (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID")

    def __len__(self) -> int:
        return int(self._run("SELECT count(*) FROM rows").fetchone()[0])

    def __iter__(self) -> Iterator[str]:
        return (name for (name,) in self._run("SELECT name FROM rows"))

    def add(self, name: str, value: str = "") -> bool:
        """Return whether the name was new. If not, nothing changes."""
        return self._run("INSERT OR IGNORE INTO rows VALUES (?, ?)", (name, value)).rowcount == 1

    def pop(self, name: str) -> str:
        """Remove a name's value and return it, or "" if it has none."""
        found = self._run("SELECT value FROM rows WHERE name = ?", (name,)).fetchone()
        self._run("DELETE FROM rows WHERE name = ?", (name,))
        return found[0] if found else ""


@contextmanager
def scratch() -> Iterator[Scratch]:
    """SQLite keeps about 2 MB in memory and the rest in a temporary file, which it deletes."""
    # A generator that holds the table may be resumed, or collected, by another thread.
    with closing(sqlite3.connect("", check_same_thread=False)) as database:
        yield Scratch(database)
