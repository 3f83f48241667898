from dataclasses import replace
from random import Random

import pytest
from helpers import DATA, gold_keys, parse
from hypothesis import given
from hypothesis import strategies as st

from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.passages import augment, cut_passages, separate_particle

CALL_OFF = "They [called off|call_off%2:41:00::]"


@given(st.integers(), st.integers(1, 30))
def test_passages_keep_all_gold(seed, n_words):
    (record,) = read_corpus(DATA / "br-x01.xml")
    random = Random(seed)
    passages = [augment(passage, random) for passage in cut_passages(record, n_words, random)]
    found = [(text.lower(), key) for passage in passages for text, key in gold_keys(passage)]
    assert found == gold_keys(record)
    assert sum(len(passage.senseless) for passage in passages) == len(record.senseless)


def test_no_cut_falls_inside_an_instance():
    record = replace(parse("In [St. Louis|x%1] now. Yes."), sentence_starts=[0, 7, 18])
    assert [item.text for item in cut_passages(record, 1, Random(0))] == [
        "In St. Louis now.",
        "Yes.",
    ]


def test_a_particle_moves_past_its_object():
    record = parse(f"{CALL_OFF} [the|] [big|big%3] [game|game%1] [today|today%4].")
    moved = separate_particle(record, record.instances[0])
    assert moved.text == "They called the big game off today."
    assert gold_keys(moved) == gold_keys(record)
    assert moved.text[moved.senseless[0].start : moved.senseless[0].end] == "the"


@pytest.mark.parametrize("rest", ["the [game|game%1] of chess", "the big game", "[games|game%1]"])
def test_a_particle_stays_if_the_objects_end_is_unclear(rest):
    record = parse(f"{CALL_OFF} {rest}.")
    assert separate_particle(record, record.instances[0]) == record
