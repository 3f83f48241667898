import io

import pytest
import spacy
from helpers import TEXTS, examples, keys, sense_pipe
from spacy.tokens import Doc
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

import spacy_wsd
from spacy_wsd import WsdError
from spacy_wsd.targets.tree import Link, Parse

WORDS = "The man destroys confidence in banks".split()
UNITS = [(1,), (2,), (3,), (5,)]


def parsed(vocab, heads, deps):
    pos = "DET NOUN VERB NOUN ADP NOUN".split()
    return Doc(vocab, WORDS, heads=heads, deps=deps.split(), pos=pos, tags=pos, lemmas=WORDS)


@pytest.mark.parametrize(
    ("heads", "deps", "relation"),
    [
        ([1, 2, 2, 2, 3, 4], "NMOD SUB ROOT OBJ NMOD PMOD", "NMOD"),  # CoNLL-X, as in the paper
        ([1, 2, 2, 2, 3, 4], "det nsubj ROOT dobj prep pobj", "prep"),
        ([1, 2, 2, 2, 5, 3], "det nsubj ROOT dobj case nmod", "nmod"),
    ],
)
def test_the_papers_sentence(blank, heads, deps, relation):
    parse = Parse(parsed(blank.vocab, heads, deps))
    _, subject, _, object_, *_ = deps.split()
    expected = [Link(1, subject), Link(-1), Link(1, object_), Link(2, relation, ("in",))]
    assert parse.tree(UNITS) == expected
    assert parse.chain(UNITS) == [Link(-1), Link(0), Link(1), Link(2, "", ("in",))]
    assert [link.parent for link in parse.tree([(1,), (3,), (5,)])] == [-1, -1, 1]


@pytest.mark.external
def test_the_component_finds_the_tree_of_figure_1_in_raw_text():
    nlp = spacy.load("en_core_web_sm")
    pipe = nlp.add_pipe("wsd_tree_crf")
    pipe.initialize(lambda: examples(nlp))
    _, subject, verb, object_, _, noun, _ = doc = nlp(" ".join(WORDS) + ".")
    assert pipe.tree(doc) == [
        ((verb,), (subject,), "nsubj", ()),
        ((verb,), (object_,), "dobj", ()),
        ((object_,), (noun,), "prep", ("in",)),
    ]


@pytest.fixture(scope="module")
def trained(load_small, tmp_path_factory):
    nlp = init_nlp(load_small("tree_crf", **{"training.max_steps": 40}))
    return train(nlp, tmp_path_factory.mktemp("crf"), stdout=io.StringIO())


def test_a_doc_without_a_parse(trained):
    nlp = trained[0]
    with nlp.select_pipes(disable="parser"), pytest.raises(WsdError, match="Add a `parser`"):
        nlp(TEXTS[0])


def test_an_explanation_adds_up(trained):
    nlp = trained[0]
    doc = nlp(TEXTS[1])
    why = sense_pipe(nlp).explain(doc[1])
    assert (why.key, why.runner_up) == ("bank%1:14:00::", "bank%1:17:01::")
    assert sum(r.weight for r in why.features + why.neighbours) == pytest.approx(why.margin, 1e-4)
    assert next(r.weight for r in why.features if r.feature == "nearby lemma: money") > 0
    assert [(r.key, r.weight > 0) for r in why.neighbours] == [(keys(doc)[1][1], True)]
    with pytest.raises(WsdError, match="no sense"):
        sense_pipe(nlp).explain(doc[-1])


def test_the_command_and_the_page(cli, trained):
    nlp, folder = trained
    output = cli("explain", "bank", "--text", TEXTS[1], "--model", folder)[1]
    assert output.startswith("bank: bank%1:14:00:: over bank%1:17:01::")
    assert "neighbour: saw" in output
    assert "displacy-arrow" in spacy_wsd.render(nlp(TEXTS[1]))
