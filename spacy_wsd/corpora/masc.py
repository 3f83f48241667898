"""MASC's texts, from the release of Yuan et al. (2016), and our development labels on them."""

import tarfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..errors import WsdError
from ..files.text import read_lines
from ..files.xml import read_elements
from .records import Instance, Record

_BREAKS = {"NO_BREAK": "", "PARAGRAPH_BREAK": "\n\n"}  # any other is a space


def read_masc(archive: Path) -> Iterator[Record]:
    """Instances have that release's lemmas and parts of speech, but not its unreliable keys."""
    with tarfile.open(archive) as files:
        for member in files:
            _, is_masc, name = member.name.rpartition("masc/")
            if is_masc and name.endswith(".xml") and (file := files.extractfile(member)):
                text, instances = "", []
                for _, word in read_elements(file, member.name, "word"):
                    text += _BREAKS.get(word.get("break_level", ""), " ") if text else ""
                    start, text = len(text), text + word.get("text", "")
                    if lemma := word.get("lemma"):
                        place = ((start, len(text)),)
                        instances.append(
                            Instance(f"{name}:{start}", place, (), lemma, word.get("pos"))
                        )
                yield Record(text, instances, id=name.removesuffix(".xml"))


def read_labels(path: Path) -> dict[str, list[Instance]]:
    """By document. A line has a document, a start, an end and keys, with tabs between them."""
    labels = defaultdict(list)
    for line in read_lines(path):
        name, start, end, keys = line.rstrip().split("\t")
        place = ((int(start), int(end)),)
        labels[name].append(Instance.from_keys(f"{name}:{start}", place, tuple(keys.split())))
    return dict(labels)


def read_masc_dev(archive: Path, labels: Path) -> Iterator[Record]:
    found = read_labels(labels)
    for record in read_masc(archive):
        if record.id in found:
            yield replace(record, instances=found.pop(record.id))
    if found:
        raise WsdError(f"{archive} lacks {next(iter(found))}. Get a complete copy.")
