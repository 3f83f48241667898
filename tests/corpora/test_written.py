import subprocess
import sys

import pytest
from helpers import ROOT, gold_keys

from spacy_wsd import WsdError
from spacy_wsd.corpora.formats import read_corpus

CORPUS = """@ call_off VERB 100
call_off%2:41:00:: 90 a
They [called] the picnic [off].
> picnic [called off]
modern-call_off-verb-1 10 b = to report sick
She [called off] today.
literal
He [called] from [off] the coast.

@ twice
The [bank|bank%1:14:00::] stands on the [bank|bank%1:17:01::].
@ names
Ask [Rose Bank] first.
@ foreign fr
Le chat dort.
"""


def test_every_kind_of_line(cli, tmp_path):
    (tmp_path / "a.txt").write_text("\ufeff" + CORPUS, "utf-8", newline="\r\n")
    (tmp_path / "notes.txt").write_text("No part of it.")
    assert cli("convert", tmp_path, "-o", tmp_path / "a.spacy")[0] == 0
    records = list(read_corpus(tmp_path / "a.spacy"))
    assert records[1].text == "picnic called off"
    assert [pair for record in records for pair in gold_keys(record)] == [
        *[("called off", "call_off%2:41:00::")] * 2,
        ("bank", "bank%1:14:00::"),
        ("bank", "bank%1:17:01::"),
    ]
    senseless = [[r.text[s.start : s.end] for s in r.senseless] for r in records if r.senseless]
    assert senseless == [["called off"], ["called", "off"], ["Rose Bank"], ["Le", "chat", "dort."]]


def test_a_line_without_a_target(tmp_path):
    (tmp_path / "a.txt").write_text(CORPUS.replace("> picnic [called off]", "picnic"))
    with pytest.raises(WsdError, match="line 4: expected"):
        list(read_corpus(tmp_path))


@pytest.mark.external
def test_the_checker_finds_each_kind_of_fault(tmp_path):
    lines = [
        "They [cancelled] the picnic.",
        "They [called] the picnic [off]!",
        "[Call off] the engagement.",
        "They [called off] the art of change-ringing is peculiar to the English.",
        "call_off%2:99:00:: 1 a",
    ]
    (tmp_path / "a.txt").write_text(CORPUS.replace("literal", "\n".join([*lines, "literal"])))
    command = [sys.executable, ROOT / "assets/written/check.py", "--corpus", tmp_path]
    result = subprocess.run(command, capture_output=True, text=True)
    for problem in ("no form", "repeats", "WordNet's examples", "a test set", "no key", "add up"):
        assert problem in result.stderr
