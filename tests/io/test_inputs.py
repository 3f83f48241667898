import gzip
import io
import json
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_wsd.files.text import MAX_RECORD
from spacy_wsd.jobs.chunks import cut

pytestmark = pytest.mark.usefixtures("in_a_new_folder")

FIRST, SECOND = "We sat on the bank, by the river.", 'The "mouse" ate; it slept.'
CLEAN = f'id,text\n1,"{FIRST}"\n2,"The ""mouse"" ate; it slept."\n'
SEMICOLONS = f'id;text\n1;{FIRST}\n2;"The ""mouse"" ate; it slept."\n'


def expected(bundled, *texts):
    return [(text, [sense.to_dict() for sense in bundled(text)._.senses]) for text in texts]


def keys(record):
    return [sense["key"] for sense in record["senses"]]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", CLEAN),
        ("a b.CSV", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("a.csv", CLEAN.replace("\n", "\r")),
        ("a.csv", CLEAN.replace("id,text", "id, TEXT ")),
        ("a.csv", "Reviews, 2026,\n,\n" + CLEAN.replace("\n2", "\n\n,\n2") + ",\n"),
        ("a.csv", SEMICOLONS),
        ("a.csv", "sep=;\n" + SEMICOLONS.replace("\n", ";;\n")),
        ("a.tsv", f"id\ttext\n1\t{FIRST}\n2\t{SECOND}"),
        ("a.csv.gz", CLEAN),
        (
            "a.jsonl.gz",
            f'{{"id": "1", "Text": "{FIRST}"}}\r\n\n{json.dumps({"id": "2", "text": SECOND})}',
        ),
    ],
    ids=range(10),
)
def test_files_as_people_save_them(tag, bundled, name, data):
    Path(name).write_bytes((gzip.compress if name.endswith("gz") else bytes)(data.encode()))
    status, records, _ = tag(name)
    assert (status, [record["id"] for record in records]) == (0, ["1", "2"])
    assert [(r["text"], r["senses"]) for r in records] == expected(bundled, FIRST, SECOND)


def test_one_column_needs_no_quotes(tag):
    Path("a.csv").write_text(f'text\n{FIRST}\n"Hi," he said.\n"two\nlines"\n')
    assert [r["text"] for r in tag("a.csv")[1]] == [FIRST, '"Hi," he said.', "two\nlines"]


def test_another_column_and_encoding(tag):
    Path("a.csv").write_text("text,Body\nshort,A café table.\n", "cp1252")
    assert "--encoding" in tag("a.csv")[2]
    (record,) = tag("a.csv", "--encoding", "cp1252", "--text-column", "body")[1]
    assert (record["text"], record["input_text"]) == ("A café table.", "short")


@pytest.mark.parametrize(
    ("name", "bad", "reason"),
    [
        ("a.csv", b"2,a,b", "has 3 cells"),
        ("a.csv", b'2,"never closed', "quote"),
        ("a.csv", b"2,caf\xe9", "not UTF-8"),
        ("a.jsonl", b'{"text": "cut', "JSON object"),
        ("a.jsonl", b'{"text": 5}', '"text" string'),
        ("a.jsonl", b'{"text": "caf\xe9"}', "not UTF-8"),
        ("a.jsonl", b'{"text": "a", "b": ' + b"[" * 60 + b"]" * 60 + b"}", "nested"),
        ("a.jsonl", b"[" * 100_000, "nested"),
        ("a.jsonl", b'{"text": "' + b"a" * MAX_RECORD + b'"}', "over the limit"),
    ],
    ids=range(9),
)
def test_a_bad_record_costs_only_itself(tag, name, bad, reason):
    good = b'1,"a dog"\n' if name == "a.csv" else b'{"text": "a dog"}\n'
    Path(name).write_bytes((b"id,text\n" if name == "a.csv" else b"\n") + good + bad + b"\n" + good)
    status, records, messages = tag(name)
    assert (status, [record["text"] for record in records]) == (3, ["a dog", "a dog"])
    assert f"{name}, line 3: " in messages
    assert reason in messages


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("a.csv", b"id,body\n1,a dog\n", "names 'text'"),
        ("a.csv", b"text,Text\na,b\n", "several columns"),
        ("a.txt", "a dog".encode("utf-16-le"), "--encoding"),
        ("a.txt.gz", gzip.compress(b"a dog" * 99)[:20], "truncated"),
        ("a.spacy", b"nothing", "not a .spacy file"),
        ("a.conllu", b"1 dog dog\n", "10 columns"),
    ],
    ids=range(6),
)
def test_a_file_with_no_good_record_leaves_the_old_output(tag, name, data, reason):
    Path(name).write_bytes(data)
    Path("out").write_text("old")
    status, _, messages = tag(name, "--output", "out")
    assert (status, messages.count("\n"), Path("out").read_text()) == (1, 1, "old")
    assert reason in messages


def test_a_folder(tag):
    for name in ("b.txt", "a/c.txt", ".git/config", "photo.png"):
        Path("my texts", name).parent.mkdir(parents=True, exist_ok=True)
        Path("my texts", name).write_text("a dog")
    status, records, messages = tag("my texts")
    assert (status, [r["id"] for r in records]) == (0, ["my texts/a/c.txt", "my texts/b.txt"])
    assert "photo.png" in messages
    assert "also an input" in tag("my texts", "--output", "my texts/b.txt")[2]


def test_standard_input_in_another_format(tag, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert [r["text"] for r in tag("--input-format", "csv")[1]] == [FIRST, SECOND]


def test_a_docbin_keeps_its_tokens(tag, blank):
    DocBin(docs=[Doc(blank.vocab, ["Mice", "eat", "ice cream", "."])]).to_disk("a.spacy")
    assert keys(tag("a.spacy")[1][0])[-1] == "ice_cream%1:13:00::"


def test_a_book_past_max_length(tag, bundled, monkeypatch):
    monkeypatch.setattr(bundled, "max_length", 15_000)
    loaded = bundled, bundled.get_pipe("wsd_tagger")
    monkeypatch.setattr(sys.modules["spacy_wsd.cli.tag"], "load_pipeline", lambda *_: loaded)
    book = "The dog sat on the bank of the\nriver. It called the game off.\n\n" * 290
    Path("unix.txt").write_bytes(book.encode())
    Path("windows.txt").write_bytes(b"\xef\xbb\xbf" + book.replace("\n", "\r\n").encode())
    unix, windows = tag("unix.txt", "windows.txt")[1]
    assert keys(unix) == keys(windows)
    assert keys(unix).count("river%1:17:00::") == 290
    text = windows["text"]
    assert text == book.replace("\n", "\r\n")
    assert all(s["text"] == " ".join(text[a:b] for a, b in s["ranges"]) for s in windows["senses"])


@given(
    st.lists(st.sampled_from(["a ", "b. ", "\n\n", "x" * 300, " "]), max_size=5),
    st.integers(0, 4000),
)
def test_chunks_cover_a_text_and_are_bounded(parts, n_repeats):
    text = "".join(parts) * n_repeats
    pieces = list(cut(text))
    assert (pieces[0][0], pieces[-1][1]) == (0, len(text))
    assert all(a[0] < a[1] == b[0] < b[1] for a, b in pairwise(pieces))
    assert all(len(text[a:b].split()) <= 4000 for a, b in pieces)
