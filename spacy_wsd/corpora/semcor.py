"""SemCor 3.0 in its own SGML or the XML that NLTK distributes: a zip file or one document."""

import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element

from ..annotations.wanted import Range
from ..errors import WsdError
from ..files.xml import read_elements
from ..targets.english import PARTICLES
from .detokenize import TextBuilder
from .records import Instance, Kind, Record, Senseless
from .sgml import read_contexts
from .tags import FROM_PENN

_PATTERN = "br-*.xml"
_AUXILIARY = re.compile(
    r"be|am|is|are|was|were|been|being|have|has|had|having|do|does|did|'s|'re|'m|'ve|'d|'ll"
    r"|can|could|may|might|must|shall|should|will|would",
    re.IGNORECASE,
)
ADJECTIVE_MARKER = re.compile(r"\((a|p|ip)\)")
_MAX_PARTICLE_DISTANCE = 8
_HOLD_OUT_EVERY = 16


def is_semcor_name(path: Path) -> bool:
    return path.is_file() and path.name.startswith("br-") and path.suffix in ("", ".xml")


def read_semcor(path: Path) -> Iterator[Record]:
    """Yield one record per document. Its id is like `brown1/br-a01` in a whole corpus."""
    if path.suffix.lower() != ".zip":
        yield from _read_contexts(read_contexts(path), path.as_posix())
        return
    try:
        with zipfile.ZipFile(path) as archive:
            for name in sorted(archive.namelist()):
                if PurePosixPath(name).match(_PATTERN):
                    with archive.open(name) as entry:
                        place = f"{path.as_posix()}/{name}"
                        found = read_elements(entry, place, "context")
                        yield from _read_contexts((context for _, context in found), place)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise WsdError(f"{path} is truncated or is not a zip file. Get a complete copy.") from error


def split_semcor(records: Iterable[Record]) -> tuple[list[Record], list[Record]]:
    """Return the documents that the bundled model trains on, and those held out from it."""
    records = list(records)
    # brownv tags only verbs, so it makes a poor test. Ids sort by genre, which spreads the rest.
    fully_tagged = [record.id for record in records if not record.id.startswith("brownv")]
    held_out = set(fully_tagged[_HOLD_OUT_EVERY // 2 :: _HOLD_OUT_EVERY])
    return [r for r in records if r.id not in held_out], [r for r in records if r.id in held_out]


def _read_contexts(contexts: Iterable[Element], name: str) -> Iterator[Record]:
    path = PurePosixPath(name)
    section = f"{path.parts[-3]}/" if path.parent.name == "tagfiles" and len(path.parts) > 2 else ""
    for context in contexts:
        document = section + context.get("filename", path.stem)
        builder = TextBuilder()
        instances: list[Instance] = []
        senseless: list[Senseless] = []
        tags: list[tuple[Range, str]] = []
        openers = {paragraph.find("s") for paragraph in context.iter("p")}
        for number, sentence in enumerate(context.iter("s")):
            builder.start_sentence("\n\n" if sentence in openers else " ")
            words = list(zip(sentence, map(builder.add, _spellings(sentence)), strict=True))
            _annotate(words, f"{document}.s{number}", instances, senseless)
            tags += [(place, tag) for word, place in words if (tag := _tag(word))]
        yield Record(builder.text, instances, senseless, builder.sentence_starts, document, tags)


def _spellings(sentence: Element) -> list[str]:
    words = [(word.text or "").replace("_", " ") for word in sentence]
    for i in range(len(words) - 1):
        # SemCor cuts "can't" into "can" and "n't".
        if words[i + 1] == "n't" and words[i].lower() in ("can", "won"):
            words[i] = words[i][:-1]
    return words


def _tag(word: Element) -> str | None:
    return "PUNCT" if word.tag == "punc" else FROM_PENN.get(word.get("pos", ""))


def _annotate(
    words: list[tuple[Element, Range]],
    sentence_id: str,
    instances: list[Instance],
    senseless: list[Senseless],
) -> None:
    claimed: set[int] = set()
    for i, (word, place) in enumerate(words):
        if word.tag != "wf" or i in claimed or place[0] == place[1]:
            continue
        if kind := _senseless_kind(word):
            senseless.append(Senseless(*place, kind))
        # Places and groups are all tagged "location" or "group", whatever their words mean.
        elif "lexsn" in word.attrib and "lemma" in word.attrib and "pn" not in word.attrib:
            lemma = word.attrib["lemma"].lower()
            numbers = ADJECTIVE_MARKER.sub("", word.attrib["lexsn"]).split(";")
            ranges = [place]
            if (particle := _find_particle(words, i)) is not None and particle not in claimed:
                claimed.add(particle)
                ranges.append(words[particle][1])
            keys = tuple(f"{lemma}%{number}" for number in numbers)
            instances.append(Instance.from_keys(f"{sentence_id}.t{i}", tuple(ranges), keys))


def _senseless_kind(word: Element) -> Kind | None:
    """Why the annotators gave a word no sense, if they decided that it has none."""
    text, pos = word.text or "", word.get("pos", "")
    if word.get("pn") == "person":
        return "name"
    if "pn" in word.attrib or "dc" in word.attrib:
        return None
    if word.get("cmd") == "ignore":
        return "function"
    if word.get("ot") == "complexprep":
        return "other"
    if word.get("ot") != "notag" or (text.lower() in PARTICLES and pos in ("RB", "RP")):
        return None
    return "auxiliary" if pos.startswith(("VB", "MD")) and _AUXILIARY.fullmatch(text) else "other"


def _find_particle(words: list[tuple[Element, Range]], i: int) -> int | None:
    """The rest of a phrasal verb that is tagged on its first word alone."""
    verb = words[i][0]
    parts = verb.attrib["lemma"].split("_")
    if len(parts) != 2 or "_" in (verb.text or "") or not verb.attrib["lexsn"].startswith("2"):
        return None
    for j in range(i + 1, min(i + 1 + _MAX_PARTICLE_DISTANCE, len(words))):
        if words[j][0].text == parts[1] and "lexsn" not in words[j][0].attrib:
            return j
    return None
