"""The guides' `sh` and `python` blocks, run in order in an empty folder."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from helpers import DATA, ROOT, assert_same_output, blocks_of

pytestmark = pytest.mark.external

CORPORA = "corpus/train/semcor.spacy", "corpus/dev"


def run_page(name, folder, replace=(), **variables):
    text = (ROOT / "docs" / name).read_text("utf-8")
    for old, new in replace:
        assert old in text
        text = text.replace(old, str(new))
    blocks = re.findall(r"```(sh|python)\n(.*?)```(?:\s*```text\n(.*?)```)?", text, re.DOTALL)
    assert blocks
    if all(language == "python" for language, *_ in blocks):
        blocks = [("python", "\n".join(b[1] for b in blocks), "".join(b[2] for b in blocks))]
    shutil.copytree(ROOT / "configs", folder / "configs")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    env = os.environ | {"PATH": path} | {key: str(value) for key, value in variables.items()}
    for language, code, shown in blocks:
        command = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
        result = subprocess.run(
            [*command, code], cwd=folder, env=env, capture_output=True, text=True
        )
        assert result.returncode == 0, code + result.stderr[-2000:]
        if shown.strip():
            assert_same_output(result.stdout, shown)


@pytest.mark.parametrize("name", ["corpus-study.md", "glossaries.md", "adapting.md"])
def test_a_guide(name, tmp_path):
    run_page(name, tmp_path)


def test_wordnets(tmp_path):
    """On a miniature database, since the real one takes minutes."""
    changes = [("~/nltk_data/corpora/wordnet31", DATA / "wndb"), ("on the bank", "by the goose")]
    run_page("wordnets.md", tmp_path, changes, WN_DATA_DIR=tmp_path / "wn")


def test_languages(cli, load_small, italian, prepared, tmp_path):
    load_small("multilingual", **{"training.max_steps": 5}).to_disk(tmp_path / "config.cfg")
    assert cli("train", tmp_path / "config.cfg", "-o", tmp_path / "training/multilingual")[0] == 0
    load_small("blstm", **{"training.max_steps": 5}).to_disk(tmp_path / "blstm.cfg")
    (tmp_path / "en-it.vec").write_text("2 2\nbank 0 1\nbanche 0 1\n")
    changes = [("omw-it:2.0", italian), ("configs/blstm.cfg", "blstm.cfg")]
    changes += [(path, prepared / "train.spacy") for path in CORPORA]
    run_page("languages.md", tmp_path, changes)
    assert spacy.load(tmp_path / "bilingual-it").vocab["banche"].vector.tolist() == [0, 1]
    assert "spacy-wsd>=" in next(tmp_path.glob("packages/it_wsd-*/meta.json")).read_text()


def test_recipes_and_definitions_on_the_real_wordnet(tmp_path):
    env = os.environ | {"WN_DATA_DIR": str(tmp_path / "new" / "wn")}
    command = [sys.executable, "-m", "spacy_wsd"]
    source = ROOT / "assets" / "omw-en-2.0.tar.xz"
    subprocess.run([*command, "wordnet", "install", "--from", source], env=env, check=True)
    table = subprocess.check_output([*command, "tag", "--text", "On the bank of a river."], env=env)
    assert b"sloping land" in table
    run_page("recipes.md", tmp_path, WN_DATA_DIR=env["WN_DATA_DIR"])


def test_the_services_examples(address, browser, tmp_path):
    run_page("service.md", tmp_path, [("http://127.0.0.1:8000", address)])
    text = (
        (ROOT / "docs" / "service.md").read_text("utf-8").replace("http://127.0.0.1:8000", address)
    )
    (script,), (shown,) = blocks_of(text, "js"), blocks_of(text, "text")
    page = browser.new_page()
    page.goto(f"{address}/health")
    with page.expect_console_message(lambda message: message.type == "log") as message:
        page.evaluate(f"async () => {{{script}}}")
    assert message.value.text == shown.strip()
