import sys

import pytest

from spacy_wsd.cli.common import load_pipeline


@pytest.fixture(autouse=True)
def load_the_bundled_model_once(bundled, monkeypatch, tmp_path):
    def load(model, gpu_id):
        return load_pipeline(model) if model else (bundled, bundled.get_pipe("wsd_tagger"))

    monkeypatch.setattr(sys.modules["spacy_wsd.cli.tag"], "load_pipeline", load)
    monkeypatch.setattr(
        bundled.get_pipe("wsd_tagger"), "cfg", {**bundled.get_pipe("wsd_tagger").cfg}
    )
    monkeypatch.chdir(tmp_path)
