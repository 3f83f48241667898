import gzip
import io
import json
import struct
from pathlib import Path

import documents
import pytest
from documents import PARAGRAPHS
from PIL import Image

from spacy_wsd.files.messages import progress_bar, say

pytestmark = pytest.mark.usefixtures("in_a_new_folder")
FILES = documents.every_kind()


def lemmas(records):
    return [sense["lemma"] for record in records for sense in record["senses"]]


@pytest.mark.parametrize("name", FILES)
def test_every_kind_gives_the_words_of_the_plain_text(tag, bundled, name):
    Path(name).write_bytes(FILES[name])
    status, records, _ = tag(name)
    assert status == 0
    assert lemmas(records) == [s.lemma for s in bundled("\n\n".join(PARAGRAPHS))._.senses]
    for record in records:
        assert all(s["text"] == record["text"][slice(*s["ranges"][0])] for s in record["senses"])


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("a.pdf", {"page": 2}),
        ("a.epub", {"chapter": 2}),
        ("a.xml", {"chapter": 2}),
        ("a.xlsx", {"sheet": "S1", "row": 4, "input_row": 7}),
        ("a.vtt", {"cue": 2, "start_time": 2.0, "end_time": 3.5}),
        ("a.eml", {"subject": "Wolves", "attachments": ["map.png"]}),
    ],
)
def test_a_record_keeps_where_it_came_from(tag, name, fields):
    Path(name).write_bytes(FILES[name])
    assert tag(name)[1][-1].items() >= (fields | {"file": name}).items()


def scan():
    Image.new("L", (8, 8)).save(data := io.BytesIO(), "PDF")
    return data.getvalue()


def understated(archive):
    """Its directory says that the last part has ten bytes."""
    place = archive.rindex(b"PK\1\2") + 24
    return archive[:place] + struct.pack("<I", 10) + archive[place + 4 :]


LOCK = '<e><CipherReference URI="book/text/c%200.xhtml"/></e>'
ENTITY = (
    b'<!DOCTYPE TEI [<!ENTITY e SYSTEM "good.txt">]><TEI><text><body><p>&e;</p></body></text></TEI>'
)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("b.pdf", scan(), "scanned"),
        ("b.pdf", documents.pdf(PARAGRAPHS, encrypt="secret"), "encrypted"),
        ("b.docx", b"\xd0\xcf\x11\xe0" + bytes(99), "encrypted"),
        ("b.epub", documents.epub(PARAGRAPHS, **{"META-INF/encryption.xml": LOCK}), "encrypted"),
        *((f"b.{k}", FILES[f"a.{k}"][:-30], "damaged") for k in ("docx", "xlsx", "epub", "rtf")),
        ("b.pdf", FILES["a.pdf"][:300], "damaged"),
        ("b.json", FILES["a.json"][:-9], "truncated"),
        ("b.docx", documents.zipped({"a": "a" * 200_000}), "unpacks past the limit"),
        ("b.docx", understated(documents.zipped({"a": "a" * 200_000})), "damaged"),
        ("b.pdf.gz", gzip.compress(bytes(200_000)), "over the limit"),
        ("b.tei", ENTITY, "undefined entity"),
        ("b.html", "<p>caf\xe9</p>".encode("latin-1"), "--encoding"),
    ],
    ids=range(15),
)
def test_a_bad_document_is_named_and_the_others_go_on(tag, monkeypatch, name, data, cause):
    monkeypatch.setattr("spacy_wsd.io.readers.source.MAX_UNPACKED", 100_000)
    Path(name).write_bytes(data)
    Path("good.txt").write_text("A dog.")
    status, records, messages = tag(name, "good.txt")
    assert (status, lemmas(records)) == (3, ["dog"])
    assert name in messages.splitlines()[0] and cause in messages.splitlines()[0]


def test_half_an_emoji_is_tagged_and_kept(tag):
    Path("a.jsonl").write_text('{"text": "\\udc00 A dog \\ud83d"}')
    (record,) = tag("a.jsonl")[1]
    assert (record["text"], record["senses"][-1]["ranges"]) == ("\udc00 A dog \ud83d", [[4, 7]])


