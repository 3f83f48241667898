"""What spaCy's users do with Docs."""

import json
import pickle
from random import Random

import pytest
import spacy
from helpers import keys
from spacy.tokens import Doc, DocBin

from spacy_wsd import WsdError

TEXT = (
    "The bank lent money. The bank of the river fell. The ice melted. Ice cream is sweet. "
    "They called the game off. The bass swam away. The bass was loud. Rain fell."
)


@pytest.fixture
def doc(bundled):
    return spacy.pipeline.Sentencizer()(bundled(TEXT))


def placed(doc, shift=0):
    return [(s.text, s.key, s.score, s.ranges[0][0] + shift) for s in doc._.senses]


def through_docbin(doc, **options):
    data = DocBin(docs=[doc], **options).to_bytes()
    return next(DocBin().from_bytes(data).get_docs(doc.vocab))


def merged(doc, random):
    start = random.randrange(len(doc))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[start : start + 2])
    return doc


COPIES = [
    lambda doc, _: doc,
    merged,
    lambda doc, _: through_docbin(doc, store_user_data=True),
    lambda doc, _: Doc(doc.vocab).from_bytes(doc.to_bytes()),
    lambda doc, _: doc.copy(),
    lambda doc, _: Doc(doc.vocab).from_json(json.loads(json.dumps(doc.to_json(["sense_data"])))),
]


@pytest.mark.parametrize("seed", range(40))
def test_each_sense_stays_on_its_own_word(doc, seed):
    """`expected` follows the senses by arithmetic, since reading a Doc would tidy it."""
    random, expected, units = Random(seed), placed(doc), [s.text for s in doc.sents]
    for _ in range(3):
        starts = [sum(len(unit) + 1 for unit in units[:i]) for i in range(len(units))]
        spans = [doc.char_span(i, i + len(unit)) for i, unit in zip(starts, units, strict=True)]
        if not (spans := [span for span in spans if span is not None]):
            break
        chosen, moved, offset = random.choices(spans, k=random.randint(1, 6)), [], 0
        for span in chosen:
            own = (row for row in expected if span.start_char <= row[3] < span.end_char)
            moved += [(*row[:3], row[3] - span.start_char + offset) for row in own]
            offset += len(span.text) + 1
        parts = [random.choice(COPIES)(s.as_doc(copy_user_data=True), random) for s in chosen]
        doc = random.choice(COPIES)(Doc.from_docs(parts), random)
        expected, units = moved, [span.text for span in chosen]
    assert placed(doc) == expected


def test_a_part_has_its_own_size(bundled, doc):
    part = list(doc.sents)[1].as_doc(copy_user_data=True)
    assert keys(part) == keys(list(doc.sents)[1])
    assert len(part.to_bytes()) < 1.2 * len(bundled(part.text).to_bytes())


def test_a_default_docbin_and_a_pickle_keep_senses(doc):
    assert placed(through_docbin(doc)) == placed(pickle.loads(pickle.dumps(doc))) == placed(doc)


@pytest.mark.parametrize(
    "lose",
    [
        lambda d: d[:5].as_doc(),
        lambda d: Doc(d.vocab).from_json(d.to_json()),
        lambda d: Doc(d.vocab, ["a"]),
    ],
)
def test_senses_that_were_left_behind_are_an_error(doc, lose):
    copy = lose(doc)
    for read in (lambda: copy._.senses, lambda: copy[:]._.senses, lambda: copy[0]._.sense):
        with pytest.raises(WsdError, match="copy_user_data=True"):
            read()


def test_the_tagger_keeps_what_a_user_sets(bundled, doc):
    doc[1]._.sense = "bank%1:06:00::"
    doc[3]._.sense = None
    doc[17]._.sense = None  # "cream", in a phrase
    doc[2]._.sense = doc[2]._.sense.alternatives[0]
    doc[-3:-1]._.sense = "rainfall%1:19:00::"
    edited = placed(doc)
    assert (doc[1]._.sense.name, doc[1]._.sense.score) == ("bank.n.09", 1)
    assert (doc[3]._.sense, doc[16]._.sense, doc[-2]._.sense.text) == (None, None, "Rain fell")
    assert placed(bundled(through_docbin(doc))) == edited
    doc._.senses = [sense for sense in doc._.senses if sense.pos == "VERB"]
    assert {sense.pos for sense in doc._.senses} == {"VERB"}
    doc._.senses = []
    assert doc._.senses == []
    assert placed(bundled(doc)) == placed(bundled(TEXT))
    with pytest.raises(WsdError, match="No sense has the key"):
        doc[1]._.sense = "bank.n.01"


def test_alternatives_have_a_hash(doc):
    alternatives = doc[1]._.sense.alternatives
    assert len({*alternatives, *doc[1]._.sense.alternatives}) == len(alternatives)


def test_satellites_are_numbered_as_nltk_does(bundled):
    inventory = bundled.get_pipe("wsd_tagger").inventory
    senses = inventory.senses_of(inventory.sense_entries[inventory.sense_ids["cold%3:00:01::"]])
    names = [inventory.facts(sense).name for sense in senses]
    assert names[:3] == ["cold.a.01", "cold.a.02", "cold.s.01"]
