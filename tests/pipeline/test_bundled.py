"""The bundled model, as a user meets it: no lexicon, no network, no initialize()."""

import multiprocessing
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from helpers import assert_same_senses, examples, keys, parse

from spacy_wsd import WsdError
from spacy_wsd.training.calibration import calibrate

TEXT = "They called the wedding off and sat on the bank of the river."
TEXTS = [TEXT, "", "The bank raised its interest rates. " * 30, "Mice eat ice cream."]


def sense_of(doc, word):
    start = doc.text.index(word)
    return doc.char_span(start, start + len(word), alignment_mode="expand")[0]._.sense


def tagger(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd_tagger", config=config)
    return nlp


def test_the_attributes(bundled):
    sense = bundled(TEXT)._.senses[0]
    assert ([token.text for token in sense.tokens], sense.text) == (["called", "off"], "called off")
    assert (sense.key, sense.lemma, sense.pos) == ("call_off%2:41:00::", "call off", "VERB")
    assert (sense.synset, sense.name, sense.lexicon) == ("02477755-v", "cancel.v.01", "omw-en:2.0")
    assert (sense.supersense, sense.synonyms) == ("verb.social", ["cancel", "scratch", "scrub"])
    assert 0.5 < sense.score <= 1 - sum(other.score for other in sense.alternatives) + 1e-3
    with pytest.raises(WsdError, match="`spacy-wsd wordnet install`"):
        _ = sense.definition


@pytest.mark.parametrize(
    ("text", "word", "prefix"),
    [
        ("He felt a cold hand on his neck.", "felt", "feel%2"),
        ("The sun rose over the hills.", "rose", "rise%2"),
        ("He gave her a red rose.", "rose", "rose%1"),
        ("The train leaves at noon.", "leaves", "leave%2"),
        ("Dry leaves covered the path.", "leaves", "leaf%1"),
        ("It took three years to build.", "years", "year%1"),
        ("Thieves stripped the car.", "stripped", "strip%2"),
        ("Please turn the radio off.", "turn", "turn_off%2"),
        ("She picked it up and left.", "picked", "pick_up%2"),
        ("We must put the meeting off until May.", "put", "put_off%2"),
        ("The cat ran up the tree.", "ran", "run%2"),
        ("He finally made up his mind.", "made", "make_up_one's_mind%2"),
        ("It is a well-known story.", "well-known", "well-known%5"),
        ("Her brothers-in-law helped.", "brothers", "brother-in-law%1"),
        ("They camped near the Grand Canyon.", "Grand", "grand_canyon%1"),
        ("He travelled to China last year.", "China", "china%1:15"),
        ("She set the table with her best china.", "china", "china%1:06"),
        ("He had a farm in Ohio.", "had", "have%2"),
        ("That was a naïve question.", "naïve", "naive%"),
        ("THE MICE ATE THE CHEESE.", "MICE", "mouse%1:05"),
        ("I lost my credit\ncard again.", "credit", "credit_card%1"),
        ("The horse\u2019s leg isn\u2019t broken.", "horse", "horse%1:05"),
    ],
)
def test_words_that_have_a_sense(bundled, text, word, prefix):
    assert sense_of(bundled(text), word).key.startswith(prefix)


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("It will rain in a while.", "will"),
        ("He can swim, or so he says.", "can"),
        ("Who put it there?", "Who"),
        ("They had already gone home.", "had"),
        ("The bridge was built by soldiers.", "was"),
        ("Did you hear the bell?", "Did"),
        ("Mrs. Carpenter opened the door.", "Carpenter"),
        ("I spoke with Tom Fisher about it.", "Fisher"),
        ("Then Bill laughed at us.", "Bill"),
    ],
)
def test_words_that_have_none(bundled, text, word):
    assert sense_of(bundled(text), word) is None


@pytest.mark.parametrize(
    "text",
    ["", " \n\t ", "\U0001f600\U0001f389", "\u94f6\u884c", "Qwzrtp \x00", "x" * 5000],
    ids=range(6),
)
def test_nothing_to_tag(bundled, text):
    assert bundled(text)._.senses == []


