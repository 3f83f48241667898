import io
from functools import partial

import pytest
import spacy
import srsly
from helpers import RECORDS, TEXTS, gold_keys, keys
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_wsd import WsdError
from spacy_wsd.bridge.model import network_of
from spacy_wsd.encoders.piece_encoder import window_of
from spacy_wsd.files.staging import digest_of
from spacy_wsd.workflow import release, teach


def test_a_bundled_model_runs_at_the_window_it_was_trained_with(load_small, prepared, tmp_path):
    settings = {"components.wsd_tagger.model.tok2vec.window": 12, "training.max_steps": 30}
    _, folder = train(init_nlp(load_small("tagger", **settings)), tmp_path, stdout=io.StringIO())
    release.main("bundled", folder, tmp_path / "bundled", prepared / "train.spacy", steps=2)
    copy = spacy.blank("en")
    model = srsly.read_json(tmp_path / "bundled" / "model.json")
    tagger = copy.add_pipe("wsd_tagger", config={"model": model}).from_disk(tmp_path / "bundled")
    assert window_of(tagger.model) == 12
    assert (tmp_path / "bundled" / "definitions").stat().st_size
    with pytest.raises(WsdError, match="window of 12, but the config asks for 96"):
        spacy.load(folder, config={"components.wsd_tagger.model.tok2vec.window": 96})


WRITTEN = """@ bank NOUN 100
bank%1:17:01:: 45 a
We saw geese on the [bank].
> geese [bank]
bank%1:14:00:: 45 b
The [bank] lent money.
modern-bank-noun-1 10 c = a store of ice cream
You can eat ice cream in a [bank].
@ turkey NOUN 100
turkey%1:11:00:: 100 a
The game called a [turkey].
> game [turkey]
@ names
They called [Bank] off.
"""


def test_from_the_written_corpus_to_a_release_that_only_a_better_one_replaces(
    load_small, prepared, tiny_bert, cli, tmp_path, monkeypatch
):
    load_small("accurate").to_disk(config := tmp_path / "accurate.cfg")
    (written := tmp_path / "written.txt").write_text(WRITTEN)
    semcor, teacher, output = prepared / "train.spacy", tmp_path / "teacher", tmp_path / "bundled"
    monkeypatch.setattr(teach, "Recipe", partial(teach.Recipe, encoder_rate=3e-3, head_rate=1e-2))
    teach.main(config, written, semcor, teacher, first_steps=20, steps=60, n_process=1)
    options = ["--dev", semcor, "--encoder", tiny_bert, "--steps", 100, "--learn-rate", 0.01]
    assert (
        cli("distill", teacher, semcor, "-o", tmp_path / "student", *options, "--n-process", 1)[0]
        == 0
    )
    student = tmp_path / "student" / "model-best"
    release.main("bundled", student, output, semcor, teacher, steps=1, written=written)
    record = srsly.read_json(output / "release.json")
    assert record["teacher"]["recipe"]["steps"] == 60
    assert record["teacher"]["written"] == digest_of([written])
    assert record["distillation"]["texts"] == digest_of([semcor])
    nlp = spacy.blank("en")
    config = {"model": srsly.read_json(output / "model.json")}
    evidence = network_of(
        nlp.add_pipe("wsd_tagger", config=config).from_disk(output).model
    ).evidence
    assert evidence.shares[:, 0].tolist() == [45, 45, 100, 10]
    assert evidence.modern_synsets.norm(dim=1).tolist() == pytest.approx([1], abs=0.01)
    assert keys(nlp(TEXTS[1])) == gold_keys(RECORDS[1])

    weights = (output / "network").read_bytes()
    init_nlp(load_small("tagger")).to_disk(tmp_path / "untrained")
    with pytest.raises(WsdError, match="and stays"):
        release.main("bundled", tmp_path / "untrained", output, semcor, steps=0)
    assert (output / "network").read_bytes() == weights