@pytest.mark.parametrize(
    ("name", "table", "expected"),
    [
        ("a.csv", "n,sort,body\n1,text,A dog.\n2,film,A cat.\n", "looks like the header"),
        ("a.csv", "body\nA dog.\ntext\nA cat.\n", "looks like the header"),
        ("a.csv", "TEXT\n\nn;text\n1;A dog.\n2;A cat.\n", ["A dog.", "A cat."]),
        ("a.csv", "text\nA dog.\ntext\nA cat, a rat.\n", ["A dog.", "text", "A cat, a rat."]),
        ("a.tsv", 'n\ttext\n1\t"A dog.\n2\tA 9"\n', ['"A dog.', 'A 9"']),
        ("a.csv", 'n,text\n1,"A dog.\n2,A 9"\n', "takes in the next rows"),
        ("a.csv", 'n,text\n1,"Dear dog\nYours, cat"\n', ["Dear dog\nYours, cat"]),
    ],
    ids=range(7),
)
def test_a_table_gives_all_its_rows_or_names_the_doubt(tag, name, table, expected):
    Path(name).write_text(table)
    status, records, messages = tag(name)
    if isinstance(expected, str):
        assert status and expected in messages
    else:
        assert (status, [record["text"] for record in records]) == (0, expected)


def test_every_cell_passes_through(tag, cli):
    Path("a.csv").write_text(
        "text,input_text,senses,key,input_key,a,a,a 7,body\n1,2,3,4,5,6,7,8,A dog."
    )
    (record,) = tag("a.csv", "--text-column", "body")[1]
    assert sorted(v for v in record.values() if isinstance(v, str)) == [*"12345678", "A dog."]
    header, row = cli("tag", "a.csv", "--text-column", "body", "--format", "tsv")[1].splitlines()
    assert len(set(header.split("\t"))) == len(row.split("\t"))


def test_nothing_in_a_folder_is_skipped_in_silence(tag):
    for name in ("in/a.txt", "in/spare.parts/b.txt", "other/c.txt", "in/.d.txt", "in/e.odt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("A dog.")
    for name, target in {"linked": "../other", "loop": ".", "broken.txt": "absent"}.items():
        Path("in", name).symlink_to(target)
    _, records, messages = tag("in")
    assert [r["id"] for r in records] == ["in/a.txt", "in/linked/c.txt", "in/spare.parts/b.txt"]
    assert all(name in messages for name in (".d.txt", "e.odt", "loop", "broken.txt"))


def test_a_name_tells_the_format_and_outputs_are_not_read_again(cli, tag):
    Path("in").mkdir()
    Path("in/a.txt").write_text("A dog.")
    starts = {
        "jsonl": "{",
        "tsv": "doc\t",
        "csv": "doc,",
        "html": "<!",
        "conllu": "# ",
        "txt": "WORD",
    }
    starts |= {"key.txt": "d0.", "parquet": "PAR1", "spacy": "x"}
    for suffix, start in [*starts.items(), ("jsonl", "{")]:
        assert cli("tag", "in", "-o", f"in/out.{suffix}")[0] == 0
        assert Path(f"in/out.{suffix}").read_bytes().startswith(start.encode())
    assert len(tag("in")[1]) == 1
    assert "writes no .xlsx" in cli("tag", "in", "-o", "out.xlsx")[2]


def test_jsonl_is_at_most_fifty_times_its_text(cli):
    text = " ".join(PARAGRAPHS)
    assert len(cli("tag", "--text", text, "--format", "jsonl")[1]) < 50 * len(text)


def test_count_and_concordance_believe_a_corrected_key(cli, tag):
    (record,) = tag("--text", "A crane flew.")[1]
    record["senses"][0]["key"] = "crane%2:29:00::"
    Path("a.jsonl").write_text(json.dumps(record))
    row = cli("count", "a.jsonl", "--lemma", "crane", "--tsv")[1].splitlines()[1].split("\t")
    assert row[:5] == ["crane", "VERB", "crane%2:29:00::", "crane.v.01", "verb.body"]
    assert len(cli("concordance", "crane.v.01", "a.jsonl")[1].splitlines()) == 2
    assert len(cli("concordance", record["senses"][0]["name"], "a.jsonl")[1].splitlines()) == 1


def test_conllu_has_only_words_and_every_comment(cli):
    rows = cli("tag", "--text", "A\ndog.\n\n A cat.\n", "--format", "conllu")[1].splitlines()
    assert [row.split("\t")[1] for row in rows if "\t" in row] == "A dog . A cat .".split()
    given = "# no sign\n# a = 1\n# a = 2\n#tight\n1\tThe\t_\t_\t_\t_\t_\t_\t_\tBare|B=1|B=2\n\n"
    Path("a.conllu").write_text(given)
    assert cli("tag", "a.conllu", "--format", "conllu")[1] == given


def test_a_log_gets_plain_lines(capsys, monkeypatch):
    bar = progress_bar(None, "Tagging", total=4)
    for _ in range(3):
        bar.start_t -= 31
        bar.last_print_t -= 31
        bar.update()
        say("error: a line of its own")
    bar.close()
    log = capsys.readouterr().err
    assert [line[:7] for line in log.split("\n")] == ["Tagging", "error: "] * 3 + [""]
    assert "\r" not in log