@pytest.mark.parametrize("filler", ["The dog barked. ", "and the dog barked "])
def test_a_long_text_is_tagged_to_its_last_word(bundled, filler):
    senses = bundled(filler * 300 + "at the river")._.senses
    assert senses[-1].key == "river%1:17:00::"
    assert sum(sense.lemma == "dog" for sense in senses) == 300


def test_threshold_and_top_k(bundled):
    default = bundled(TEXT)._.senses
    threshold = sorted(sense.score for sense in default)[2]
    sure = tagger(threshold=threshold, top_k=None)(TEXT)._.senses
    assert [s.key for s in sure] == [s.key for s in default if s.score >= threshold]
    assert max(len(sense.alternatives) for sense in default) == 4
    assert max(len(sense.alternatives) for sense in sure) > 4


def test_a_supersense_has_the_sum_of_its_senses():
    fine, coarse = (
        tagger(level=level, top_k=None)(TEXT)._.senses for level in ("sense", "supersense")
    )
    for senses, best in zip(fine, coarse, strict=True):
        totals = Counter()
        for sense in (senses, *senses.alternatives):
            totals[sense.supersense] += sense.score
        found = {sense.supersense: sense.score for sense in (best, *best.alternatives)}
        assert found == pytest.approx(totals, abs=1e-3)
        assert best.score == max(found.values())


def test_calibration_follows_the_gold_and_changes_no_choice():
    nlp = tagger()
    before = keys(nlp(TEXT))
    right, wrong = (parse(f"The [bank|bank%1:{n}::] of the river.") for n in ("17:01", "06:01"))
    component = nlp.get_pipe("wsd_tagger")
    assert calibrate(nlp, component, [[right]]) < 1 < calibrate(nlp, component, [[right, wrong]])
    assert keys(nlp(TEXT)) == before


def test_given_targets(bundled):
    doc = bundled("I may sit on the bank of the river.")
    doc._.sense_targets = [{"start": 17, "end": 21, "pos": "NOUN"}, {"start": 0, "end": 1}]
    found = keys(bundled(doc))
    assert [text for text, _ in found] == ["I", "bank"]
    assert found[1][1] == "bank%1:17:01::"
    doc._.sense_targets = []
    assert bundled(doc)._.senses == []


def test_batches_threads_and_saving_change_nothing(bundled, tmp_path):
    expected = [bundled(text) for text in TEXTS]
    assert_same_senses(bundled.pipe(TEXTS), expected)
    with ThreadPoolExecutor(4) as pool:
        assert_same_senses(pool.map(tagger(), TEXTS), expected)
    tagger().to_disk(tmp_path)
    assert_same_senses(spacy.load(tmp_path).pipe(TEXTS), expected)
    assert max(path.stat().st_size for path in tmp_path.rglob("*")) < 50e6


@pytest.mark.parametrize(
    "method", sorted({"fork", "spawn"} & {*multiprocessing.get_all_start_methods()})
)
def test_processes_change_nothing(bundled, method, monkeypatch):
    expected = [bundled(text) for text in TEXTS]
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))
    assert_same_senses(bundled.pipe(TEXTS, n_process=2, batch_size=1), expected)


def test_it_can_be_fine_tuned():
    nlp = tagger()
    record = parse("The [bank|bank%1:17:02::] is steep.")
    assert sense_of(nlp(record.text), "bank").key != "bank%1:17:02::"
    optimizer = nlp.resume_training()
    for _ in range(15):
        nlp.update(examples(nlp, [record]), sgd=optimizer)
    assert sense_of(nlp(record.text), "bank").key == "bank%1:17:02::"


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: spacy.blank("de").add_pipe("wsd_tagger"), "spacy-wsd install de"),
        (lambda: tagger(threshold=80), "from 0 to 1"),
        (lambda: tagger(top_k=0), "at least 1"),
        (lambda: tagger(model={"sense_width": 64})("bank"), "not trained"),
    ],
    ids=range(4),
)
def test_mistakes(action, message):
    with pytest.raises(WsdError, match=message):
        action()


def test_entry_points_suffice_and_tagging_needs_neither_wn_nor_a_network(tmp_path):
    script = """
import socket, sys
def refuse(*args): raise AssertionError("a connection was attempted")
socket.socket.connect = refuse
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("wsd_tagger")
print(nlp("a river")._.senses[0].key, "wn" in sys.modules)
"""
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert output == "river%1:17:00:: False\n"
