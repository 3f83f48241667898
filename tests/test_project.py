"""The workflow, and the examples in the docs."""

import re
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT


def run_project(folder, *args):
    for name in ("configs", "scripts", "assets/sample"):
        shutil.copytree(ROOT / name, folder / name, dirs_exist_ok=True)
    shutil.copy(ROOT / "project.yml", folder)
    command = [sys.executable, "-m", "spacy", "project", *args]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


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
def test_python_examples_run(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    namespace = {}
    exec("\n".join(blocks), namespace)
    assert namespace["doc"]._.senses
