"""Other languages, other wordnets and glossaries."""

import io
import json
from pathlib import Path

import pytest
import spacy
from helpers import DATA, TEXTS, add_lexicon, keys, sense_pipe
from spacy.tokens import DocBin
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_wsd import WsdError
from spacy_wsd.inventory.glossary import read_glossary

GLOSSARY = """lemma,pos,id,definition,examples
Python,NOUN,python-lang,a programming language for writing software and scripts,
Zentrix,noun,zentrix,our cloud service for storing files,We moved the backups to Zentrix.
OR,n,or-room,operating room: a room in a hospital for surgery,
"""
HEADER = "lemma,pos,id,definition\n"


@pytest.fixture(scope="module", autouse=True)
def lexicons(italian):
    add_lexicon("bare", "en", [("dog", 1, "")], {1: ("", "")})
    senses = [("bank", 7, "bank%1:17:01::"), ("bank", 8, "bank%1:14:00::")]
    senses += [("tweet", 9, "tweet%1:11:00::"), ("tweet", 6, "tweet%1:10:09::")]
    synsets = dict.fromkeys([7, 8, 9], ("", "")) | {6: ("", "a message posted on social media")}
    add_lexicon("newer", "en", senses, synsets)


pytestmark = pytest.mark.usefixtures("in_a_new_folder")


def tagger(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd_tagger", config=config)
    return nlp


@pytest.mark.parametrize("name", ["multilingual", "blstm", "seq2seq"])
def test_a_pipeline_for_another_language(cli, load_small, name, tmp_path):
    config = load_small(name, **{"training.max_steps": 60})
    config["components"][config["nlp"]["pipeline"][-1]]["multilingual"] = True
    english = train(init_nlp(config), tmp_path, stdout=io.StringIO())[1]
    status, _, messages = cli("build", "--model", english, "--lexicon", "mini-it:1", "-o", "it")
    assert (status, "1 senses have no link" in messages) == (0, True)
    nlp = spacy.load("it")
    doc = nlp.make_doc("Le oche del papa e del papà sull'altra riva.")
    found = [doc[target.tokens[0]].text for target in sense_pipe(nlp).find_targets(doc)]
    assert (nlp.lang, found) == ("it", ["oche", "papà", "riva"])
    doc._.sense_targets = [{"start": 3, "end": 7}]
    (goose,) = nlp(doc)._.senses
    assert (goose.key, goose.lemma, goose.lexicon) == ("mini-it-oca-3", "oca", "mini-it:1")
    assert (goose.synset, goose.name, goose.supersense) == (
        "00000010-n",
        "goose.n.01",
        "noun.animal",
    )
    # The tiny encoders know only English, so its words surround the ambiguous Italian one.
    instance = '<instance id="t{}" lemma="banco" pos="NOUN">bank</instance>'
    texts = (
        f"<text><sentence><wf>{before}</wf>{instance.format(i)}<wf>{after}</wf></sentence></text>"
        for i, (before, after) in enumerate(text.split("bank") for text in TEXTS[:2])
    )
    Path("a.data.xml").write_text(f"<corpus>{''.join(texts)}</corpus>")
    Path("a.gold.key.txt").write_text(gold := "t0 00000002-n\nt1 00000003-n\n")
    assert cli("tag", "a.data.xml", "--model", "it", "--format", "key")[1] == gold
    (result,) = json.loads(cli("evaluate", "a.data.xml", "--model", "it", "--json")[1]).values()
    assert (result["f1"], result["first_sense_f1"]) == (100, 50)


def test_another_english_wordnet_gives_its_own_ids():
    nlp = tagger(lexicon="newer:1")
    (bank,) = nlp("We sat on the bank of the river.")._.senses
    assert (bank.key, bank.synset, bank.lexicon) == ("bank%1:17:01::", "00000007-n", "newer:1")
    assert (
        keys(nlp("She posted an angry tweet to her followers online."))[0][1] == "tweet%1:10:09::"
    )
    assert keys(nlp("We heard the tweet of a small bird."))[0][1] == "tweet%1:11:00::"


def test_a_database_folder(cli):
    assert "Name it" in cli("wordnet", "install", "--from", DATA / "wndb")[2]
    assert cli("wordnet", "install", "folder:1", "--from", DATA / "wndb")[0] == 0
    (sense,) = tagger(lexicon="folder:1")("The geese flew south.")._.senses
    assert (sense.synset, sense.name, sense.hypernyms) == (
        "00000200-n",
        "goose.n.01",
        ["bird.n.01"],
    )
    assert (sense.definition, sense.examples) == ("a large water bird", ["the goose hissed"])


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["tag", "--text", "a", "--lexicon", "absent:1"], "not installed"),
        (["tag", "--text", "a", "--lexicon", "mini-it:1"], "is 'it', but this pipeline's is 'en'"),
        (["build", "-o", "a", "--lexicon", "mini-it:1"], "reads only English"),
        (["build", "-o", "a", "--lexicon", "bare:1"], "neither ILI links to omw-en:2.0 nor def"),
    ],
)
def test_a_lexicon_that_cannot_serve(cli, args, message):
    status, _, messages = cli(*args)
    assert (status, message in messages, Path("a").exists()) == (1, True, False)


