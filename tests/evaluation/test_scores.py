import pytest
from helpers import examples, parse

from spacy_wsd.annotations.plain import PlainAnnotation
from spacy_wsd.annotations.store import add_predictions
from spacy_wsd.evaluation.raw_text import score_examples
from spacy_wsd.evaluation.scores import any_credit, paired_p_value, score

GOLD = {"a": ("1", "2"), "b": ("1",), "c": ("1",), "d": ("1",)}
ANSWERS = {"a": ("2",), "b": ("1", "3"), "c": ("3",), "stranger": ("1",)}


def test_official_rules():
    assert score(GOLD, ANSWERS) == pytest.approx((4, 3, 50.0, 37.5, 300 / 7))
    assert score(GOLD, {}) == (4, 0, 0, 0, 0)


def test_raw_text_rule():
    assert score(GOLD, ANSWERS, credit=any_credit).recall == 50


def test_p_value_matches_the_exact_sign_test():
    gold = {str(i): ("right",) for i in range(30)}
    first = gold | {"0": ("wrong",)}
    second = gold | {str(i): ("wrong",) for i in range(1, 8)}
    assert paired_p_value(gold, first, second) == pytest.approx(18 / 256, abs=0.01)
    assert paired_p_value(gold, first, first) == 1


def test_training_score_counts_spurious_senses_but_not_unannotated_words(blank, inventory):
    record = parse("ice [can|] [see|see%2:39:00::] [geese|goose%1:05:00::] [hop|hop%2:38:00::]")
    (example,) = examples(blank, [record])
    answers = {(0, 3): "ice%1:27:00::", (4, 7): "can%1:06:00::", (8, 11): "see%2:39:00::"}
    for place, key in answers.items():
        facts = inventory.facts(inventory.sense_ids[key])
        add_predictions(
            example.predicted, [PlainAnnotation((place,), "mini:1", [facts], [1.0], key)], key
        )
    assert score_examples([example]) == pytest.approx({"wsd_p": 0.5, "wsd_r": 1 / 3, "wsd_f": 0.4})
