"""What spaCy's users do with pipelines."""

import shutil
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
import srsly
import torch
from helpers import RECORDS, ROOT, keys
from spacy.cli._util import app
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.cli.package import get_meta
from typer.testing import CliRunner

from spacy_wsd import WsdError
from spacy_wsd.corpora.docs import write_docbin

TEXT = "Send the report on Slack."


@pytest.fixture(autouse=True)
def glossary(in_a_new_folder):
    Path("terms.csv").write_text(
        "lemma,pos,id,definition\nSlack,n,slack-app,a program for sending chat messages at work"
    )


@pytest.fixture(scope="module")
def saved(bundled, tmp_path_factory):
    bundled.to_disk(folder := tmp_path_factory.mktemp("saved"))
    return folder


def tagger(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("wsd_tagger", config=config)
    return nlp


def test_a_second_tagger_adds_to_the_first_from_any_folder(bundled, monkeypatch):
    nlp = tagger()
    nlp.add_pipe("wsd_tagger", "terms", config={"glossary": "terms.csv", "glossary_only": True})
    monkeypatch.chdir("..")
    assert keys(nlp(TEXT)) == [*keys(bundled(TEXT))[:2], ("Slack", "slack-app")]
    with nlp.select_pipes(enable="terms"):
        assert (
            keys(nlp("Mrs. Slack sold her farm."))
            == keys(nlp("He took up the slack in the rope."))
            == []
        )


def test_an_override_takes_effect_or_raises(saved):
    nlp = spacy.load(saved, config={"components.wsd_tagger.glossary": "terms.csv"})
    assert keys(nlp(TEXT))[-1] == ("Slack", "slack-app")
    assert nlp("Ask Mr. Slack for a loan.")[2]._.sense is None
    nlp.to_disk("terms")
    for setting, value, message in [
        ("glossary", None, "saved with"),
        ("glossary_only", True, "saved with"),
        ("lexicon", "absent:1", "not installed"),
    ]:
        with pytest.raises(WsdError, match=message):
            spacy.load("terms", config={f"components.wsd_tagger.{setting}": value})


def test_a_failed_save_leaves_the_old_component(saved, bundled, monkeypatch):
    shutil.copytree(saved, "old")
    write = Path.write_bytes

    def fill_up(path, data):
        if path.name == "network":
            raise OSError(28, "No space left on device")
        write(path, data)

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(OSError, match="No space"):
        tagger(glossary="terms.csv").to_disk("old")
    assert keys(spacy.load("old")(TEXT)) == keys(bundled(TEXT))


@pytest.mark.parametrize("part", ["inventory", "definitions", "encoder", "network"])
def test_a_damaged_file_is_named(saved, part):
    path = shutil.copytree(saved, Path("copy")) / "wsd_tagger" / part
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)
    with pytest.raises(WsdError, match=f"'{part}' of .* damaged"):
        spacy.load("copy")


def test_assemble_keeps_the_bundled_model(bundled):
    Path("a.cfg").write_text(
        '[nlp]\nlang = "en"\npipeline = ["x"]\n[components]\n[components.x]\nfactory = "wsd_tagger"'
    )
    assert CliRunner().invoke(app, ["assemble", "a.cfg", "out"]).exit_code == 0
    assert keys(spacy.load("out")(TEXT)) == keys(bundled(TEXT))


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("*.cfg")), ids=lambda p: p.stem)
def test_every_config_is_printed_and_passes_debug_config(cli, path, prepared):
    assert cli("config", path.stem)[1] == path.read_text()
    if "source = " not in path.read_text() or spacy.util.is_package("en_core_web_sm"):
        corpora = dict.fromkeys(["paths.train", "paths.dev"], str(prepared / "train.spacy"))
        debug_config(path, overrides=corpora)
        if path.stem == "demo":
            write_docbin(spacy.blank("en"), RECORDS * 20, Path("many.spacy"))  # spaCy wants 100
            debug_data(path, config_overrides=corpora | {"paths.train": "many.spacy"})


def test_a_package_has_the_notices_and_no_upper_bound(saved):
    meta = get_meta(saved, srsly.read_json(saved / "meta.json"))
    (ours,) = (name for name in meta["requirements"] if "wsd" in name)
    assert ours.startswith("spacy-wsd>=") and "<" not in ours
    assert "Princeton University" in (saved / "wsd_tagger" / "NOTICES").read_text("utf-8")


def test_the_weights_go_to_the_device_that_the_component_was_made_on(monkeypatch):
    nlp = tagger()
    monkeypatch.setattr(
        "spacy_wsd.bridge.shim.get_torch_default_device", lambda: torch.device("meta")
    )
    with ThreadPoolExecutor(1) as pool:
        assert keys(pool.submit(nlp, "A dog.").result()) == [("dog", "dog%1:05:00::")]


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = (
        path.parent.relative_to(ROOT).parts for path in (ROOT / "spacy_wsd").rglob("__init__.py")
    )
    assert set(listed) == {*map(".".join, found), "spacy_wsd.configs"}
