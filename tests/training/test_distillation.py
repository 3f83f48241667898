import io

import pytest
import spacy
import torch
from helpers import RECORDS, TEXTS, gold_keys, keys, sense_pipe
from spacy.training.initialize import init_nlp
from spacy.training.loop import train

from spacy_wsd import WsdError
from spacy_wsd.bridge.model import network_of
from spacy_wsd.encoders.piece_encoder import encoder_shim
from spacy_wsd.inventory.lexicon import read_gloss
from spacy_wsd.training.checkpoints import RunFolder


@pytest.fixture(scope="module")
def teacher(load_small, tmp_path_factory):
    nlp = init_nlp(load_small("accurate"))
    return train(nlp, tmp_path_factory.mktemp("teacher"), stdout=io.StringIO())[1]


@pytest.fixture
def distill(cli, teacher, prepared, tiny_bert, tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(TEXTS * 4))

    def run(output, *texts, more=()):
        options = ["--dev", prepared / "train.spacy", "--encoder", tiny_bert, "--steps", 200]
        options += ["--learn-rate", 0.01, "--batch-words", 80, "--n-process", 1]
        texts = texts or [tmp_path / "text.txt"]
        return cli("distill", teacher, *texts, "--output", tmp_path / output, *options, *more)

    return run


def test_a_student_learns_from_unlabelled_text_even_if_interrupted(distill, tmp_path, monkeypatch):
    assert distill("whole")[0] == 0
    student = spacy.load(tmp_path / "whole" / "model-best")
    for record in RECORDS:
        assert gold_keys(record) == keys(student(record.text))

    save = RunFolder.save

    def fail_late(self, nlp, step, score):
        if step > 100:
            raise OSError("No space left on device")
        save(self, nlp, step, score)

    with monkeypatch.context() as patch:
        patch.setattr(RunFolder, "save", fail_late)
        assert distill("resumed")[0] == 1
    assert distill("resumed")[0] == 0
    last = [spacy.load(tmp_path / run / "checkpoints" / "step-200") for run in ("whole", "resumed")]
    assert sense_pipe(last[0]).to_bytes() == sense_pipe(last[1]).to_bytes()


def test_a_student_starts_from_a_trained_tagger(distill, teacher, tmp_path):
    assert distill("run", more=["--start", teacher, "--steps", 1, "--learn-rate", 0])[0] == 0
    ours, theirs = (sense_pipe(spacy.load(p)).model for p in (tmp_path / "run/model-best", teacher))
    torch.testing.assert_close(*(encoder_shim(m).module.state_dict() for m in (ours, theirs)))
    layers, taught = network_of(ours).state_dict(), network_of(theirs).compact().state_dict()
    torch.testing.assert_close(layers, taught)


def test_a_multilingual_student_tags_another_language(distill, cli, italian, tmp_path):
    assert distill("run", more=["--multilingual", "--frozen-layers", 1])[0] == 0
    student = spacy.load(tmp_path / "run" / "model-best")
    assert [keys(student(text)) for text in TEXTS] == list(map(gold_keys, RECORDS))
    options = ["--lexicon", italian, "--output", tmp_path / "it"]
    assert cli("build", "--model", tmp_path / "run" / "model-best", *options)[0] == 0
    doc = (nlp := spacy.load(tmp_path / "it")).make_doc("Il banco")
    doc._.sense_targets = [{"start": 3, "end": 8}]
    assert nlp(doc)._.senses[0].name.startswith(("bank", "depository"))


def test_workers_prepare_the_same_lessons(distill, tmp_path):
    for n_process in (1, 2):
        assert distill(f"run{n_process}", more=["--steps", 1, "--n-process", n_process])[0] == 0
    one, two = (tmp_path / f"run{n}/model-best/wsd_tagger/network" for n in (1, 2))
    assert one.read_bytes() == two.read_bytes()


def test_a_start_of_another_shape(distill, bundled, tmp_path):
    bundled.to_disk(tmp_path / "bundled")
    status, _, message = distill("run", more=["--start", tmp_path / "bundled"])
    assert status == 1
    assert "to start from must be over" in message


def test_texts_that_are_not_there(distill, tmp_path):
    status, _, message = distill("run", tmp_path / "nothing")
    assert status == 1
    assert "no .spacy or .txt file" in message


def test_tuning_moves_the_gloss_encoder(teacher, tiny_bert):
    from transformers import AutoModel

    synsets = network_of(sense_pipe(spacy.load(teacher)).model).synsets
    tuned = synsets.tuned.transformer
    first = AutoModel.from_pretrained(tiny_bert)
    name = "encoder.layer.0.output.dense.weight"
    assert not torch.allclose(tuned.state_dict()[name], first.state_dict()[name], atol=1e-3)
    read_anew = synsets.tuned(torch.arange(len(synsets.glosses)))
    assert torch.allclose(synsets.glosses.float(), read_anew, atol=0.01)


def test_tuned_glosses_are_tuned_without_being_asked(load_small):
    config = load_small("accurate")
    del config["initialize"]["components"]["wsd_tagger"]["prepare"]
    tuned = network_of(sense_pipe(init_nlp(config)).model).synsets
    plain = network_of(sense_pipe(init_nlp(load_small("tagger"))).model).synsets
    assert not torch.allclose(tuned.glosses, plain.glosses, atol=0.01)


def test_tuning_needs_a_gloss_encoder(load_small):
    config = load_small("accurate", **{"components.wsd_tagger.model.tuned_glosses": 0})
    with pytest.raises(WsdError, match="with tuned_glosses"):
        init_nlp(config)


def test_a_compacted_teacher_has_no_gloss_encoder_to_give(cli, teacher, tmp_path):
    assert cli("compact", teacher, tmp_path / "small")[0] == 0
    options = "--teacher", tmp_path / "small"
    status, _, message = cli("learn-definitions", teacher, tmp_path / "run", *options)
    assert status == 1
    assert "must not be compacted" in message


@pytest.mark.parametrize("has_teacher", [False, True])
def test_a_definition_encoder_finds_its_synsets(cli, teacher, tmp_path, has_teacher):
    options = ["--steps", 200, *["--teacher", teacher] * has_teacher]
    assert cli("learn-definitions", teacher, tmp_path / "run", *options)[0] == 0
    student = spacy.load(tmp_path / "run")
    inventory, rows = sense_pipe(student).inventory, ["lemma,pos,id,definition"]
    for i, key in enumerate(["bank%1:17:01::", "bank%1:14:00::"]):
        wn_id = inventory.facts(inventory.sense_ids[key]).wn_id
        rows.append(f"bank,n,b{i},{read_gloss('mini:1', wn_id).definition}")
    (tmp_path / "banks.csv").write_text("\n".join(rows))
    sense_pipe(student).add_glossary(tmp_path / "banks.csv", alone=True)
    assert [keys(student(text)) for text in TEXTS[:2]] == [[("bank", "b0")], [("bank", "b1")]]
