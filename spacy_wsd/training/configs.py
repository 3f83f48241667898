"""`spacy train`, but a rerun goes on from the last checkpoint instead of deleting it."""

import hashlib
import random
from collections.abc import Mapping
from itertools import count, repeat
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.initialize import init_nlp
from spacy.training.loop import (
    create_before_to_disk_callback,
    create_evaluation_callback,
    create_train_batches,
    subdivide_batch,
    update_meta,
)
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, get_current_ops, set_gpu_allocator

from ..corpora.reader import corpus_files
from ..errors import WsdError
from ..files.messages import say
from .checkpoints import PipelineCheckpoints, RunFolder
from .loop import fit
from .stages import resumable_stages


def train(config: Config, output: Path, *, gpu_id: int = -1) -> Path:
    """Train until the config's limits, and return the folder of the best model."""
    if config.get("training", {}).get("optimizer", {}).get("use_averages"):
        raise WsdError("use_averages has no effect on PyTorch weights. Set it to false.")
    run = RunFolder(output, _digest(config))
    if run.is_finished:
        say(f"This run has finished already. Its best model is {run.best_model}.")
        return run.best_model
    with resumable_stages(output, run.progress.recipe):
        if run.progress.step:
            say(f"Going on from step {run.progress.step}.")
            _fit(spacy.load(run.checkpoint(run.progress.step)), run)
        else:
            _fit(init_nlp(config.copy(), use_gpu=gpu_id), run)
    run.finish()
    say(f"The best model, from step {run.progress.best_step}, is {run.best_model}.")
    return run.best_model


def _fit(nlp: Language, run: RunFolder) -> None:
    filled = nlp.config.interpolate()
    settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
    if settings["gpu_allocator"] and get_current_ops().device_type == "gpu":
        set_gpu_allocator(settings["gpu_allocator"])
    train_corpus, dev_corpus = resolve_dot_names(
        filled, [settings["train_corpus"], settings["dev_corpus"]]
    )
    evaluate = create_evaluation_callback(nlp, dev_corpus, settings["score_weights"])
    before_to_disk = create_before_to_disk_callback(settings["before_to_disk"])
    frozen, dropout = settings["frozen_components"], settings["dropout"]

    def learn(item: tuple[int, Any, float]) -> dict[str, float]:
        step, (epoch, batch), drop = item
        if settings["before_update"]:
            settings["before_update"](nlp, {"step": step, "epoch": epoch})
        losses: dict[str, float] = {}
        options = {"exclude": frozen, "annotates": settings["annotating_components"], "sgd": False}
        for part in subdivide_batch(batch, settings["accumulate_gradient"]):
            nlp.update(part, drop=drop, losses=losses, **options)
        return losses

    def assess(losses: Mapping[str, float]) -> tuple[Language, float, dict[str, Any]]:
        score, scores = evaluate()
        with nlp.select_pipes(disable=frozen):
            update_meta(settings, nlp, {"other_scores": scores, "losses": losses})
        shown = {k: scores.get(k) for k, w in settings["score_weights"].items() if w is not None}
        return before_to_disk(nlp), score, shown

    random.seed(settings["seed"])
    batches = create_train_batches(nlp, train_corpus, settings["batcher"], settings["max_epochs"])
    trained: list[Any] = [pipe for name, pipe in nlp.pipeline if name not in frozen]
    fit(
        "Training",
        zip(count(), batches, repeat(dropout) if isinstance(dropout, float) else dropout),
        learn,
        learners=[pipe for pipe in trained if getattr(pipe, "is_trainable", False)],
        optimizer=settings["optimizer"],
        checkpoints=PipelineCheckpoints(
            run, nlp, assess, every=settings["eval_frequency"], patience=settings["patience"]
        ),
        n_steps=settings["max_steps"] or None,
        seed=settings["seed"] or 0,
    )


def _digest(config: Config) -> str:
    filled = config.interpolate()
    digest = hashlib.sha256(filled.to_str().encode())
    for name in ("train", "dev"):
        if path := filled.get("paths", {}).get(name):
            for file in corpus_files(Path(path)):
                digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
