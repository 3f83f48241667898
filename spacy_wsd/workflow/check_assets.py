"""Check the assets by what they hold, so that a repacked or re-saved copy passes."""

import hashlib
import lzma
import re
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

DIGESTS = {
    "semcor.zip": "8ff6a76ffc7bd39901a0a0007d3328e0",
    "omw-en-2.0.tar.xz": "641673b9e4369a0b3c8ebbafaf6f5d1a",
    "semeval2007.data.xml": "2f3e6efaecaf13cce0f9c3485f4dcc92",
    "semeval2007.gold.key.txt": "bbc8c35a0b21037e1e638b4be532ff90",
    "ALL.data.xml": "e0456334aae474b1ce34c409a4c49dbf",
    "ALL.gold.key.txt": "71f6cd64c285b29442928f07b7679c2b",
}
# Only some workflows need these, so they are checked if they are there.
OPTIONAL = {
    "eng-coarse-all-words.xml": "0a6080e6ced89d1400ef21e8f8757a5e",
    "dataset21.test.key": "60182208a0c4987c6dec7562d4086082",
}
_UNREADABLE = (EOFError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)


def contents(path: Path) -> Iterator[bytes]:
    """What matters in a file: SemCor's documents, WordNet's sense keys, or all of it."""
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if Path(name).match("br-*.xml")]
            yield from map(archive.read, sorted(names, key=lambda name: Path(name).name))
    elif path.suffix == ".xz":
        with tarfile.open(path) as package:
            for member in package:
                if member.name.endswith(".xml") and (file := package.extractfile(member)):
                    yield from sorted(
                        set(re.findall(rb'identifier="([^"%]+%\d[^"]*)"', file.read()))
                    )
    else:
        yield path.read_bytes().removeprefix(b"\xef\xbb\xbf")


def digest(parts: Iterable[bytes]) -> str:
    """A digest that ignores line ends and indentation."""
    return hashlib.sha256(b" ".join(b" ".join(part.split()) for part in parts)).hexdigest()[:32]


def problem(path: Path, expected: str) -> str | None:
    if not path.is_file():
        return "is missing"
    try:
        return None if digest(contents(path)) == expected else "does not hold the expected data"
    except _UNREADABLE:
        return "is truncated or damaged"


def main(folder: Path) -> None:
    digests = DIGESTS | {
        name: value for name, value in OPTIONAL.items() if (folder / name).exists()
    }
    found = {name: problem(folder / name, expected) for name, expected in digests.items()}
    problems = [f"{folder / name} {text}" for name, text in found.items() if text]
    if problems:
        sys.exit(
            f"error: {'; '.join(problems)}. Delete any bad file and run `spacy project assets`, "
            f"or put your own copy in {folder}."
        )
    print(f"All {len(digests)} assets hold the expected data.")
