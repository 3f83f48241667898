"""A tiny training set, and shorthands that the tests share."""

import re
from pathlib import Path

import numpy as np
import pytest
import wn
from spacy.language import Language
from spacy.training import Example

from spacy_wsd.corpora.docs import to_reference
from spacy_wsd.corpora.records import Instance, Record, Senseless

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
# finetune.cfg starts from the bundled model, so it can't be shrunk. The docs' examples run it.
SMALL_CONFIGS = sorted({path.stem for path in (ROOT / "configs").glob("*.cfg")} - {"finetune"})

# [word|key] is an instance, whose parts share their key; [word|] has no sense.
MARKED = [
    "We [saw|see%2:39:00::] [geese|goose%1:05:00::] on the river [bank|bank%1:17:01::].",
    "The [bank|bank%1:14:00::] lent money for a [saw|saw%1:06:00::].",
    "They [called|call_off%2:41:00::] the game [off|call_off%2:41:00::].",
    "You [can|] eat [ice cream|ice_cream%1:13:00::] in [Turkey|turkey%1:15:00::].",
    "A [can|can%1:06:00::] of roast [turkey|turkey%1:05:00::].",
]


def parse(marked):
    text, parts, senseless = "", {}, []
    for i, piece in enumerate(re.split(r"\[(.*?)\]", marked)):
        word, _, key = piece.partition("|")
        place = (len(text), len(text) + len(word))
        if i % 2 and key:
            parts.setdefault(key, []).append(place)
        elif i % 2:
            senseless.append(Senseless(*place, "function"))
        text += word
    instances = [
        Instance.from_keys(f"t{i}", tuple(ranges), (key,))
        for i, (key, ranges) in enumerate(parts.items())
    ]
    return Record(text, instances, senseless)


RECORDS = [parse(marked) for marked in MARKED]
TEXTS = [record.text for record in RECORDS]


def examples(nlp, records=RECORDS):
    return [Example(nlp.make_doc(record.text), to_reference(nlp, record)) for record in records]


@Language.component("toy_parser")
def toy_parser(doc):
    """Stands in for en_core_web_sm: a word hangs from the one before it in its sentence."""
    for token in doc:
        opens = token.i == 0 or doc[token.i - 1].text == "."
        token.tag_ = token.pos_ = "NOUN" if len(token) > 3 else "ADP"
        token.lemma_ = token.lower_
        token.dep_ = "ROOT" if opens else "dep"
    heads = [[0 if token.dep_ == "ROOT" else 2**64 - 1, token.dep] for token in doc]
    return doc.from_array(["HEAD", "DEP"], np.array(heads, dtype="uint64")) if heads else doc


def sense_pipe(nlp):
    return nlp.pipeline[-1][1]


def parsed_examples(nlp, records=RECORDS):
    """As the corpus reader makes them, with the frozen components' work done."""
    found = examples(nlp, records)
    for example in found:
        for name in nlp.config["training"]["frozen_components"]:
            example.predicted = nlp.get_pipe(name)(example.predicted)
    return found


def keys(doc):
    return [(sense.text, sense.key) for sense in doc._.senses]


def assert_same_senses(docs, expected_docs):
    for doc, expected in zip(docs, expected_docs, strict=True):
        assert keys(doc) == keys(expected)
        scores = [sense.score for sense in expected._.senses]
        assert [sense.score for sense in doc._.senses] == pytest.approx(scores, abs=2e-4)


def marked_text(record, item):
    return " ".join(record.text[start:end] for start, end in item.ranges)


def gold_keys(record):
    return [(marked_text(record, item), item.keys[0]) for item in record.instances]


def add_lexicon(name, language, senses, synsets):
    """`senses` are (lemma, synset number, key), and `synsets` map numbers to (ILI, definition)."""
    entries = {}
    for lemma, synset, key in senses:
        entry = {"id": f"{name}-{lemma}", "lemma": {"writtenForm": lemma, "partOfSpeech": "n"}}
        sense = {"id": f"{name}-{lemma}-{synset}", "synset": f"{name}-{synset:08}-n"}
        sense["meta"] = {"identifier": key} if key else None
        entries.setdefault(lemma, entry | {"meta": None, "senses": []})["senses"].append(sense)
    rows = [
        {"id": f"{name}-{i:08}-n", "ili": ili, "partOfSpeech": "n", "meta": None}
        | {"definitions": [{"text": text, "meta": None}] if text else []}
        for i, (ili, text) in synsets.items()
    ]
    about = {"id": name, "version": "1", "label": name, "language": language, "meta": None}
    about |= {"email": "", "license": "MIT", "entries": list(entries.values()), "synsets": rows}
    wn.add_lexical_resource({"lmf_version": "1.4", "lexicons": [about]}, None)


def blocks_of(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def assert_same_output(found, shown):
    """Scores differ a little between CPUs."""
    score = re.compile(r"\b[01]\.\d+\b")
    assert score.sub("#", found).split() == score.sub("#", shown).split()
    ours, theirs = (list(map(float, score.findall(text))) for text in (found, shown))
    assert ours == pytest.approx(theirs, abs=0.05)
