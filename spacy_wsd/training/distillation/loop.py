"""The student's training. Like `spacy-wsd train`, it goes on from its last checkpoint."""

import hashlib
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, cast

import spacy
import torch
from spacy.language import Language
from thinc.api import Adam, fix_random_seed, warmup_linear
from tqdm import tqdm

from ...corpora.reader import create_reader
from ...errors import WsdError
from ...inventory import Inventory
from ...models.bridge import network_of
from ...models.encoders import encoder_shim
from ...models.shim import ModuleShim, module_shims
from ...networks.precision import mixed_precision
from ...networks.tagger import Tagger
from ...pipeline.component import SenseTagger
from ..checkpoints import RunFolder
from .lessons import Lesson, Preparer, prepare_lessons, widen
from .objective import Labels, label, student_losses

_N_CHECKPOINTS = 5
_LESSONS_PER_STEP = 2
_GOLD_REPEATS = 2  # of a lesson that has gold, in each round of all the lessons
_HEAD_RATE_FACTOR = 4.0
_WARM_UP = 0.03  # of the steps


@dataclass(frozen=True)
class Recipe:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    window: int = 128
    steps: int = 3000
    batch_words: int = 1500
    learn_rate: float = 0.0003
    seed: int = 0


def distill(
    teacher: SenseTagger,
    files: list[Path],
    dev: Path,
    output: Path,
    recipe: Recipe,
    *,
    start: SenseTagger | None = None,
    n_process: int = 1,
) -> Path:
    """Train a student with the teacher's synset vectors, and return the best one's folder.

    start: a tagger over the recipe's encoder, whose other weights the student begins with.
    """
    theirs = _encoder_shim(teacher)
    digest = hashlib.sha256(repr(recipe).encode() + teacher.model.get_ref("network").to_bytes())
    digest.update(start.to_bytes() if start else b"")
    for file in files:
        digest.update(file.read_bytes())
    run = RunFolder(output, digest.hexdigest()[:16])
    if not run.is_finished:
        network = network_of(teacher.model).compact()
        nlp = new_student(teacher.inventory, network, dev, recipe, start)
        ours = _encoder_shim(_tagger(nlp))
        preparer = Preparer(
            teacher.finder,
            (theirs.module.splitter, teacher.model.get_ref("tok2vec").attrs["window"].size),
            (ours.module.splitter, recipe.window),
            on_gpu=ours.device.type == "cuda",
        )
        options = {"n_process": n_process, "seed": recipe.seed}
        n_words = recipe.batch_words // _LESSONS_PER_STEP
        lessons = prepare_lessons(preparer, files, n_words=n_words, **options)
        if not lessons:
            raise WsdError("The texts have no word that could have a sense.")
        lessons = [lesson.to(ours.device) for lesson in lessons]
        labels = [
            label(theirs.module, network, lesson.to(ours.device, widen))
            for lesson in tqdm(lessons, desc="Asking the teacher", mininterval=5)
        ]
        teach(nlp, lessons, labels, dev, run, recipe)
    return run.best_model


def new_student(
    inventory: Inventory, theirs: Tagger, dev: Path, recipe: Recipe, start: SenseTagger | None
) -> Language:
    encoder = {"@architectures": "spacy-wsd.PieceEncoder.v1", "name": recipe.encoder}
    model = {
        "@architectures": "spacy-wsd.Tagger.v1",
        "sense_width": theirs.spec["sense_width"],
        "tok2vec": encoder | {"window": recipe.window},
    }
    fix_random_seed(recipe.seed)
    nlp = spacy.blank("en")
    student = cast(SenseTagger, nlp.add_pipe("wsd_tagger", config={"model": model}))
    student.initialize(lambda: create_reader(dev)(nlp), inventory=lambda: inventory)
    ours = network_of(student.model)
    if start is not None:
        layers = network_of(start.warm_up().model).state_dict()
        try:
            _encoder_shim(student).module.load_state_dict(_encoder_shim(start).module.state_dict())
            ours.load_state_dict({k: layers.get(k, v) for k, v in ours.state_dict().items()})
        except RuntimeError as error:
            raise WsdError(
                f"The tagger to start from must be over {recipe.encoder}, with the teacher's "
                "sense_width and inventory."
            ) from error
    ours.synsets.load_state_dict(theirs.synsets.state_dict())
    ours.ranks.data.copy_(theirs.ranks)
    return nlp


def teach(
    nlp: Language,
    lessons: list[Lesson],
    labels: list[Labels],
    dev: Path,
    run: RunFolder,
    recipe: Recipe,
) -> None:
    n_done = run.progress.step
    if n_done:
        run.restore_weights(nlp)
    shims = module_shims(_tagger(nlp).model)
    encoder, tagger = _encoder_shim(_tagger(nlp)).module, network_of(_tagger(nlp).model)
    tagger.synsets.requires_grad_(False)
    for module in encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0  # it sees most texts only once or twice
    rates = warmup_linear(recipe.learn_rate, int(_WARM_UP * recipe.steps) + 1, recipe.steps + 1)
    optimizer = Adam(cast(Any, rates), beta2=0.98, L2=0.01, grad_clip=1.0, use_averages=False)
    for shim in shims:
        shim.rate_factor = 1.0 if shim.module is encoder else _HEAD_RATE_FACTOR
    if n_done:
        run.restore_optimizers(nlp, optimizer)

    examples = list(create_reader(dev, given_targets=True)(nlp))
    device, order = encoder.device, _order(lessons, Random(recipe.seed))
    totals: Counter[str] = Counter()
    for step in tqdm(range(1, recipe.steps + 1), desc="Distilling", mininterval=5):
        chosen = list(islice(order, _LESSONS_PER_STEP))
        optimizer.step_schedules()
        if step <= n_done:
            continue
        for shim in shims:
            shim.set_training(True)
        with mixed_precision(device, enabled=True):
            parts = [
                student_losses(encoder, tagger, lessons[i].to(device, widen), labels[i])
                for i in chosen
            ]
        losses = {name: torch.stack([part[name] for part in parts]).mean() for name in parts[0]}
        torch.stack(list(losses.values())).sum().backward()
        for shim in shims:
            shim.finish_update(optimizer)
        totals.update({name: loss.detach() for name, loss in losses.items()})
        if step * _N_CHECKPOINTS % recipe.steps < _N_CHECKPOINTS:
            score = nlp.evaluate(examples)["wsd_f"]
            means = (f"{k} {float(v) / (step - run.progress.step):.4f}" for k, v in totals.items())
            tqdm.write(f"step {step}  wsd_f {score:.4f}  {'  '.join(means)}", file=sys.stderr)
            run.save(nlp, step, score)
            totals.clear()
    run.finish()


def _order(lessons: list[Lesson], random: Random) -> Iterator[int]:
    repeats = (_GOLD_REPEATS if lesson.known.any() else 1 for lesson in lessons)
    numbers = [i for i, n in enumerate(repeats) for _ in range(n)]
    while True:
        yield from random.sample(numbers, len(numbers))


def _tagger(nlp: Language) -> SenseTagger:
    return cast(SenseTagger, nlp.get_pipe("wsd_tagger"))


def _encoder_shim(tagger: SenseTagger) -> ModuleShim:
    shim = encoder_shim(tagger.warm_up().model)
    if shim is None or not isinstance(network_of(tagger.model), Tagger):
        raise WsdError(
            "Distillation takes only a spacy-wsd.Tagger.v1 over a spacy-wsd.PieceEncoder.v1, such "
            "as configs/accurate.cfg and configs/tagger.cfg train."
        )
    return shim
