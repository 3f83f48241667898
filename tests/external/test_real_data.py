"""Checks on the real corpora, in `assets/`, and with `en_core_web_sm`."""

import json
import re
import subprocess
import sys

import pytest
import spacy
from helpers import ROOT, keys

from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.keys import read_keys
from spacy_wsd.corpora.semcor import split_semcor
from spacy_wsd.evaluation.answers import collect_answers
from spacy_wsd.evaluation.raw_text import Coverage
from spacy_wsd.evaluation.scores import score

pytestmark = pytest.mark.external

ASSETS = ROOT / "assets"
GOLD = ASSETS / "ALL.gold.key.txt"


def python(*args, **options):
    return subprocess.check_output([sys.executable, *args], text=True, **options)


def test_the_assets_pass_their_check():
    assert "hold the expected data" in python("-m", "spacy_wsd.workflow", "check_assets", ASSETS)


@pytest.mark.parametrize(
    ("system", "f1"), [("glossbert", "76.9"), ("ewiser", "78.3"), ("bem", "79.0"), ("esc", "80.7")]
)
def test_published_answers_get_their_published_f1(cli, system, f1):
    assert cli("score", GOLD, ASSETS / f"{system}.ALL.key.txt")[1].split()[-1] == f1


def test_f1_on_all_and_the_stored_answers(cli, tmp_path):
    cli("tag", ASSETS / "ALL.data.xml", "--format", "key", "--output", tmp_path / "keys")
    answers = read_keys(tmp_path / "keys")
    assert score(read_keys(GOLD), answers).f1 >= 82.5
    stored = read_keys(ROOT / "benchmarks" / "answers" / "ALL.bundled.key.txt.gz")
    assert score(stored, answers).f1 > 98  # 8-bit arithmetic differs a little between CPUs


def test_the_coarse_grained_set(cli, tmp_path):
    python("-m", "spacy_wsd.workflow", "make_coarse", ASSETS, tmp_path)
    (result,) = json.loads(cli("evaluate", tmp_path / "coarse.data.xml", "--json")[1]).values()
    assert result["n_instances"] == 2269
    assert result["f1"] > 91.5 > 80 > result["first_sense_f1"] > 78.5


def test_raw_text_recall_on_all(cli):
    (result,) = json.loads(
        cli("evaluate", ASSETS / "ALL.data.xml", "--raw-text", "--json")[1]
    ).values()
    assert result["recall"] >= 76.8
    assert round(result["first_sense_f1"], 1) == 65.2


def test_senseless_words_of_held_out_semcor(bundled):
    _, records = split_semcor(read_corpus(ASSETS / "semcor.zip"))
    finder = bundled.get_pipe("wsd_tagger").finder
    tally = collect_answers(bundled, finder, records, raw_text=True).senseless
    assert tally.tagged["name"] <= 0.05 * tally.total["name"]  # WordNet lists some of those people
    kinds = ("function", "auxiliary")
    assert sum(tally.tagged[k] for k in kinds) <= 0.01 * sum(tally.total[k] for k in kinds)


def failures(nlp, name, keeps=bool):
    for case in map(json.loads, (ASSETS / name).read_text("utf-8").splitlines()):
        places = list(re.finditer(rf"(?<![^\W\d]){re.escape(case['word'])}", case["text"]))
        found = Coverage.of(nlp(case["text"])).keys_at([places[case["occurrence"] - 1].span()])
        accept = tuple(case["accept"])
        is_right = any(key.startswith(accept) for key in found) if accept else not found
        if keeps(case["kind"]) and not is_right:
            yield case["text"], case["word"], found


def test_cases(bundled):
    failed = list(failures(bundled, "cases.jsonl"))
    failed += failures(bundled, "fault-cases.jsonl")
    assert len(failed) <= 9, failed


def test_cases_of_words_that_something_touches(bundled):
    kinds = re.compile("hyphen|footnote|dropped|markup")
    failed = list(failures(bundled, "fault-cases.jsonl", kinds.search))
    assert len(failed) <= 1, failed


def test_en_core_web_sm_changes_no_sense_even_with_merged_entities(bundled):
    text = next(read_corpus(ASSETS / "semeval2007.data.xml")).text
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("wsd_tagger")
    nlp.add_pipe("merge_entities")
    merged, plain = nlp(text), bundled(text)
    assert len(merged) < len(plain)
    assert keys(merged) == keys(plain)
