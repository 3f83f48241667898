"""`spacy train`, but a rerun goes on from the last checkpoint instead of deleting it."""

import gc
import hashlib
import random
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import (
    create_before_to_disk_callback,
    create_evaluation_callback,
    create_train_batches,
    subdivide_batch,
    update_meta,
)
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, fix_random_seed
from tqdm import tqdm

from ..corpora.reader import corpus_files
from ..errors import WsdError
from .checkpoints import RunFolder


def train(config: Config, output: Path, *, gpu_id: int = -1) -> Path:
    """Train until the config's limits, and return the folder of the best model."""
    if config.get("training", {}).get("optimizer", {}).get("use_averages"):
        raise WsdError("use_averages has no effect on PyTorch weights. Set it to false.")
    run = RunFolder(output, _digest(config))
    if run.is_finished:
        _say(f"This run has finished already. Its best model is {run.best_model}.")
        return run.best_model
    nlp = _start(config, gpu_id, is_resumed=run.progress.step > 0)
    filled = nlp.config.interpolate()
    settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
    train_corpus, dev_corpus = resolve_dot_names(
        filled, [settings["train_corpus"], settings["dev_corpus"]]
    )
    evaluate = create_evaluation_callback(nlp, dev_corpus, settings["score_weights"])
    before_to_disk = create_before_to_disk_callback(settings["before_to_disk"])
    n_done = run.progress.step
    if n_done:
        _say(f"Going on from step {n_done}.")
        run.restore_weights(nlp)
        run.restore_optimizers(nlp, settings["optimizer"])
    losses: dict[str, float] = {}

    def checkpoint(step: int) -> None:
        score, scores = evaluate()
        with nlp.select_pipes(disable=settings["frozen_components"]):
            update_meta(settings, nlp, {"other_scores": scores, "losses": losses})
        run.save(before_to_disk(nlp), step, score)
        figures = {k: scores.get(k) for k, w in settings["score_weights"].items() if w is not None}
        figures = {k: v for k, v in figures.items() if isinstance(v, float)}
        figures |= {f"{name}_loss": loss for name, loss in losses.items()}
        _say(f"step {step}  " + "  ".join(f"{k} {v:.4f}" for k, v in figures.items()))
        losses.clear()

    # The same seed gives the same batches, so the finished ones can be skipped.
    random.seed(settings["seed"])
    batches = create_train_batches(nlp, train_corpus, settings["batcher"], settings["max_epochs"])
    step = n_done
    for step in _updates(nlp, settings, batches, n_done, losses):
        if step == n_done + 1:
            gc.freeze()  # scanning the corpus, now in memory, would cost a tenth of the time
        if step % settings["eval_frequency"] == 0:
            checkpoint(step)
            if 0 < settings["patience"] <= step - run.progress.best_step:
                break
    gc.unfreeze()
    if step > run.progress.step:
        checkpoint(step)
    run.finish()
    _say(f"The best model, from step {run.progress.best_step}, is {run.best_model}.")
    return run.best_model


def _start(config: Config, gpu_id: int, *, is_resumed: bool) -> Language:
    """A checkpoint replaces the weights, so a resumed run skips the components' `prepare`."""
    config = config.copy()
    blocks = config.get("initialize", {}).get("components", {}) if is_resumed else {}
    skipped = {name: block.pop("prepare") for name, block in blocks.items() if "prepare" in block}
    nlp = init_nlp(config, use_gpu=gpu_id)
    for name, prepare in skipped.items():
        nlp.config["initialize"]["components"][name]["prepare"] = prepare
    return nlp


def _updates(
    nlp: Language,
    settings: dict[str, Any],
    batches: Iterator[tuple[int, list[Example]]],
    n_done: int,
    losses: dict[str, float],
) -> Iterator[int]:
    """Update the pipeline, batch by batch, and yield the number of steps taken in all."""
    optimizer, frozen = settings["optimizer"], settings["frozen_components"]
    max_steps = settings["max_steps"] or None
    with tqdm(total=max_steps, initial=n_done, desc="Training", mininterval=5) as bar:
        for step, (epoch, batch) in enumerate(islice(batches, max_steps)):
            dropout = settings["dropout"]
            dropout = dropout if isinstance(dropout, float) else next(dropout)
            if step >= n_done:
                _seed_dropout(settings["seed"], step)
                if settings["before_update"]:
                    settings["before_update"](nlp, {"step": step, "epoch": epoch})
                for part in subdivide_batch(batch, settings["accumulate_gradient"]):
                    nlp.update(
                        part,
                        drop=dropout,
                        losses=losses,
                        sgd=False,  # type: ignore[arg-type]
                        exclude=frozen,
                        annotates=settings["annotating_components"],
                    )
                for name, component in nlp.pipeline:
                    if name not in frozen and getattr(component, "is_trainable", False):
                        component.finish_update(optimizer)  # type: ignore[attr-defined]
                bar.update()
                yield step + 1
            optimizer.step_schedules()


def _seed_dropout(seed: int | None, step: int) -> None:
    """Make a step's dropout the same in a resumed run, without disturbing the batch order."""
    state = random.getstate()
    fix_random_seed((seed or 0) + step)
    random.setstate(state)


def _digest(config: Config) -> str:
    filled = config.interpolate()
    digest = hashlib.sha256(filled.to_str().encode())
    for name in ("train", "dev"):
        if path := filled.get("paths", {}).get(name):
            for file in corpus_files(Path(path)):
                digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)
