"""A WordNet database folder (`data.noun`, `index.sense` and so on), as a resource for `wn`.

The format is that of Princeton's wndb(5) and senseidx(5).
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..errors import WsdError

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_KEY_POS = dict(zip("12345", "nvara", strict=True))
_RELATIONS = {
    "@": "hypernym",
    "~": "hyponym",
    "@i": "instance_hypernym",
    "~i": "instance_hyponym",
    "&": "similar",
    "^": "also",
    "=": "attribute",
    ";c": "domain_topic",
    "*": "entails",
    ">": "causes",
}
_EXAMPLE = re.compile(r'"([^"]*)"')
_MARKER = re.compile(r"\((a|p|ip)\)$")


def is_database(path: Path) -> bool:
    return (path / "data.noun").is_file()


def read_database(folder: Path, lexicon: str) -> Any:
    """What `wn.add_lexical_resource` takes. `lexicon` is an `id:version`."""
    name, _, version = lexicon.partition(":")
    if not name or not version:
        raise WsdError(
            f"{folder} is a WordNet database folder, which has no id. Name it, as in "
            f"`spacy-wsd wordnet install pwn:3.1 --from {folder}`."
        )
    try:
        content = _read_content(folder, name)
    except (IndexError, KeyError, ValueError) as error:
        raise WsdError(f"{folder} is truncated or is no WordNet database ({error!r}).") from error
    about = {"id": name, "version": version, "label": folder.name, "language": "en", "meta": None}
    about |= {"email": "", "license": "As stated in the database folder"}
    return {"lmf_version": "1.4", "lexicons": [about | content]}


def _read_content(folder: Path, name: str) -> dict[str, Any]:
    from wn.constants import LEXICOGRAPHER_FILES

    lexfiles = {number: lexfile for lexfile, number in LEXICOGRAPHER_FILES.items()}
    senses = _read_senses(folder / "index.sense")
    entries: dict[tuple[str, str], Any] = {}
    synsets = []
    for pos, part in _FILES.items():
        forms = _irregular_forms(folder / f"{part}.exc")
        for line in _lines(folder / f"data.{part}"):
            head, _, gloss = line.partition("|")
            offset, lexfile, kind, n_words, *rest = head.split()
            end = 2 * int(n_words, 16)
            words = list(dict.fromkeys(_MARKER.sub("", word) for word in rest[:end:2]))
            pointers = (rest[end + 1 + 4 * i :][:4] for i in range(int(rest[end])))
            synset_id, members = f"{name}-{offset}-{pos}", []
            for word in words:
                key, rank = senses[word.lower(), pos, offset]
                if (word, pos) not in entries:
                    entries[word, pos] = _entry(f"{name}-w{len(entries)}", word, pos, forms)
                members.append(f"{entries[word, pos]['id']}-{offset}")
                sense = {"id": members[-1], "synset": synset_id, "n": rank}
                entries[word, pos]["senses"].append(sense | {"meta": {"identifier": key}})
            first = words[0].lower()
            synsets.append(
                {
                    "id": synset_id,
                    "ili": "",
                    "partOfSpeech": kind,
                    "members": members,
                    "lexfile": lexfiles.get(int(lexfile), ""),
                    "definitions": [{"text": _EXAMPLE.sub("", gloss).strip("; "), "meta": None}],
                    "examples": [{"text": text, "meta": None} for text in _EXAMPLE.findall(gloss)],
                    "relations": [
                        {
                            "target": f"{name}-{target}-{target_pos.replace('s', 'a')}",
                            "relType": _RELATIONS[symbol],
                            "meta": None,
                        }
                        for symbol, target, target_pos, between_words in pointers
                        if symbol in _RELATIONS and between_words == "0000"
                    ],
                    "meta": {"identifier": f"{first}.{kind}.{senses[first, pos, offset][1]:02}"},
                }
            )
    ids = {synset["id"] for synset in synsets}
    if missing := {f"{name}-{offset}-{pos}" for _, pos, offset in senses} - ids:
        raise KeyError(min(missing))
    for entry in entries.values():
        entry["senses"].sort(key=lambda sense: sense["n"])
    return {"entries": list(entries.values()), "synsets": synsets}


def _read_senses(path: Path) -> dict[tuple[str, str, str], tuple[str, int]]:
    """The key and sense number of each lemma, part of speech and offset."""
    senses = {}
    for line in _lines(path):
        key, offset, rank = line.split()[:3]
        lemma, _, rest = key.rpartition("%")
        senses[lemma, _KEY_POS[rest[0]], offset] = key, int(rank)
    return senses


def _entry(entry_id: str, word: str, pos: str, forms: dict[str, set[str]]) -> dict[str, Any]:
    return {
        "id": entry_id,
        "index": word.lower(),
        "lemma": {"writtenForm": word.replace("_", " "), "partOfSpeech": pos},
        "forms": [{"writtenForm": form} for form in sorted(forms.get(word.lower(), ()))],
        "senses": [],
        "meta": None,
    }


def _irregular_forms(path: Path) -> dict[str, set[str]]:
    forms = defaultdict(set)
    for form, *lemmas in map(str.split, _lines(path)):
        for lemma in set(lemmas) - {form}:
            forms[lemma].add(form.replace("_", " "))
    return forms


def _lines(path: Path) -> Iterator[str]:
    """Without the licence at the top, whose lines start with a space."""
    return (line for line in path.read_text("utf-8-sig").splitlines() if line[:1].strip())
