"""NAF, the NLP Annotation Format (Fokkens et al. 2014): one document, with senses on its terms."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from ..annotations.wanted import Range
from ..errors import WsdError
from ..files.text import open_bytes
from ..files.xml import declared_language, read_elements
from .detokenize import TextBuilder, without_underscores
from .records import Instance, Record, Senseless
from .semcor import ADJECTIVE_MARKER
from .tags import FROM_PENN, FUNCTION_TAGS

# SemCor tags a name with one of these, whatever its words mean.
_NAMES = {f"{kind}%1:03:00::": kind for kind in ("person", "group", "location")}


def read_naf(path: Path) -> Iterator[Record]:
    builder, sentence = TextBuilder(), None
    words: dict[str | None, tuple[Range, str]] = {}
    instances, senseless, tags = [], [], []
    with open_bytes(path) as file:
        for ancestors, element in read_elements(file, str(path), "wf", "term"):
            if element.tag == "wf":
                if not words:
                    builder = TextBuilder(declared_language(ancestors))
                if not words or element.get("sent") != sentence:
                    builder.start_sentence()
                sentence, text = element.get("sent"), without_underscores(element.text or "")
                words[element.get("id")] = builder.add(text), text
                continue
            found = [words.get(target.get("id")) for target in element.iterfind("span/target")]
            if None in found:
                raise WsdError(f"{path}: the term {element.get('id')} points at a missing word.")
            ranges, texts = zip(*sorted(filter(None, found)), strict=True) if found else ((), ())
            keys, tag = _keys(element), FROM_PENN.get(element.get("pos", ""))
            tags += [(place, tag) for place in ranges if tag]
            kind = _NAMES.get(keys[0]) if keys else None
            if kind and not " ".join(texts).lower().startswith((kind, "people")):
                senseless += [Senseless(a, b, "name") for a, b in ranges if kind == "person"]
            elif keys and ranges:
                instances.append(
                    Instance.from_keys(f"{path.stem}.{element.get('id')}", ranges, keys)
                )
            elif tag in FUNCTION_TAGS:
                senseless += [Senseless(a, b, "function") for a, b in ranges]
    yield Record(builder.text, instances, senseless, builder.sentence_starts, path.stem, tags)


def _keys(term: Element) -> tuple[str, ...]:
    """The term's surest sense keys, whole or as the part after its lemma."""
    scored = []
    for link in term.iter("externalRef"):
        if "%" in link.get("reference", "") or link.get("reftype") == "lexical_key":
            scored.append((float(link.get("confidence") or 1), link.get("reference", "")))
    highest = max(scored, default=(0.0, ""))[0]
    parts = [part for score, text in scored if score == highest for part in text.split(";")]
    parts = [ADJECTIVE_MARKER.sub("", part) for part in parts]
    lemma = term.get("lemma", "").lower()
    return tuple(part if "%" in part else f"{lemma}%{part}" for part in parts)
