"""Files that users stored with a release must open in every later one.

Never regenerate a folder of `data/stored`. A new format adds a folder, and a migration.
"""

import pytest
import spacy
import srsly
from helpers import DATA, RECORDS, TEXTS, gold_keys, keys
from spacy.tokens import DocBin

from spacy_wsd.corpora.formats import read_corpus

FOLDER = DATA / "stored" / "v1"
EXPECTED = [gold_keys(record) for record in RECORDS]


def assert_scores_as_released(nlp, version):
    """`scores.json` has what the release gave for the same texts."""
    released = srsly.read_json(DATA / "stored" / version / "scores.json")
    found = [s.score for doc in nlp.pipe(TEXTS) for a in doc._.senses for s in (a, *a.alternatives)]
    assert found == pytest.approx(released, abs=2e-4)


def test_pipeline():
    nlp = spacy.blank("en")
    model = {"sense_width": 16, "tok2vec": {"name": "tiny-bert"}}
    nlp.add_pipe("wsd_tagger", config={"model": model}).from_disk(FOLDER / "wsd_tagger")
    assert [keys(doc) for doc in nlp.pipe(TEXTS)] == EXPECTED
    assert_scores_as_released(nlp, "v1")


def test_docs(blank):
    docs = list(DocBin().from_disk(FOLDER / "tagged.spacy").get_docs(blank.vocab))
    assert [keys(doc) for doc in docs] == EXPECTED
    assert docs[0]._.senses[-1].definition == "the ground along a river"


def test_corpus():
    records = list(read_corpus(FOLDER / "corpus.spacy"))
    assert [gold_keys(record) for record in records] == EXPECTED
    assert [record.senseless for record in records] == [record.senseless for record in RECORDS]


def test_version_2_with_a_glossary(blank):
    folder = DATA / "stored" / "v2"
    (doc,) = DocBin().from_disk(folder / "tagged.spacy").get_docs(blank.vocab)
    assert (doc._.senses[0].key, doc._.senses[0].definition) == ("z1", "a firm that lends money")
    nlp = spacy.blank("en")
    model = {"sense_width": 16, "tok2vec": {"name": "tiny-bert"}}
    nlp.add_pipe("wsd_tagger", config={"model": model}).from_disk(folder / "wsd_tagger")
    assert keys(nlp(doc.text)) == keys(doc)
    assert_scores_as_released(nlp, "v2")


def test_version_3_with_frozen_layers_and_fixed_tuned_glosses():
    nlp = spacy.blank("en")
    model = {"sense_width": 16, "glosses": "glosses", "tok2vec": {"name": "tiny-bert"}}
    folder = DATA / "stored" / "v3" / "wsd_tagger"
    nlp.add_pipe("wsd_tagger", config={"model": model}).from_disk(folder)
    assert [keys(doc) for doc in nlp.pipe(TEXTS)] == EXPECTED

    assert_scores_as_released(nlp, "v3")


def test_version_3_with_glosses_that_are_read_at_each_use():
    nlp = spacy.blank("en")
    model = {"sense_width": 16, "glosses": "glosses", "tok2vec": {"name": "tiny-bert"}}
    tagger = nlp.add_pipe("wsd_tagger", config={"model": model})
    tagger.from_disk(DATA / "stored" / "v3-live" / "wsd_tagger")
    assert_scores_as_released(nlp, "v3-live")
    tagger.from_bytes(tagger.to_bytes())
    assert_scores_as_released(nlp, "v3-live")
