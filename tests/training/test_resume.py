import pytest
import spacy
from helpers import ROOT
from spacy.util import load_config, registry

from spacy_wsd import WsdError
from spacy_wsd.training import stages
from spacy_wsd.training.checkpoints import RunFolder
from spacy_wsd.training.configs import train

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


def test_a_stage_before_the_first_checkpoint_goes_on_too(load_small, tmp_path, monkeypatch):
    config = load_small("accurate", **SHORT)
    train(config, tmp_path / "whole")
    calls, backward = [], stages.backward

    def die_once(losses):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return backward(losses)

    monkeypatch.setattr(stages, "backward", die_once)
    monkeypatch.setattr(stages, "SECONDS_BETWEEN_SAVES", 0)
    with pytest.raises(KeyboardInterrupt):
        train(config, tmp_path / "stopped")
    train(config, tmp_path / "stopped")
    n_both = len(calls)
    train(config, tmp_path / "again")
    assert n_both == len(calls) - n_both + 1
    assert last_weights(tmp_path / "stopped") == last_weights(tmp_path / "whole")
    assert not list((tmp_path / "stopped").glob(".*"))


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.cfg")), ids=lambda p: p.stem)
def test_a_longer_run_learns_to_its_end(path):
    config = load_config(path, {"training.max_steps": 5000})
    for block in (config.interpolate()["training"], dict(config["training"])):
        optimizer = registry.resolve({"optimizer": block["optimizer"]})["optimizer"]
        for _ in range(4999):
            optimizer.step_schedules()
        assert optimizer.learn_rate > 0


def test_a_schedule_that_ends_early_is_refused(config, tmp_path):
    config["training"]["optimizer"]["learn_rate"]["total_steps"] = 6
    with pytest.raises(WsdError, match="would be 0 from step 6 to 9"):
        train(config, tmp_path)
