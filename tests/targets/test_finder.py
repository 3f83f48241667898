import pytest
from spacy.tokens import Doc

from spacy_wsd.targets.english import regular_bases


def proposals(finder, doc):
    return {
        " ".join(doc[i].text for i in target.tokens): {
            finder.inventory.lemmas[sense] for sense in target.candidates.senses
        }
        for target in finder(doc)
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("saw", {"saw": {"saw", "see"}}),
        ("GEESE", {"GEESE": {"goose"}}),
        ("cafés", {"cafés": {"cafe"}}),
        ("cafe\u0301", {"cafe\u0301": {"cafe"}}),
        ("\ufeffba\u00adnk", {"\ufeffba\u00adnk": {"bank"}}),
        ("hopped, hoped", {"hopped": {"hop"}, "hoped": {"hope"}}),
        ("ice creams", {"ice": {"ice"}, "ice creams": {"ice cream"}}),
        ("ice\r\ncream", {"ice": {"ice"}, "ice cream": {"ice cream"}}),
        ("ice\u00a0cream", {"ice": {"ice"}, "ice cream": {"ice cream"}}),
        ("ice-cream", {"ice": {"ice"}, "ice - cream": {"ice cream"}}),
        ("ice\n\ncream", {"ice": {"ice"}}),
        ("ice - cream", {"ice": {"ice"}}),
        ("ice, cream", {"ice": {"ice"}}),
        ("ice" + " " * 300 + "cream", {"ice": {"ice"}}),
        ("sons-in-law", {"sons - in - law": {"son-in-law"}}),
        ("over-all", {"over - all": {"overall"}}),
        ("making up her mind", {"making up her mind": {"make up one's mind"}}),
        ("called it off", {"called": {"call"}, "called off": {"call off"}}),
        ("calls my aunt\u2019s big party off", {"calls": {"call"}, "calls off": {"call off"}}),
        ("called and drove off", {"called": {"call"}}),
        ("called. Kick off", {"called": {"call"}}),
        ("Zorblatt \U0001f9c1 \u94f6\u884c \u0431\u0430\u043d\u043a", {}),
        (" \n\t", {}),
        ("", {}),
    ],
)
def test_proposals(finder, blank, text, expected):
    assert proposals(finder, blank(text)) == expected


def test_a_phrase_in_one_token(finder, blank):
    doc = Doc(blank.vocab, words=["Ice Creams", "sons-in-law"])
    assert proposals(finder, doc) == {"Ice Creams": {"ice cream"}, "sons-in-law": {"son-in-law"}}


@pytest.mark.parametrize(
    "pair",
    "boxes:box tries:try potatoes:potato firemen:fireman tried:try tying:tie agreed:agree "
    "seeing:see gutted:gut travelled:travel visited:visit used:use happier:happy "
    "biggest:big dyed:dye quizzed:quiz".split(),
)
def test_regular_inflections(pair):
    word, base = pair.split(":")
    assert base in {found for found, _, _ in regular_bases(word)}


@pytest.mark.parametrize("pair", "thing:the bed:be as:a boss:bos wares:war caring:car".split())
def test_false_inflections(pair):
    word, base = pair.split(":")
    assert base not in {found for found, _, _ in regular_bases(word)}
