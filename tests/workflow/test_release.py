import io

import pytest
import spacy
import srsly
from helpers import RECORDS, TEXTS, gold_keys, keys
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_wsd import WsdError
from spacy_wsd.bridge.model import network_of
from spacy_wsd.encoders.piece_encoder import window_of
from spacy_wsd.workflow import release, tune_written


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
    load_small, prepared, tmp_path
):
    _, folder = train(init_nlp(load_small("tagger")), tmp_path, stdout=io.StringIO())
    (written := tmp_path / "written.txt").write_text(WRITTEN)
    semcor, tuned, output = prepared / "train.spacy", tmp_path / "tuned", tmp_path / "bundled"
    tune_written.main(str(folder), written, semcor, tuned, steps=3)
    encoders = [(path / "wsd_tagger" / "encoder").read_bytes() for path in (folder, tuned)]
    assert encoders[0] != encoders[1]
    release.main("bundled", tuned, output, semcor, steps=1, written=written, semcor=semcor)
    record = srsly.read_json(output / "release.json")
    assert record["tuning"]["recipe"]["steps"] == 3
    assert record["written"] == record["tuning"]["inputs"]["written"]
    nlp = spacy.blank("en")
    config = {"model": srsly.read_json(output / "model.json")}
    evidence = network_of(
        nlp.add_pipe("wsd_tagger", config=config).from_disk(output).model
    ).evidence
    assert evidence.shares[:, 0].tolist() == [45, 45, 100, 10]
    assert keys(nlp(TEXTS[1])) == gold_keys(RECORDS[1])

    weights = (output / "network").read_bytes()
    init_nlp(load_small("tagger")).to_disk(tmp_path / "untrained")
    with pytest.raises(WsdError, match="and stays"):
        release.main("bundled", tmp_path / "untrained", output, semcor, steps=0)
    assert (output / "network").read_bytes() == weights
