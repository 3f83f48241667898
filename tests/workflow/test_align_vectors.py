"""Aligning word vectors, and building a language's pipeline with them."""

import io

import numpy as np
import pytest
import spacy
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_wsd import WsdError
from spacy_wsd.workflow import align_vectors, build_languages

pytestmark = pytest.mark.usefixtures("in_a_new_folder")


def save_vectors(folder, language, words, width=16):
    nlp, random = spacy.blank(language), np.random.default_rng(1)
    for word in words:
        nlp.vocab.set_vector(word, random.normal(size=width).astype("float32"))
    nlp.to_disk(folder)
    return str(folder)


def test_words_outside_the_dictionary_find_their_translations():
    random = np.random.default_rng(0)
    ours = random.normal(size=(200, 8)) + 3
    theirs = 5 * ours @ np.linalg.qr(random.normal(size=(8, 8)))[0] - 1
    aligned = align_vectors.align(theirs, ours, [(i, i) for i in range(100)])
    centre = ours[:100].mean(axis=0)
    directions = (ours - centre) / np.linalg.norm(ours - centre, axis=1, keepdims=True)
    assert ((aligned - centre) @ directions.T).argmax(axis=1).tolist() == list(range(200))


def test_the_dictionary_follows_shared_synsets(inventory, italian):
    pairs = align_vectors.read_dictionary(italian, inventory)
    assert {("banca", "bank"), ("riva", "bank"), ("oca", "goose")} <= set(pairs)
    assert "cosa" not in dict(pairs)


def test_a_pipeline_reads_its_languages_vectors(
    inventory, italian, load_small, tiny_vectors, tmp_path
):
    (tmp_path / "inventory").write_bytes(inventory.to_bytes())
    english = {"english": tiny_vectors, "inventory": tmp_path / "inventory"}
    aligned, run = tmp_path / "aligned", tmp_path / "run"
    for vectors, message in {
        "no_such_pipeline": "spacy download",
        save_vectors("empty", "it", []): "no table",
        save_vectors("other", "it", ["cosa"]): "No word",
    }.items():
        with pytest.raises(WsdError, match=message):
            align_vectors.main(vectors, italian, aligned / "it", **english)
    vectors = save_vectors("own", "it", ["banca", "riva", "oca", "sulla"], width=24)
    align_vectors.main(vectors, italian, aligned / "it", **english)

    config = load_small("blstm", **{"training.max_steps": 2, "training.eval_frequency": 1})
    config["components"]["wsd_tagger"]["multilingual"] = True
    run.mkdir()
    train(init_nlp(config), run, stdout=io.StringIO())
    (tmp_path / "unaligned").mkdir()
    save_vectors(tmp_path / "unaligned" / "it", "it", ["riva"], width=24)
    with pytest.raises(WsdError, match="24 wide"):
        build_languages.main(run, [italian], tmp_path / "unaligned")
    build_languages.main(run, [italian], aligned)
    nlp = spacy.load(tmp_path / "run-it")
    assert (nlp.vocab["sulla"].vector == spacy.load(aligned / "it").vocab["sulla"].vector).all()
    doc = nlp.make_doc("Sulla riva.")
    doc._.sense_targets = [{"start": 6, "end": 10}]
    assert [sense.text for sense in nlp(doc)._.senses] == ["riva"]
