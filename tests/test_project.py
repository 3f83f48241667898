"""The workflow, and the examples in the docs."""

import os
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, assert_same_output, blocks_of


def run_project(folder, *args):
    for name in ("configs", "assets/sample"):
        shutil.copytree(ROOT / name, folder / name, dirs_exist_ok=True)
    shutil.copy(ROOT / "project.yml", folder)
    env = (
        os.environ | {"SPACY_CONFIG_OVERRIDES": "--training.max_steps 60"}
        if "demo" in args
        else None
    )
    command = [sys.executable, "-m", "spacy", "project", *args]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


def test_demo(tmp_path):
    result = run_project(tmp_path, "run", "demo")
    assert result.returncode == 0, result.stderr
    assert "bank%1:17:01::" in result.stdout
    assert (tmp_path / "training" / "demo" / "model-best" / "config.cfg").exists()


def test_training_stops_at_bad_assets(tmp_path):
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets" / "semcor.zip").write_bytes(b"PK\x03\x04")
    (tmp_path / "assets" / "ALL.data.xml").write_text("404: Not Found")
    result = run_project(tmp_path, "run", "train")
    assert result.returncode != 0
    for problem in ("zip is truncated", "ALL.data.xml does not hold", "xz is missing"):
        assert problem in result.stderr


@pytest.mark.parametrize("page", ["README.md", "docs/tagging.md"])
def test_python_examples_print_what_the_docs_say(page, capsys):
    text = (ROOT / page).read_text("utf-8")
    exec("\n".join(blocks_of(text, "python")), {})
    assert_same_output(capsys.readouterr().out, "".join(blocks_of(text, "text")))


def test_a_pipeline_without_us_imports_next_to_nothing_and_keeps_its_extensions():
    script = """
import sys, spacy
from spacy.tokens import Doc, Token
Token.set_extension("sense", default="mine")
doc = spacy.blank("en")("dog")
Doc.set_extension("senses", default="also mine")
print(doc[0]._.sense, doc._.senses, *sorted(m for m in sys.modules if m.startswith("spacy_wsd")))
print(doc._.sense_targets, doc[0]._.sense)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).splitlines() == [
        "mine also mine spacy_wsd spacy_wsd.errors spacy_wsd.registry",
        "None mine",
    ]
