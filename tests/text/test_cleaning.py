"""Words that something touches or splits."""

import pytest
from helpers import keys
from hypothesis import given
from hypothesis import strategies as st

from spacy_wsd.text.tokens import tokenize

PLAIN = "The shepherd was leading his cattle over the meadow. Thunder followed."


@pytest.mark.parametrize(
    ("word", "spelt", "marked"),
    [
        ("shepherd", "shep-\nherd", None),
        ("shepherd", "shep-\r\n  herd", None),
        ("shepherd", "shep\xad\nherd", None),
        ("meadow", "mea- dow", None),
        ("meadow", "mea\u200bdow", None),
        ("meadow", "meadow\u202c", "meadow"),
        ("cattle", "\uff43\uff41\uff54\uff54\uff4c\uff45", None),
        ("cattle", "\U0001d41c\U0001d41a\U0001d42d\U0001d42d\U0001d425\U0001d41e", None),
        ("cattle", "\u1d04\u1d00\u1d1b\u1d1b\u029f\u1d07", None),
        ("cattle", "cattle[12]", "cattle"),
        ("cattle", "cattle[3, 4][a]", "cattle"),
        ("cattle", "cattle\xb2", "cattle"),
        ("cattle", "cattle\u2020", "cattle"),
        ("cattle", "cattle7", "cattle"),
        ("meadow.", "meadow.14", "meadow"),
        ("cattle", '<span class="black dog">cattle</span>', "cattle"),
        ("cattle", "<b>c</b>attle<sup>2</sup>", "c</b>attle"),
        ("cattle", "{\\i1}cattle{\\i0}", "cattle"),
        ("cattle", "\x1b[1;32mcattle\x1b[0m", "cattle"),
        ("cattle", "cattle\0", "cattle"),
        ("cattle", "**cattle**", "cattle"),
        ("cattle", "`cattle`", "cattle"),
        ("his cattle", "his&nbsp;cattle", "cattle"),
        ("his cattle", "his\u200bcattle", "cattle"),
        ("leading", "leadin'", None),
        ("leading", "leadin", None),
    ],
    ids=ascii,
)
def test_the_encoder_reads_it_clean(bundled, word, spelt, marked):
    text = PLAIN.replace(word, spelt)
    doc, plain = bundled(text), bundled(PLAIN)
    assert [(s.key, s.score) for s in doc._.senses] == [(s.key, s.score) for s in plain._.senses]
    assert (marked or spelt) in [text[slice(*sense.ranges[0])] for sense in doc._.senses]
    assert [t.text for t in doc] == [t.text for t in bundled.make_doc(text)]


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("It was cold,\u2014winter had come.", "winter"),
        ('"Run!"--soldiers were near.', "soldier"),
        ("Her father-in-\nlaw came.", "father-in-law"),
        ("A well-\nknown singer came.", "well-known"),
        ("A so-called 'thin' slice.", "thin"),
        ("He hung his wet rain coat by the door.", "raincoat"),
        ("She paid with her creditcard at the shop.", "credit card"),
        ("If x <y and water > z.", "water"),
    ],
)
def test_words_that_are_found(bundled, text, lemma):
    assert lemma in [sense.lemma for sense in bundled(text)._.senses]


def test_a_named_target_is_read_clean(bundled):
    doc = bundled.make_doc("We sat on the <i>bank</i>[2] of the riv-\ner.")
    doc._.sense_targets = [{"start": 17, "end": 21}]
    assert keys(bundled(doc)) == [("bank", "bank%1:17:01::")]


def test_merging_before_the_tagger_loses_no_sense(bundled):
    doc = bundled.make_doc("The old farmer's horse ate two red apples in New York.")
    with doc.retokenize() as retokenizer:
        for start, end in ((0, 5), (6, 9), (10, 12)):
            retokenizer.merge(doc[start:end])
    assert keys(bundled(doc)) == keys(bundled(doc.text))


BITS = [*"<>[]*-\n &;'\xb2\xad\u200b\u2014.", "<i>", "</p>", "&amp;", "[1]", "ice", "can", "hopin"]


@given(st.lists(st.sampled_from(BITS), max_size=25))
def test_ranges_lie_in_order_in_the_text_as_given(bundled, bits):
    text = "".join(bits)
    places = sorted(pair for sense in bundled(text)._.senses for pair in sense.ranges)
    offsets = [offset for pair in places for offset in pair]
    assert offsets == sorted(offsets)
    assert all(any(map(str.isalnum, text[start:end])) for start, end in places)


@pytest.mark.parametrize("mark", ["!", "=", "(", "*_", "a."])
def test_spacy_never_sees_a_long_run(blank, mark):
    text, seen = f"A dog {mark * 5000} barked.", []
    doc = tokenize(lambda part: seen.append(part) or blank.make_doc(part), text)
    assert (doc.text, doc[1].text, doc[-2].text) == (text, "dog", "barked")
    assert max(len(run) for part in seen for run in part.split()) <= 64
