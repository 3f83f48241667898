import io
import json
import shutil
import tracemalloc
import zipfile

import pytest
from helpers import DATA, RECORDS, gold_keys, parse

from spacy_wsd import WsdError
from spacy_wsd.corpora.docs import write_docbin
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.unified import read_unified
from spacy_wsd.corpora.wordnet_examples import read_wordnet_examples
from spacy_wsd.files.text import STANDARD_INPUT


def senseless(record):
    return [(record.text[item.start : item.end], item.kind) for item in record.senseless]


def read_line(tmp_path, line):
    path = tmp_path / "a.jsonl"
    path.write_text(line if isinstance(line, str) else json.dumps(line), encoding="utf-8")
    return list(read_corpus(path))


def test_semcor():
    (record,) = read_corpus(DATA / "br-x01.xml")
    assert record.text == "Mr. Banks has called it off.\n\nGoose Bank can't see over-all banks."
    assert record.sentence_starts == [0, 30]
    assert gold_keys(record) == [
        ("called off", "call_off%2:41:00::"),
        ("see", "see%2:99:00::"),
        ("over-all", "overall%5:00:00:whole:00"),
        ("banks", "bank%1:17:01::"),
    ]
    assert record.instances[-1].keys == ("bank%1:17:01::", "bank%1:14:00::")
    expected = [("Mr. Banks", "name"), ("has", "auxiliary"), ("it", "function"), ("ca", "function")]
    assert senseless(record) == expected


def test_semcor_archive(tmp_path):
    path = tmp_path / "semcor.zip"
    with zipfile.ZipFile(path, "w") as archive:
        archive.write(DATA / "br-x01.xml", "semcor/brown1/tagfiles/br-x01.xml")
    assert [record.id for record in read_corpus(path)] == ["brown1/br-x01"]
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(WsdError, match="truncated"):
        list(read_corpus(path))


def test_unified():
    (record,) = read_corpus(DATA / "mini.data.xml")
    assert (
        record.text == 'We saw geese on the river\'s bank. The bank lent us money for "ice cream".'
    )
    assert gold_keys(record)[-1] == ("ice cream", "ice_cream%1:13:00::")
    assert (record.instances[0].lemma, record.instances[0].pos) == ("see", "VERB")
    assert [word for word, _ in senseless(record)] == ["We", "on", "the", "The", "us", "for"]


def test_unified_from_standard_input(monkeypatch):
    path = DATA / "mini.data.xml"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert list(read_unified(STANDARD_INPUT)) == list(read_unified(path))


def write_unified(folder, body, keys, language="en"):
    (folder / "a.data.xml").write_text(f'<corpus lang="{language}">{body}</corpus>', "utf-8")
    (folder / "a.gold.key.txt").write_text(keys)
    return folder / "a.data.xml"


def one_text(*names):
    words = "".join(f'<instance id="{name}">bank</instance>' for name in names)
    return f"<text><sentence>{words}</sentence></text>"


@pytest.mark.parametrize(
    ("language", "words", "text"),
    [
        ("fr", "jusqu' à l'", "jusqu'à l'eau"),
        ("it", "dell\u2019", "dell\u2019eau"),
        ("en", "goin' to", "goin' to eau"),
    ],
)
def test_an_elided_word_leans_on_the_next(tmp_path, language, words, text):
    body = f'<text><sentence><wf>{words}</wf><instance id="t">eau</instance></sentence></text>'
    (record,) = read_corpus(write_unified(tmp_path, body, "t k", language))
    assert (record.text, gold_keys(record)) == (text, [("eau", "k")])


def test_keys_in_any_order_and_on_several_lines(tmp_path):
    (record,) = read_corpus(write_unified(tmp_path, one_text("01", "1"), "1 x\n01 y\n1 z x\n"))
    assert [item.keys for item in record.instances] == [("y",), ("x", "z")]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (one_text("a") + one_text("a"), "needs its own id"),
        (one_text("a"), r"1 keys have no instance \(such as b\)"),
        (one_text(), "has no <instance>"),
    ],
    ids=range(3),
)
def test_ids_that_do_not_pair_up(tmp_path, body, message):
    with pytest.raises(WsdError, match=message):
        list(read_corpus(write_unified(tmp_path, body, "a x\nb y\n")))


