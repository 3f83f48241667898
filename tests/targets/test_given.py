import pytest

from spacy_wsd import WsdError
from spacy_wsd.targets.given import given_targets

TEXT = "We saw geese and called it off"


def candidates(finder, blank, *targets):
    doc = blank(TEXT)
    doc._.sense_targets = targets
    found = given_targets(finder, doc, doc._.sense_targets)
    assert not any(target.optional for target in found)
    return [[finder.inventory.lemmas[i] for i in target.candidates.senses] for target in found]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ({"start": 3, "end": 6}, [["saw", "see"]]),
        ({"start": 2, "end": 7}, [["saw", "see"]]),
        ({"start": 3, "end": 6, "pos": "VERB"}, [["see"]]),
        ({"start": 3, "end": 6, "lemma": "saw"}, [["saw"]]),
        ({"start": 7, "end": 12, "lemma": "ice_cream", "pos": "PROPN"}, [["ice cream"]]),
        ({"start": 8, "end": 9}, [["goose"]]),
        ({"ranges": [(17, 23), (27, 30)]}, [["call off"]]),
        ({"start": 0, "end": 2}, []),
        ({"start": 3, "end": 6, "lemma": "see", "pos": "NOUN"}, []),
    ],
)
def test_candidates(finder, blank, target, expected):
    assert candidates(finder, blank, target) == expected


@pytest.mark.parametrize(
    ("targets", "message"),
    [
        ([{"start": 3, "end": 99}], "mark no word"),
        ([{"start": 2, "end": 3}], "mark no word"),
        ([{"start": 3}], "integers"),
        ([(3, 6)], "is a dict"),
        ([{"start": 3, "end": 6, "lema": "see"}], "is a dict"),
        ([{"start": 3, "end": 6, "pos": "v"}], "one of NOUN"),
        ([{"ranges": [(7, 12), (3, 6)]}], "in order"),
        ([{"start": 3, "end": 6}, {"start": 3, "end": 12}], "share the token 'saw'"),
    ],
)
def test_bad_targets(finder, blank, targets, message):
    with pytest.raises(WsdError, match=message):
        candidates(finder, blank, *targets)


def test_targets_copied_onto_another_text_are_refused(blank):
    doc = blank(TEXT)
    doc._.sense_targets = [{"start": 3, "end": 6}]
    with pytest.raises(WsdError, match="another text"):
        _ = doc[2:].as_doc(copy_user_data=True)._.sense_targets
