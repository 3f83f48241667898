"""One suite for every shipped config, each trained by spaCy on the miniature lexicon."""

import io
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
from helpers import (
    DATA,
    RECORDS,
    SMALL_CONFIGS,
    TEXTS,
    assert_same_senses,
    examples,
    gold_keys,
    keys,
    parse,
    parsed_examples,
    sense_pipe,
)
from spacy.training.initialize import init_nlp
from spacy.training.loop import train
from spacy.util import load_model_from_config

from spacy_wsd import WsdError
from spacy_wsd.bridge.optimizers import Adadelta
from spacy_wsd.corpora.records import Record
from spacy_wsd.inventory.bundled import FOLDER

EXPECTED = [gold_keys(record) for record in RECORDS]


CONFIGS = [
    *SMALL_CONFIGS,
    "seq2seq+transformer",
    "neural_tree_crf+transformer",
    pytest.param("tree_crf+en_core_web_sm", marks=pytest.mark.external),
]


@pytest.fixture(scope="module", params=CONFIGS)
def config(request, load_small):
    return load_small(request.param)


@pytest.fixture(scope="module")
def trained(config, tmp_path_factory):
    return train(init_nlp(config), tmp_path_factory.mktemp("run"), stdout=io.StringIO())


@pytest.fixture
def nlp(trained):
    return trained[0]


@pytest.fixture
def folder(trained):
    return trained[1]


def test_it_learns_its_training_set(nlp):
    assert [keys(nlp(text)) for text in TEXTS] == EXPECTED
    assert nlp.meta["performance"]["wsd_f"] == 1


def test_batches_threads_and_processes_change_nothing(nlp):
    texts = ["", *TEXTS, " ".join(TEXTS), "\n", TEXTS[0]]
    alone = [nlp(text) for text in texts]
    # Thinc's shim for a `transformer` component turns dropout back on under other threads' feet.
    with ThreadPoolExecutor(1 if "transformer" in nlp.pipe_names else 4) as pool:
        threaded = list(pool.map(nlp, texts))
    for docs in (nlp.pipe(texts), threaded, nlp.pipe(texts, n_process=2, batch_size=2)):
        assert_same_senses(docs, alone)


def test_gold_changes_no_prediction(nlp):
    """The reference Docs carry gold, parts of speech and sentences."""
    assert_same_senses([nlp(eg.reference) for eg in examples(nlp)], nlp.pipe(TEXTS))


def test_saving_changes_nothing(nlp, folder):
    from_bytes = load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    loaded = spacy.load(folder)
    for copy in (loaded, from_bytes, pickle.loads(pickle.dumps(loaded))):
        for text in TEXTS:
            assert [s.to_dict() for s in copy(text)._.senses] == [
                s.to_dict() for s in nlp(text)._.senses
            ]


def test_a_compact_model_agrees_and_still_trains(folder, tmp_path):
    nlp = spacy.load(folder)
    sense_pipe(nlp).compact()
    nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert [keys(nlp(text)) for text in TEXTS] == EXPECTED
    corrected = parse("The [bank|bank%1:17:01::] lent money for a saw.")
    optimizer = nlp.create_optimizer()
    optimizer.learn_rate = 1.0 if isinstance(optimizer, Adadelta) else 0.01
    for step in range(100):
        nlp.update(parsed_examples(nlp, [corrected]), sgd=optimizer)
        if step % 5 == 4 and keys(nlp(corrected.text))[:1] == gold_keys(corrected):
            break
    assert keys(nlp(corrected.text))[0] == ("bank", "bank%1:17:01::")


@pytest.mark.parametrize("filler", ["They ate. ", "qzxj ", "x" * 900 + " "], ids=range(3))
def test_the_last_word_of_a_long_text_is_read(nlp, filler):
    """Its candidates are scored, and its vector depends on it, where the model has vectors."""
    bank, turkey = (nlp(filler * 300 + word) for word in ("bank", "turkey"))
    bank._.sense_targets = [{"start": bank[-1].idx, "end": len(bank.text)}]
    (sense,) = nlp(bank)._.senses
    assert sense.score + sum(s.score for s in sense.alternatives) == pytest.approx(1, abs=1e-3)
    encoder = sense_pipe(nlp).model.get_ref("tok2vec")
    if encoder.name != "no_encoder":
        last = [encoder.predict([doc])[0][-1, :-1] for doc in (bank, turkey)]
        assert abs(last[0] - last[1]).max() > 1e-5


def test_an_update_without_gold_or_words_has_no_loss(folder):
    nlp = spacy.load(folder)
    batch = parsed_examples(nlp, [Record("They ate."), Record("A bank.")])
    assert nlp.update(batch)[nlp.pipe_names[-1]] == 0
    # The loss of gold that the model has learned by heart can round to zero.
    unlearned = parse("We saw geese on the river [bank|bank%1:14:00::].")
    batch += parsed_examples(nlp, [Record(""), unlearned])
    assert nlp.update(batch)[nlp.pipe_names[-1]] > 0


@pytest.mark.parametrize("part", ["cfg", "inventory", "encoder", "network"])
def test_a_truncated_model(nlp, folder, tmp_path, part):
    path = shutil.copytree(folder, tmp_path / "model") / nlp.pipe_names[-1] / part
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(WsdError, match=rf"{part}.*truncated"):
        spacy.load(tmp_path / "model")


def test_another_inventory(nlp, folder, tmp_path):
    shutil.copy(
        FOLDER / "inventory", shutil.copytree(folder, tmp_path / "model") / nlp.pipe_names[-1]
    )
    with pytest.raises(WsdError, match="another inventory"):
        spacy.load(tmp_path / "model")


def test_an_untrained_config_gets_no_bundled_weights(config):
    tagger = sense_pipe(load_model_from_config(config, auto_fill=True))
    with pytest.raises(WsdError, match="spacy train"):
        tagger.warm_up()


@pytest.mark.parametrize(
    ("record", "message"),
    [(Record("A bank."), "no gold senses"), (parse("A [bank|b:1]."), "no gold key fits")],
)
def test_training_needs_gold(config, record, message):
    nlp = load_model_from_config(config, auto_fill=True)
    frozen = nlp.select_pipes(disable=nlp.config["training"]["frozen_components"])
    with frozen, pytest.raises(WsdError, match=message):
        nlp.initialize(lambda: examples(nlp, [record]))


def test_evaluate(cli, folder):
    status, output, _ = cli("evaluate", DATA / "mini.data.xml", "--model", folder)
    assert status == 0
    assert output.splitlines()[-1].split() == ["VERB", "1", "100.0", "100.0", "100.0", "100.0"]


@pytest.mark.parametrize("config", ["transformer"], indirect=True)
def test_a_listener_without_its_transformer(nlp):
    with nlp.select_pipes(disable="transformer"), pytest.raises(WsdError, match="only zeros"):
        nlp(TEXTS[0])
