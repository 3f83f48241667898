"""A WordNet database folder (`data.noun`, `index.noun` and so on), read by NLTK for `wn`."""

import warnings
from collections import defaultdict
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..errors import WsdError

_RELATIONS = {
    "hypernym": "hypernyms",
    "hyponym": "hyponyms",
    "instance_hypernym": "instance_hypernyms",
    "instance_hyponym": "instance_hyponyms",
    "similar": "similar_tos",
    "also": "also_sees",
    "attribute": "attributes",
    "domain_topic": "topic_domains",
    "entails": "entailments",
    "causes": "causes",
}
_EXCEPTIONS = {"n": "noun.exc", "v": "verb.exc", "a": "adj.exc", "r": "adv.exc"}


def is_database(path: Path) -> bool:
    return (path / "data.noun").is_file()


def read_database(folder: Path, lexicon: str) -> Any:
    """A resource for `wn.add_lexical_resource`, whose `lexicon` is an `id:version`."""
    name, _, version = lexicon.partition(":")
    if not name or not version:
        raise WsdError(
            f"{folder} is a WordNet database folder, which has no id. Name it, as in "
            f"`spacy-wsd wordnet install pwn:3.1 --from {folder}`."
        )
    reader, forms = _open(folder), _irregular_forms(folder)
    entries: dict[tuple[str, str], Any] = {}
    synsets = []

    def id_of(synset: Any) -> str:
        return f"{name}-{synset.offset():08}-{synset.pos()}"

    for synset in tqdm(reader.all_synsets(), desc="Reading synsets", disable=None):
        pos, members = synset.pos().replace("s", "a"), []
        for lemma in {lemma.name(): lemma for lemma in synset.lemmas()}.values():
            written, index = lemma.name(), lemma.name().lower()
            entry = entries.setdefault(
                (written, pos),
                {
                    "id": f"{name}-w{len(entries)}",
                    "index": index,
                    "lemma": {"writtenForm": written.replace("_", " "), "partOfSpeech": pos},
                    "forms": [{"writtenForm": form} for form in forms.get((index, pos), ())],
                    "senses": [],
                    "meta": None,
                },
            )
            members.append(f"{entry['id']}-{synset.offset():08}")
            order = reader._lemma_pos_offset_map[index].get(pos, [])
            rank = order.index(synset.offset()) if synset.offset() in order else len(order)
            sense = {"id": members[-1], "synset": id_of(synset), "n": rank + 1}
            entry["senses"].append(sense | {"meta": {"identifier": lemma.key()}})
        synsets.append(
            {
                "id": id_of(synset),
                "ili": "",
                "partOfSpeech": synset.pos(),
                "members": members,
                "lexfile": synset.lexname(),
                "definitions": [{"text": synset.definition(), "meta": None}],
                "examples": [{"text": text, "meta": None} for text in synset.examples()],
                "relations": [
                    {"target": id_of(other), "relType": relation, "meta": None}
                    for relation, method in _RELATIONS.items()
                    for other in sorted(getattr(synset, method)())
                ],
                "meta": {"identifier": synset.name()},
            }
        )
    for entry in entries.values():
        entry["senses"].sort(key=lambda sense: sense["n"])
    about = {"id": name, "version": version, "label": folder.name, "language": "en", "meta": None}
    about |= {"email": "", "license": "See the database folder's licence"}
    content = {"entries": list(entries.values()), "synsets": synsets}
    return {"lmf_version": "1.4", "lexicons": [about | content]}


def _open(folder: Path) -> Any:
    try:
        import nltk
        from nltk.corpus.reader import WordNetCorpusReader
    except ImportError as error:
        raise WsdError("Reading a database folder needs NLTK. Run `pip install nltk`.") from error

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "") -> None:
            """NLTK would load its own WordNet 3.0, to map this one onto it."""

    nltk.data.path.append(str(folder.resolve()))  # NLTK reads only under these folders
    with warnings.catch_warnings(action="ignore"):  # about having no other languages
        return Reader(str(folder.resolve()), None)


def _irregular_forms(folder: Path) -> dict[tuple[str, str], list[str]]:
    forms = defaultdict(list)
    for pos, name in _EXCEPTIONS.items():
        for line in dict.fromkeys((folder / name).read_text("utf-8").splitlines()):
            form, *lemmas = line.split() or [""]
            for lemma in set(lemmas) - {form}:
                forms[lemma, pos].append(form.replace("_", " "))
    return {entry: list(dict.fromkeys(found)) for entry, found in forms.items()}
