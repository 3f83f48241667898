"""UFSAC, NAF, SemCor's SGML and the gloss corpus."""

import gzip
import io
import re
import tracemalloc

import pytest
from helpers import DATA, ROOT, gold_keys

from spacy_wsd import WsdError
from spacy_wsd.corpora.docs import write_docbin
from spacy_wsd.corpora.formats import read_corpus
from spacy_wsd.corpora.glosstag import read_tagged_definitions

SENTENCE = """<sentence><word surface_form="The" pos="DT"/>
<word surface_form="recent" wn30_key="recent%3:00:00:past:00" pos="JJ"/>
<word surface_form="ice_cream" wn30_key="ice_cream%1:13:00::;ice%1:13:01::"/></sentence>"""
NAF = """<NAF><text><wf id="a" sent="1">Ann</wf><wf id="b" sent="1">called</wf>
<wf id="c" sent="1">it</wf><wf id="d" sent="1">off</wf></text><terms>
<term id="t0" lemma="person"><span><target id="a"/></span><externalReferences>
<externalRef reftype="lexical_key" reference="1:03:00::"/></externalReferences></term>
<term id="t1" lemma="call_off"><span><target id="b"/><target id="d"/></span><externalReferences>
<externalRef reftype="lexical_key" reference="2:41:03::" confidence="0.2"/>
<externalRef reference="call_off%2:41:00::" confidence="0.8"/></externalReferences></term>
</terms></NAF>"""


def ufsac(n_sentences):
    return f"<corpus><document><paragraph>{SENTENCE * n_sentences}</paragraph></document></corpus>"


def test_ufsac(tmp_path):
    (tmp_path / "a.xml.gz").write_bytes(gzip.compress(ufsac(1).encode()))
    (record,) = read_corpus(tmp_path / "a.xml.gz")
    assert record.text == "The recent ice cream"
    assert [item.keys for item in record.instances] == [
        ("recent%5:00:00:past:00",),
        ("ice_cream%1:13:00::", "ice%1:13:01::"),
    ]


def test_one_huge_document_converts_in_constant_memory(tmp_path, blank, monkeypatch):
    monkeypatch.setattr("spacy_wsd.corpora.docs._PART_CHARACTERS", 400)
    monkeypatch.setattr("spacy_wsd.files.xml.MAX_SENTENCES", 10)
    peaks = []
    for n_sentences in (10, 50, 250):
        (tmp_path / "a.xml").write_text(ufsac(n_sentences))
        tracemalloc.start()
        write_docbin(blank, read_corpus(tmp_path / "a.xml"), tmp_path / "a.spacy")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]
    assert sum(len(record.instances) for record in read_corpus(tmp_path / "a.spacy")) == 500


def test_naf(tmp_path):
    (tmp_path / "a.naf").write_text(NAF)
    (record,) = read_corpus(tmp_path)
    assert gold_keys(record) == [("called off", "call_off%2:41:00::")]
    assert [(item.end, item.kind) for item in record.senseless] == [(3, "name")]


def test_naf_in_a_language_that_elides(tmp_path):
    naf = NAF.replace("<NAF>", '<NAF xml:lang="fr">').replace(">Ann<", ">l'<")
    (tmp_path / "a.naf").write_text(naf)
    assert [record.text for record in read_corpus(tmp_path)] == ["l'called it off"]


def test_sgml_reads_as_its_xml_does(tmp_path):
    sgml = re.sub(r'<\?.*\?>\n|"', "", (DATA / "br-x01.xml").read_text())
    (tmp_path / "br-x01").write_text(sgml, newline="\r\n")
    assert list(read_corpus(tmp_path / "br-x01")) == list(read_corpus(DATA / "br-x01.xml"))
    (tmp_path / "br-x01").write_text(sgml[:400])
    with pytest.raises(WsdError, match="truncated"):
        list(read_corpus(tmp_path / "br-x01"))


def keys_of(name, prefix=""):
    records = (r for r in read_corpus(ROOT / "assets" / name) if r.id.startswith(prefix))
    return [set(item.keys) for record in records for item in record.instances]


@pytest.mark.external
def test_real_files_agree_with_their_twins():
    ufsac, unified = keys_of("ufsac-semeval2007task17.xml"), keys_of("ALL.data.xml", "semeval2007")
    differences = [
        ours < theirs for ours, theirs in zip(ufsac, unified, strict=True) if ours != theirs
    ]
    assert differences == [False, True, True, True, True]  # docs/formats.md explains them
    assert keys_of("semcor3.0-br-a01.naf") == keys_of("semcor-sgml-br-a01")


def test_the_gloss_corpus_gives_only_what_annotators_tagged():
    xml = b"""<wordnet><synset><gloss><def id="d">
    <cf tag="un"><glob tag="man">
    <id sk="call_off%2:41:00::"/></glob>call</cf> <cf tag="un">off</cf>
    <wf tag="man"> <id sk="recent%3:00:00:past:00"/>recent</wf>
    <wf tag="man"> <id sk="purposefully_ignored%0:00:00::"/>big</wf>
    <wf tag="auto"> <id sk="game%1:04:00::"/>games</wf><wf type="punc">;</wf></def>
    <ex><wf tag="man"><id sk="see%2:39:00::"/>saw</wf></ex></gloss>
    <gloss><def><wf tag="un">untagged</wf></def></gloss></synset></wordnet>"""
    (record,) = read_tagged_definitions(io.BytesIO(xml), "verb.xml")
    assert record.text == "call off recent big games;"
    assert gold_keys(record) == [("recent", "recent%5:00:00:past:00")]
