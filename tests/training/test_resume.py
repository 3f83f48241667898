import pytest
import spacy
from helpers import ROOT

from spacy_wsd import WsdError
from spacy_wsd.training.checkpoints import RunFolder
from spacy_wsd.training.loop import train

SHORT = {
    "training.max_steps": 9,
    "training.eval_frequency": 3,
    "training.dropout": 0.2,
    "training.batcher.size": 10,
}


@pytest.fixture
def config(load_small):
    return load_small("tagger", **SHORT)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def last_weights(folder):
    return spacy.load(folder / "checkpoints" / "step-9").get_pipe("wsd_tagger").to_bytes()


@pytest.mark.parametrize("name", ["tagger", "accurate"])
def test_a_stopped_run_ends_with_the_same_weights(load_small, name, tmp_path, monkeypatch, capsys):
    config = load_small(name, **SHORT)
    train(config, tmp_path / "whole")
    save = RunFolder.save

    def die_while_saving(self, nlp, step, score):
        if step == 6:
            self.checkpoint(step).mkdir()
            raise KeyboardInterrupt
        save(self, nlp, step, score)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(RunFolder, "save", die_while_saving)
        train(config, tmp_path / "stopped")
    capsys.readouterr()
    best = train(config, tmp_path / "stopped")
    messages = capsys.readouterr().err
    assert "Going on from step 3." in messages
    assert "Tuning glosses" not in messages
    whole = spacy.load(tmp_path / "whole" / "model-best")
    assert spacy.load(best).config["initialize"] == whole.config["initialize"]
    assert last_weights(tmp_path / "stopped") == last_weights(tmp_path / "whole")


def test_predicting_between_update_and_step_changes_no_weight(config, tmp_path):
    train(config, tmp_path / "plain")
    config["training"]["annotating_components"] = ["wsd_tagger"]
    train(config, tmp_path / "annotating")
    assert last_weights(tmp_path / "annotating") == last_weights(tmp_path / "plain")


def test_a_rerun_touches_nothing(config, tmp_path):
    best = train(config, tmp_path)
    before = snapshot(tmp_path)
    assert train(config, tmp_path) == best
    config["system"]["seed"] = 1
    with pytest.raises(WsdError, match="another config or corpus"):
        train(config, tmp_path)
    assert snapshot(tmp_path) == before


def test_a_folder_from_spacy_train_is_left_alone(config, tmp_path):
    (tmp_path / "model-best").mkdir()
    with pytest.raises(WsdError, match="already holds a model"):
        train(config, tmp_path)


def test_glosses_of_another_inventory(config, tmp_path):
    config["paths"]["inventory"] = str(ROOT / "spacy_wsd" / "bundled" / "inventory")
    with pytest.raises(WsdError, match="made for another inventory"):
        train(config, tmp_path)
