"""What a sense knows beyond the inventory."""

from collections import Counter

import pytest
from helpers import add_lexicon

import spacy_wsd
from spacy_wsd import WsdError


def sense(key):
    return next(s for s in spacy_wsd.lookup(key.partition("%")[0]) if s.key == key)


def test_lookup(cli):
    found = spacy_wsd.lookup("saw")
    assert {s.lemma for s in found} == {"saw", "see"}
    assert [s.score for s in found] == sorted((s.score for s in found), reverse=True)
    assert {s.pos for s in spacy_wsd.lookup("Banks", pos="VERB")} == {"VERB"}
    assert spacy_wsd.lookup("") == spacy_wsd.lookup("qzxj") == []
    assert cli("lookup", "geese")[1].splitlines()[1].split()[:2] == [
        "goose%1:05:00::",
        "goose.n.01",
    ]


def test_levels_ids_and_vectors():
    dog, wolf, law = map(sense, ["dog%1:05:00::", "wolf%1:05:00::", "law%1:14:00::"])
    assert (dog.cefr, sense("dog%1:06:00::").cefr) == ("A1", None)
    assert "Q144" in dog.wikidata
    assert dog.similarity(dog) == pytest.approx(1) and dog.vector.shape == (256,)
    assert dog.similarity(wolf) > dog.similarity(law) + 0.2


def test_translations():
    dog = sense("dog%1:05:00::")
    with pytest.raises(WsdError, match=r"`spacy-wsd wordnet install omw-fi:2\.0`"):
        dog.translations("fi")
    add_lexicon(
        "omw-fi", "fi", [("koira", int(dog.synset[:8]), "")], {int(dog.synset[:8]): ("", "")}
    )
    assert (dog.translations("fi"), sense("law%1:14:00::").translations("fi")) == (["koira"], [])


def test_translations_by_ili_need_no_english_lexicon():
    add_lexicon("other-sv", "sv", [("hund", 1, "")], {1: ("i46360", "")})
    assert sense("dog%1:05:00::").translations("sv") == ["hund"]
    assert sense("turbid%5:00:00:opaque:00").translations("sv") == []


def test_a_meaning_has_the_sum_of_its_senses(bundled):
    def senses(level):
        (doc,) = bundled.pipe(
            ["It is hard work."], component_cfg={"wsd_tagger": {"level": level, "top_k": None}}
        )
        return [doc[3]._.sense, *doc[3]._.sense.alternatives]

    totals = Counter()
    for fine in senses("sense"):
        totals[fine.meaning_key] += fine.score
        assert sense(fine.meaning_key).meaning_key == fine.meaning_key
    assert len(totals) < len(senses("sense"))
    assert {s.meaning_key: s.score for s in senses("meaning")} == pytest.approx(totals, abs=1e-3)
