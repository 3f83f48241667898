import gzip
import json
from pathlib import Path

import conllu
import pandas as pd
import pytest
from spacy.tokens import DocBin

import spacy_wsd

pytestmark = pytest.mark.usefixtures("in_a_new_folder")

TEXT = "They called the wedding off.\n\nWe sat on the bank of the river, null and void."
CONLLU = """# sent_id = s1
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_
1\tDo\tdo\tAUX\t_\t_\t3\taux\t_\t_
2\tn't\tnot\tPART\t_\t_\t3\tadvmod\t_\t_
3\teat\teat\tVERB\t_\tMood=Imp\t0\troot\t_\tNote=kept
4\tice\tice\tNOUN\t_\t_\t5\tcompound\t_\t_
5\tcream\tcream\tNOUN\t_\t_\t3\tobj\t_\tSpaceAfter=No
6\t.\t.\tPUNCT\t_\t_\t3\tpunct\t_\t_

"""


@pytest.fixture(autouse=True)
def records(in_a_new_folder):
    first = {"id": "=HYPERLINK(1)", "text": TEXT, "key": "-5", "note": "tab\tand\nline"}
    lines = [first, {"text": ""}, {"text": "A bank lent money to a bank.", "later": [1]}]
    Path("in.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))


def test_tsv_loads_into_pandas_and_runs_no_formula(cli, bundled):
    status, _, messages = cli("tag", "in.jsonl", "--format", "tsv", "--output", "out.tsv.gz")
    assert (status, messages.count("wordnet install")) == (0, 1)
    frame = pd.read_csv("out.tsv.gz", sep="\t", keep_default_na=False)
    direct = pd.DataFrame(spacy_wsd.rows(bundled(TEXT)))
    assert frame[frame.doc == 0][direct.columns].equals(direct)
    assert "null" in " ".join(direct.text)
    first = frame.iloc[0]
    assert (first.text, first.start, first.end) == ("called off", 5, 27)
    assert (first.id, first.input_key, first.note) == ("'=HYPERLINK(1)", "-5", "tab\tand\nline")
    assert json.loads(frame.iloc[-1].more) == {"later": [1]}


def test_conllu_from_text(cli):
    sentences = conllu.parse(cli("tag", "in.jsonl", "--format", "conllu")[1])
    assert [s.metadata["text"] for s in sentences[:2]] == TEXT.split("\n\n")
    called, off = sentences[0][1]["misc"], sentences[0][4]["misc"]
    assert (called["Sense"], called["TokenRange"]) == ("call_off%2:41:00::", "5:11")
    assert (off["SenseOf"], off["SpaceAfter"]) == ("2", "No")


def test_conllu_keeps_its_tokens_and_columns(cli):
    Path("in.conllu").write_bytes(b"\xef\xbb\xbf" + CONLLU.replace("\n", "\r\n").encode())
    (sentence,) = conllu.parse(cli("tag", "in.conllu", "--format", "conllu")[1])
    assert (sentence[4]["misc"]["Sense"], sentence[5]["misc"]["SenseOf"]) == (
        "ice_cream%1:13:00::",
        "4",
    )
    for word in sentence:
        word["misc"] = {
            k: v for k, v in (word["misc"] or {}).items() if k in ("Note", "SpaceAfter")
        }
    assert sentence.serialize() == CONLLU
    record = json.loads(cli("tag", "in.conllu", "--format", "jsonl")[1])
    assert (record["id"], record["text"]) == ("s1", "Don't eat ice cream.")


def test_docbin(cli, bundled, blank):
    assert cli("tag", "in.jsonl", "--format", "docbin", "--output", "out.spacy")[0] == 0
    first, empty, last = DocBin().from_disk("out.spacy").get_docs(blank.vocab)
    assert [s.to_dict() for s in first._.senses] == [s.to_dict() for s in bundled(TEXT)._.senses]
    assert len(empty) == 0
    assert last.user_data["spacy_wsd.source"] == {"doc": 2, "offset": 0, "fields": '{"later": [1]}'}


def test_counts_and_a_concordance(cli):
    cli("tag", "in.jsonl", "--format", "jsonl", "--output", "out.jsonl.gz")
    assert len(gzip.decompress(Path("out.jsonl.gz").read_bytes()).splitlines()) == 3
    rows = [line.split("\t") for line in cli("count", "out.jsonl.gz", "--tsv")[1].splitlines()]
    assert [(row[0], row[2], row[5], row[6]) for row in rows[1:3]] == [
        ("bank", "bank%1:14:00::", "2", "0.667"),
        ("bank", "bank%1:17:01::", "1", "0.333"),
    ]
    _, line = cli("concordance", "bank.n.01", "out.jsonl.gz", "--width", 11, "--tsv")[
        1
    ].splitlines()
    source, start, _, *context, _ = line.split("\t")
    assert (source, start, context) == (
        "'=HYPERLINK(1)",
        "44",
        ["sat on the", "bank", "of the riv"],
    )
    status, _, message = cli("count", "in.jsonl")
    assert status == 1
    assert "line 1: is not a record that" in message
