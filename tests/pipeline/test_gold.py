import pytest
from helpers import parse

from spacy_wsd.pipeline import gold


def align(finder, blank, marked):
    record, report = parse(marked), gold.GoldReport()
    doc = blank(record.text)
    found = {}
    for target, mask in zip(*gold.align_gold(finder, doc, record, report), strict=True):
        lemmas = None if mask is None else target.candidates.senses[mask]
        text = " ".join(doc[i].text for i in target.tokens)
        found[text] = None if lemmas is None else [finder.inventory.lemmas[i] for i in lemmas]
    return found, report


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[can|] [saw|see%2:39:00::] geese", {"can": [], "saw": ["see"], "geese": None}),
        ("[ice cream|ice_cream%1:13:00::]", {"ice": None, "ice cream": ["ice cream"]}),
        ("[ice|ice%1:27:00::] cream", {"ice": ["ice"], "ice cream": []}),
        ("[call|call%2:32:00::] him [off|] stage", {"call": ["call"], "call off": []}),
        ("[call|call%2:32:00::] him off", {"call": ["call"], "call off": None}),
    ],
)
def test_what_gold_says_of_each_target(finder, blank, marked, expected):
    assert align(finder, blank, marked)[0] == expected


def test_every_instance_is_accounted_for(finder, blank):
    marked = "[saw|saw%1:06:00::] [hops|hop%9] [gooze|goose%1:05:00::] [ice|ice%1:27:00::][can|x]"
    _, report = align(finder, blank, marked)
    assert report.counts == {gold.FOUND: 1, gold.UNKNOWN: 1, gold.NAMED: 2, gold.UNALIGNED: 1}
    assert "1 not used: their key is not in the inventory (such as hop%9 at t1)" in str(report)
