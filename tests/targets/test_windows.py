from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_wsd.targets.windows import windows
from spacy_wsd.text.sentences import sentence_starts


def test_sentences(blank):
    doc = blank('Mr. Li said "Go." "Why?" Title\n\nText')
    assert [doc[i:].text[:4] for i in sentence_starts(doc)] == ["Mr. ", '"Why', "Titl", "Text"]


def test_windows_end_between_sentences(blank):
    doc = blank("a b . c d . e f g h .")
    found = windows(doc, [1] * len(doc), size=7, limit=20)
    assert [doc[w.start : w.stop].text for w in found] == ["a b . c d .", "e f g h ."]


@given(st.lists(st.tuples(st.sampled_from("aaaa."), st.integers(0, 9)), max_size=80))
def test_windows_cover_every_token_once_within_the_limit(blank, tokens):
    doc = Doc(blank.vocab, words=[word for word, _ in tokens])
    costs = [cost for _, cost in tokens]
    found = list(windows(doc, costs, size=12, limit=20))
    assert [i for window in found for i in window] == list(range(len(doc)))
    assert all(sum(costs[i] for i in window) <= 20 for window in found)