def test_ids_and_keys_stay_out_of_memory(tmp_path):
    peaks = []
    for n_instances in (2000, 10_000):
        names = [f"t{i}" for i in range(n_instances)]
        path = write_unified(tmp_path, "".join(map(one_text, names)), " k\n".join([*names, ""]))
        tracemalloc.start()
        assert sum(len(record.instances) for record in read_corpus(path)) == n_instances
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_windows_files_read_the_same(tmp_path):
    for name in ("mini.data.xml", "mini.gold.key.txt"):
        data = (DATA / name).read_bytes().replace(b"\n", b"\r\n")
        (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + data + b"\r\n")
    assert list(read_corpus(tmp_path / "mini.data.xml")) == list(
        read_corpus(DATA / "mini.data.xml")
    )


@pytest.mark.parametrize(
    ("name", "n_bytes", "message"),
    [
        ("mini.data.xml", 600, "truncated or is not well-formed"),
        ("mini.gold.key.txt", 29, "4 instances have no key"),
        ("mini.gold.key.txt", 35, "line 2"),
    ],
)
def test_truncated_unified(tmp_path, name, n_bytes, message):
    for path in DATA.glob("mini.*"):
        shutil.copy(path, tmp_path)
    (tmp_path / name).write_bytes((DATA / name).read_bytes()[:n_bytes])
    with pytest.raises(WsdError, match=message):
        list(read_corpus(tmp_path / "mini.data.xml"))


def test_missing_gold(tmp_path):
    with pytest.raises(WsdError, match=r"mini\.gold\.key\.txt is missing"):
        list(read_corpus(shutil.copy(DATA / "mini.data.xml", tmp_path / "mini.data.xml")))


def test_jsonl(tmp_path):
    senses = [{"ranges": [[4, 7]], "key": None}, {"ranges": [[8, 11]], "key": "see%2:39:00::"}]
    line = {"text": "You can see it", "senses": senses}
    (record,) = read_line(tmp_path, line)
    assert gold_keys(record) == [("see", "see%2:39:00::")]
    assert senseless(record) == [("can", "other")]
    (record,) = read_line(tmp_path, line | {"complete": True})
    assert {word for word, _ in senseless(record)} == {"You", "can", "it"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "a ba', "truncated"),
        ("[" * 100_000, "nested"),
        ({"body": "bank"}, '"text"'),
        ({"text": "bank", "senses": [{"ranges": [[0, 9]], "key": "k"}]}, "mark no word"),
        ({"text": "bank", "senses": [{"ranges": [[0, 4]]}]}, 'needs a "key"'),
        ({"text": "a bank", "senses": [{"ranges": [[0, 4]], "text": "bank"}]}, "edited"),
        ({"text": "bank", "senses": [{"ranges": [[0, 4]], "key": "k"}] * 2}, "overlaps"),
    ],
    ids=range(7),
)
def test_bad_jsonl(tmp_path, line, message):
    with pytest.raises(WsdError, match=rf"a\.jsonl, line 1: .*{message}"):
        read_line(tmp_path, line)


def test_docbin_keeps_gaps_and_parts_of_tokens(blank, tmp_path):
    records = [*RECORDS, parse("A sand[bank|bank%1:17:01::] or two. More.")]
    write_docbin(blank, records, tmp_path / "a.spacy")
    copies = list(read_corpus(tmp_path / "a.spacy"))
    for record, copy in zip(records, copies, strict=True):
        assert (copy.text, copy.instances) == (record.text, record.instances)
        assert copy.senseless == record.senseless
    assert copies[-1].sentence_starts == [0, 19]


def test_truncated_docbin(blank, tmp_path):
    path = tmp_path / "a.spacy"
    write_docbin(blank, RECORDS, path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(WsdError, match="truncated"):
        list(read_corpus(path))


def test_wordnet_examples_skip_a_lemma_that_occurs_twice(blank, finder):
    found = [gold_keys(record) for record in read_wordnet_examples(blank, finder)]
    assert found == [[("bank", "bank%1:17:01::")], [("called off", "call_off%2:41:00::")]]
