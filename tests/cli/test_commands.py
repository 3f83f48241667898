import io
import json
import re
import shutil

import pytest
from helpers import DATA, gold_keys

from spacy_wsd.architectures.tagger.glosses import read_glosses
from spacy_wsd.corpora.formats import read_corpus

TEXT = "We sat on the bank of the river."
XML, GOLD = DATA / "mini.data.xml", DATA / "mini.gold.key.txt"


pytestmark = pytest.mark.usefixtures("in_a_new_folder")


def test_table_without_a_lexicon(cli):
    status, output, messages = cli("tag", "--text", TEXT)
    assert status == 0
    assert "bank.n.01" in output
    assert "under slope.n.01" in output
    assert messages.count("spacy-wsd wordnet install") == 1


def test_standard_input_and_files_agree(cli, monkeypatch, tmp_path):
    data = b"\xef\xbb\xbf" + TEXT.encode() + b"\r\n"
    (tmp_path / "a b.txt").write_bytes(data)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    output = cli("tag", "--format", "key")[1]
    assert "d0.14-18 bank%1:17:01::\n" in output
    assert cli("tag", "a b.txt", "--format", "key")[1] == output


def test_tag_then_convert(cli, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": TEXT, "page": 3}))
    assert cli("tag", "in.jsonl", "--format", "jsonl", "--output", "out.jsonl")[:2] == (0, "")
    line = json.loads((tmp_path / "out.jsonl").read_text())
    assert (line["text"], line["page"]) == (TEXT, 3)
    assert cli("convert", "out.jsonl", "--output", "train.spacy")[0] == 0
    (record,) = read_corpus(tmp_path / "train.spacy")
    assert gold_keys(record) == [(sense["text"], sense["key"]) for sense in line["senses"]]


def test_tag_then_score_agrees_with_evaluate(cli, tmp_path):
    shutil.copy(XML, tmp_path)
    assert cli("tag", XML.name, "--format", "key", "--output", "answers.txt")[0] == 0
    assert len((tmp_path / "answers.txt").read_text().splitlines()) == 5
    report = json.loads(cli("score", GOLD, "answers.txt", GOLD, "--json")[1])
    result = json.loads(cli("evaluate", XML, "--json")[1])[str(XML)]
    assert report["answers"][0]["f1"] == result["f1"]
    assert (result["first_sense_f1"], result["pos"]["NOUN"]["n_instances"]) == (80, 4)
    (tmp_path / "wrong.txt").write_text(re.sub(" .*", " wrong", GOLD.read_text()))
    p_value = json.loads(cli("score", GOLD, "wrong.txt", GOLD, "--json")[1])["p_value"]
    assert p_value == pytest.approx(2 / 2**5, abs=0.01)  # five swaps, all or none


def test_evaluate_raw_text_counts_function_words(cli):
    assert "function: 0 of 6" in cli("evaluate", XML, "--raw-text")[1]


def test_evaluate_keeps_instances_that_share_an_id(cli):
    shutil.copy(XML, "twin.data.xml")
    shutil.copy(GOLD, "twin.gold.key.txt")
    cli("convert", XML, "twin.data.xml", "--output", "both.spacy")
    result = json.loads(cli("evaluate", "both.spacy", "--json")[1])["both.spacy"]
    assert result["n_instances"] == 10


def test_convert_reports_unknown_keys(cli):
    status, _, messages = cli("convert", DATA / "br-x01.xml", "--output", "a.spacy")
    assert status == 0
    assert "2 not used: their key is not in the inventory (such as see%2:99:00::" in messages


def test_wordnet_commands(cli, inventory, tiny_bert, tmp_path):
    assert "installed already" in cli("wordnet", "install", "mini:1")[2]
    assert cli("wordnet", "compile", "mini:1", "--output", "inventory")[0] == 0
    assert (tmp_path / "inventory").read_bytes() == inventory.to_bytes()
    assert cli("wordnet", "embed", "inventory", "--encoder", tiny_bert, "-o", "glosses")[0] == 0
    vectors, neighbours, *_ = read_glosses(tmp_path / "glosses", inventory)
    assert vectors.shape == (inventory.n_synsets, 32)
    assert inventory.names[neighbours[inventory.names.index("bank.n.01"), 0]] == "place.n.01"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["tag", "absent.txt"], "not a file"),
        (["tag", "latin.txt"], "not UTF-8"),
        (["tag", "latin.txt", "--output", "latin.txt"], "also an input"),
        (["tag", "--text", "a", "--format", "pdf"], "--format"),
        (["tag", "--text", "a\udce9"], "not valid Unicode"),
        (["tag", "--text", "a", "--model", "absent"], "Can't load 'absent'"),
        (["tag", "--text", "a", "--model", "blank:de"], "spacy-wsd install de"),
        (["score", GOLD, "absent.txt"], "absent.txt"),
        (["score", GOLD, "other.txt"], "No id"),
        (["convert", "plain.jsonl", "--output", "a.spacy"], "no gold senses"),
        (["convert", "other.txt", "--output", "a.spacy"], "Can't tell the format"),
        (["evaluate", "plain.jsonl"], "no gold senses"),
        (["train", "absent.cfg", "--output", "run"], "absent.cfg"),
        (["wordnet", "install", "--from", "other.txt"], "not a WN-LMF"),
        (["wordnet", "compile", "--output", "a"], "spacy-wsd wordnet install"),
    ],
)
def test_a_mistake_gets_one_line(cli, tmp_path, args, message):
    (tmp_path / "latin.txt").write_bytes("café".encode("latin-1"))
    (tmp_path / "other.txt").write_text("stranger key\n")
    (tmp_path / "plain.jsonl").write_text('{"text": "a dog"}\n')
    status, output, messages = cli(*args)
    assert (status > 0, output, messages.count("\n")) == (True, "", 1)
    assert message in messages
    assert not (tmp_path / "a.spacy").exists()
