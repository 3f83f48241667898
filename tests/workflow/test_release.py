import io

import pytest
import spacy
import srsly
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_wsd import WsdError
from spacy_wsd.encoders.piece_encoder import window_of
from spacy_wsd.workflow import release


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
