import gzip

import pytest
import srsly

from spacy_wsd import WsdError
from spacy_wsd.inventory import Inventory
from spacy_wsd.inventory.bundled import bundled_inventory
from spacy_wsd.inventory.compiler import compile_inventory


def entry_keys(inventory, key):
    entry = inventory.sense_entries[inventory.sense_ids[key]]
    return [inventory.keys[sense] for sense in inventory.senses_of(entry)]


def test_spellings_that_differ_in_case_interleave_by_rank(inventory):
    expected = ["turkey%1:05:00::", "turkey%1:15:00::", "turkey%1:11:00::"]
    assert entry_keys(inventory, "turkey%1:15:00::") == expected


def test_an_irregular_form_brings_no_other_lemmas_senses(inventory):
    assert entry_keys(inventory, "saw%1:06:00::") == ["saw%1:06:00::"]


def test_facts(inventory):
    facts = inventory.facts(inventory.sense_ids["turkey%1:15:00::"])
    assert (facts.lemma, facts.pos, facts.name) == ("Turkey", "NOUN", "turkey.n.02")
    assert (facts.supersense, facts.hypernyms) == ("noun.location", ("place.n.01",))


def test_satellites_are_adjectives(inventory):
    facts = inventory.facts(inventory.sense_ids["overall%5:00:00:whole:00"])
    assert (facts.pos, facts.synset) == ("ADJ", "00000020-a")


def test_round_trip(inventory):
    copy = Inventory.from_bytes(inventory.to_bytes())
    assert copy.fingerprint == inventory.fingerprint
    senses = range(len(inventory.keys))
    assert list(map(copy.facts, senses)) == list(map(inventory.facts, senses))


def test_truncated_and_newer_files_are_refused(inventory):
    with pytest.raises(WsdError, match="truncated"):
        Inventory.from_bytes(inventory.to_bytes()[:-30])
    with pytest.raises(WsdError, match="Upgrade"):
        Inventory.from_bytes(gzip.compress(srsly.msgpack_dumps({"format": 99})))


def test_a_missing_lexicon_names_the_command():
    with pytest.raises(WsdError, match="`spacy-wsd wordnet install oewn:2024`"):
        compile_inventory("oewn:2024")


def test_the_bundled_inventory_is_wordnet_3():
    inventory = bundled_inventory()
    assert (len(inventory.keys), inventory.n_synsets) == (206_941, 117_659)
    assert entry_keys(inventory, "acre%1:15:00::")[0] == "acre%1:23:00::"
