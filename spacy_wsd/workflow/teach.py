"""Train a config's tagger on its corpus and the written one. A rerun goes on from a checkpoint."""

import hashlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from spacy.util import load_config, load_model_from_config, registry
from thinc.api import fix_random_seed

from ..corpora.formats import read_corpus
from ..corpora.reader import corpus_files, create_reader
from ..corpora.written import read_sections, written_files
from ..files.messages import say
from ..files.staging import digest_of, staged
from ..pipeline.loading import use_gpu
from ..training.calibration import calibrate
from ..training.recipes.mixing import fit_mix
from ..training.recipes.prototypes import add_prototypes
from ..training.recipes.teacher import Recipe, teach
from ..training.stages import resumable_stages
from .release import development_scores, read_development


def main(
    config: Path,
    written: Path,
    dev: Path,
    output: Path,
    first_steps: int = Recipe.first_steps,
    steps: int = Recipe.steps,
    n_process: int = 2,
    gpu_id: int = -1,
) -> None:
    """CONFIG gives the model, its inventory and `paths.train`. DEV fits the mix of evidence."""
    if output.exists():
        say(f"{output} is there already.")
        return
    use_gpu(gpu_id)
    fix_random_seed((recipe := Recipe(first_steps, steps)).seed)
    nlp = load_model_from_config(load_config(config), auto_fill=True)
    name, settings = nlp.pipe_names[-1], nlp.config.interpolate()
    tagger: Any = nlp.get_pipe(name)
    start = registry.resolve(settings["initialize"]["components"][name])
    start["prepare"] = lambda *_: None  # the recipe tunes the glosses as it goes
    tagger.initialize(lambda: create_reader(corpus_files(dev)[-1])(nlp), **start)

    files = corpus_files(Path(settings["paths"]["train"]))
    inputs = {"annotated": files, "written": written_files(written), "dev": corpus_files(dev)}
    record = {kind: digest_of(paths) for kind, paths in inputs.items()} | {
        "model": settings["components"][name]["model"],
        "recipe": asdict(recipe),
    }
    annotated = [item for file in files for item in read_corpus(file)]
    sections, corpora = list(read_sections(written)), read_development(dev)
    digest = hashlib.sha256(repr(record).encode()).hexdigest()[:16]
    with resumable_stages(output.parent, digest) as cache:
        teach(tagger, annotated, sections, recipe, n_process)
        calibrate(nlp, tagger, corpora.values())
        add_prototypes(tagger, sections, annotated, cache, n_process)
        record["mix"] = fit_mix(nlp, tagger, corpora.values())
        record["f1"] = development_scores(nlp, tagger, corpora)
        say(f"F1 on the development sets: {record['f1']}, with {record['mix']}")
        nlp.meta["wsd_teaching"] = record
        with staged(output) as partial:
            nlp.to_disk(partial)
