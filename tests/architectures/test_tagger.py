import pytest
from helpers import examples, parse
from spacy.training.initialize import init_nlp


def loss_of(load_small, contrast, *marked):
    nlp = init_nlp(load_small("tagger", **{"components.wsd_tagger.model.contrast": contrast}))
    return nlp.update(examples(nlp, list(map(parse, marked))), sgd=False)["wsd_tagger"]


def test_contrast_sets_a_synset_against_those_of_other_words(load_small):
    goose, cream = "[geese|goose%1:05:00::]", "[ice|ice%1:27:00::]"
    assert loss_of(load_small, 1.0, goose) == pytest.approx(loss_of(load_small, 0.0, goose))
    plain, once, twice = (loss_of(load_small, weight, goose, cream) for weight in (0.0, 1.0, 2.0))
    assert once > plain + 0.01
    assert twice - once == pytest.approx(once - plain, rel=1e-3)