def test_a_glossary_on_top_of_wordnet_is_saved_with_its_pipeline(blank):
    Path("terms.csv").write_text(GLOSSARY)
    tagger(glossary="terms.csv").to_disk("saved")
    Path("terms.csv").unlink()
    nlp = spacy.load("saved")
    assert dict(keys(nlp("I wrote the program in Python.")))["Python"] == "python-lang"
    assert dict(keys(nlp("The python swallowed a rat.")))["python"] == "python%1:05:00::"
    found = dict(keys(nlp("The surgeon took him to the OR for an hour or two.")))
    assert (found["OR"], "or" in found) == ("or-room", False)
    data = DocBin(docs=[nlp("Ask Zentrix about the river.")], store_user_data=True).to_bytes()
    _, term, river = next(DocBin().from_bytes(data).get_docs(blank.vocab))._.senses
    assert (term.lexicon, river.lexicon) == ("glossary:terms", "omw-en:2.0")
    assert term.definition == "our cloud service for storing files"
    assert term.supersense.startswith("noun.")


def test_a_glossary_alone(cli):
    rows = [("fire", "verb", 1, "dismiss from a job"), ("fire", "verb", 2, "shoot a gun")]
    fields = ("lemma", "pos", "id", "definition")
    Path("a.jsonl").write_text(
        "\n".join(json.dumps(dict(zip(fields, r, strict=True))) for r in rows)
    )
    nlp = tagger(glossary="a.jsonl", glossary_only=True)
    texts = ["The boss fired two lazy workers.", "The soldier fired his rifle."]
    assert [keys(doc) for doc in nlp.pipe(texts)] == [[("fired", "1")], [("fired", "2")]]


def test_a_glossary_as_a_spreadsheet_saves_it():
    Path("a.csv").write_text(GLOSSARY)
    saved = GLOSSARY.replace(",", ";").replace("lemma;pos", "Our terms\n\nLemma;Part of speech")
    Path("b.csv").write_text(saved, "utf-8-sig", newline="\r\n")
    assert [(*t[1:4], t.gloss[1:]) for t in read_glossary(Path("b.csv"))] == [
        (*t[1:4], t.gloss[1:]) for t in read_glossary(Path("a.csv"))
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + "a,n,x,one\nb,n,x,two\n", "line 3: the id 'x' is repeated from line 2"),
        (HEADER + "a,n,x,one\nb,n,y, \n", "line 3: the definition is missing"),
        (HEADER + "a,pronoun,x,one\n", "line 2: pos is"),
        (HEADER + "a,n,x y,one\n", "line 2: .* has a space"),
        (HEADER + "a,n,x,one, two\n", "line 2: has 5 cells"),
        (HEADER, "has no rows"),
        ("word,meaning\na,b\n", "needs a header"),
    ],
    ids=range(7),
)
def test_a_bad_glossary(text, message):
    Path("a.csv").write_text(text)
    with pytest.raises(WsdError, match=message):
        read_glossary(Path("a.csv"))
