"""Every component on a GPU. Each run gets a process, since choosing a GPU can't be undone."""

import json
import os
import subprocess
import sys

import pytest
from helpers import RECORDS, SMALL_CONFIGS, TEXTS, gold_keys
from thinc.compat import has_cupy_gpu

pytestmark = pytest.mark.skipif(not has_cupy_gpu, reason="needs a GPU and the `gpu` extra")


def run(*args):
    env = os.environ | {"USE_HUB_KERNELS": "0"}  # a `transformer` component would download them
    result = subprocess.run(
        [sys.executable, "-m", *map(str, args)], capture_output=True, text=True, env=env
    )
    assert result.returncode == 0, result.stdout[-1500:] + result.stderr[-2500:]
    return result.stdout


def tag(folder, *args):
    path = folder / "texts.jsonl"
    path.write_text("".join(json.dumps({"text": text}) + "\n" for text in TEXTS))
    lines = run("spacy_wsd", "tag", path, "--format", "jsonl", *args).splitlines()
    return [json.loads(line)["senses"] for line in lines]


def keys(docs):
    return [[(sense["text"], sense["key"]) for sense in senses] for senses in docs]


@pytest.mark.parametrize("name", SMALL_CONFIGS)
def test_a_config_trains_on_a_gpu_and_predicts_on_both(name, load_small, tmp_path):
    load_small(f"{name}+en_core_web_sm").to_disk(tmp_path / "config.cfg")
    run("spacy", "train", tmp_path / "config.cfg", "--output", tmp_path, "--gpu-id", 0)
    for gpu_id in (0, -1):
        found = tag(tmp_path, "--model", tmp_path / "model-last", "--gpu-id", gpu_id)
        assert keys(found) == [gold_keys(record) for record in RECORDS]


def test_the_bundled_model_agrees_with_itself_on_a_cpu(tmp_path):
    assert keys(tag(tmp_path, "--gpu-id", 0)) == keys(tag(tmp_path))
