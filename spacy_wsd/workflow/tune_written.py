"""Tune a pipeline's tagger on the written corpus. A rerun goes on from its checkpoint."""

import hashlib
from dataclasses import asdict
from pathlib import Path

from ..corpora.formats import read_corpus
from ..corpora.written import read_sections, written_files
from ..files.messages import say
from ..files.staging import digest_of, staged
from ..pipeline.loading import load_pipeline
from ..training.recipes.written import Recipe, tune_on_written
from ..training.stages import resumable_stages


def main(
    model: str,
    written: Path,
    semcor: Path,
    output: Path,
    steps: int = Recipe.steps,
    start: str | None = None,
    gpu_id: int = -1,
) -> None:
    """`start` is MODEL after an earlier tuning, to go on from at half the learning rates."""
    if output.exists():
        say(f"{output} is there already.")
        return
    nlp, tagger = load_pipeline(start or model, gpu_id)
    original = load_pipeline(model, gpu_id)[1] if start else None
    share = 0.5 if start else 1
    recipe = Recipe(
        steps, encoder_rate=share * Recipe.encoder_rate, head_rate=share * Recipe.head_rate
    )
    inputs = {
        "model": hashlib.sha256(tagger.to_bytes()).hexdigest(),
        "written": digest_of(written_files(written)),
        "semcor": digest_of([semcor]),
    }
    record = {"inputs": inputs, "recipe": asdict(recipe), "after": nlp.meta.get("wsd_tuning")}
    with resumable_stages(output.parent, hashlib.sha256(repr(record).encode()).hexdigest()[:16]):
        tune_on_written(
            nlp, tagger, list(read_sections(written)), list(read_corpus(semcor)), recipe, original
        )
        nlp.meta["wsd_tuning"] = record
        with staged(output) as partial:
            nlp.to_disk(partial)
