import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import keys
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_wsd import WsdError
from spacy_wsd.annotations.plain import PlainAnnotation
from spacy_wsd.annotations.store import write
from spacy_wsd.inventory.lexicon import read_gloss

EXPECTED = [
    ("called off", "call_off%2:41:00::"),
    ("bank", "bank%1:17:01::"),
    ("ice cream", "ice_cream%1:13:00::"),
]


@pytest.fixture
def doc(blank, inventory):
    doc = blank("They called the bank off for ice cream.")
    annotations = []
    for ranges, found in [
        ([(5, 11), (21, 24)], ["call_off%2:41:00::"]),
        ([(16, 20)], ["bank%1:17:01::", "bank%1:14:00::"]),
        ([(29, 38)], ["ice_cream%1:13:00::"]),
    ]:
        facts = [inventory.facts(inventory.sense_ids[key]) for key in found]
        annotations.append(
            PlainAnnotation(tuple(ranges), "mini:1", facts, [0.75, 0.25][: len(found)])
        )
    write(doc, annotations)
    return doc


def test_doc_span_and_token(doc):
    assert keys(doc) == EXPECTED
    assert keys(doc[2:7]) == [EXPECTED[1]]
    assert keys(doc[3:3]) == []
    lemmas = [token._.sense and token._.sense.lemma for token in doc]
    assert lemmas == [None, "call off", None, "bank", "call off", None, *["ice cream"] * 2, None]
    assert doc._.senses[0].tokens == (doc[1], doc[4])
    assert {doc[1]._.sense, doc[4]._.sense} == {doc._.senses[0]}


def test_to_dict(doc):
    data = doc[3]._.sense.to_dict()
    assert json.loads(json.dumps(data)) == data
    assert (data["ranges"], data["text"], data["score"]) == ([[16, 20]], "bank", 0.75)
    (other,) = data["alternatives"]
    assert other == {"key": "bank%1:14:00::", "score": 0.25}


def test_the_lexicons_text_from_any_thread(doc):
    read_gloss.cache_clear()
    sense = doc[3]._.sense
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(sense.__getattribute__, ["definition", "examples", "ili"]))
    assert found == ["the ground along a river", ["they fished from the bank"], "i2"]


@pytest.mark.parametrize(
    "copy",
    [
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        lambda doc: next(
            DocBin(store_user_data=True)
            .from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes())
            .get_docs(Vocab())
        ),
        lambda doc: doc.copy(),
    ],
    ids=["pickle", "bytes", "docbin", "copy"],
)
def test_copies(doc, copy):
    assert [s.to_dict() for s in copy(doc)._.senses] == [s.to_dict() for s in doc._.senses]


def test_from_docs(doc):
    joined = Doc.from_docs([doc, doc])
    assert keys(joined) == EXPECTED * 2
    assert joined._.senses[3].ranges == ((45, 51), (61, 64))


def test_as_doc_keeps_only_whole_annotations(doc):
    part = doc[1:4].as_doc(copy_user_data=True)
    assert keys(part) == [EXPECTED[1]]
    assert part[0]._.sense is None


def test_merging_loses_nothing(doc):
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
        retokenizer.merge(doc[4:8])
    assert keys(doc) == EXPECTED
    assert [token._.sense.lemma for token in doc[1:4]] == ["call off", "bank", "ice cream"]


def test_a_newer_format_is_refused(doc):
    for key, stored in doc.user_data.items():
        doc.user_data[key] = (99, *stored[1:])
    with pytest.raises(WsdError, match="Upgrade"):
        keys(doc.copy())
