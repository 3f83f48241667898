"""`spacy-wsd install`, and what is particular to a language."""

import json
import shutil
from pathlib import Path

import pytest
import spacy
from helpers import ROOT, add_lexicon, keys

from spacy_wsd import WsdError
from spacy_wsd.inventory.compiler import compile_inventory
from spacy_wsd.inventory.facts.tables import synset_links
from spacy_wsd.pipeline.languages import LEXICONS, language_folder
from spacy_wsd.targets.finder import TargetFinder
from spacy_wsd.targets.morphology import morphology_of

pytestmark = pytest.mark.usefixtures("in_a_new_folder")

WORDNET = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="small-pt" label="Small" language="pt" email="" license="MIT" version="1">
<LexicalEntry id="e1"><Lemma writtenForm="manga" partOfSpeech="n"/>
<Sense id="fruit" synset="s1"/><Sense id="sleeve" synset="s2"/></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="uma" partOfSpeech="n"/><Sense id="x" synset="s1"/>
</LexicalEntry>
<Synset id="s1" ili="{}" partOfSpeech="n"/><Synset id="s2" ili="{}" partOfSpeech="n"/>
</Lexicon></LexicalResource>"""


def test_before_it_is_installed(cli):
    with pytest.raises(WsdError, match="Run `spacy-wsd install nl`"):
        spacy.blank("nl").add_pipe("wsd_tagger")
    assert "`spacy-wsd install nl`" in cli("tag", "--language", "nl", "--text", "bank")[2]
    assert "no model for the language 'xq'" in cli("install", "xq")[2]
    status, _, message = cli("install", "nl", "--from", ROOT / "tests/data/mini-wordnet.xml")
    assert status == 1 and "no WN-LMF wordnet of the language 'nl'" in message


def test_every_language_has_its_function_words():
    lines = (ROOT / "spacy_wsd/targets/function_words.txt").read_text("utf-8").splitlines()
    assert {line.split()[0] for line in lines} == {"#", *LEXICONS}


@pytest.mark.external
@pytest.mark.parametrize("language", LEXICONS)
def test_every_language_has_a_tokenizer_and_lemmas(language):
    word = min(morphology_of(language).function_words, key=lambda word: (-len(word), word))
    assert spacy.blank(language)(f"{word}.")[0].text.startswith(word)


def test_a_german_noun_is_no_name_for_its_capital():
    add_lexicon("mini-de", "de", [("Koch", 1, ""), ("Er", 1, "")], {1: ("", "")})
    doc = spacy.blank("de")("Er sah die Köche und Frau Koch.")
    found = TargetFinder(compile_inventory("mini-de:1"))(doc)
    assert [(doc[t.tokens[0]].text, t.optional) for t in found] == [
        ("Köche", False),
        ("Koch", True),
    ]


@pytest.mark.external
def test_from_install_to_a_pipeline_that_needs_no_installation(cli, bundled):
    """It downloads the encoder."""
    inventory = bundled.get_pipe("wsd_tagger").inventory
    synsets = [
        inventory.wn_ids[inventory.synset_ids[name]] for name in ("mango.n.02", "sleeve.n.01")
    ]
    Path("pt.xml").write_text(WORDNET.format(*(ili for ili, _ in synset_links(synsets))))
    status, _, message = cli("install", "pt", "--from", "pt.xml", "--encoder", ".")
    assert (
        status == 1 and "Can't load the encoder" in message and not language_folder("pt").exists()
    )
    assert cli("install", "pt", "--from", "pt.xml")[0] == 0
    assert "installed already" in cli("install", "pt")[2]
    nlp = spacy.blank("pt")
    assert nlp.add_pipe("wsd_tagger").runtime == "ONNX Runtime"
    texts = ["Comi uma manga madura e doce.", "Ele arregaçou as mangas da camisa."]
    expected = [[("manga", "fruit")], [("mangas", "sleeve")]]
    assert [keys(nlp(text)) for text in texts] == expected
    record = json.loads(cli("tag", "--language", "pt", "--text", texts[0], "--format", "jsonl")[1])
    assert record["senses"][0]["name"] == "mango.n.02"
    nlp.to_disk("saved")
    shutil.rmtree(language_folder("pt"))
    assert keys(spacy.load("saved")(texts[1])) == expected[1]
