"""The student's training. Like `spacy-wsd train`, it goes on from its last checkpoint."""

import hashlib
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import asdict, dataclass
from pathlib import Path
from random import Random
from typing import Any, cast

import spacy
import torch
from spacy.language import Language
from spacy.util import minibatch
from thinc.api import fix_random_seed

from ....architectures.tagger.across_languages import shared_synsets
from ....architectures.tagger.builder import rank_rows
from ....architectures.tagger.network import Tagger
from ....architectures.tagger.parts import TaggerParts, tagger_parts
from ....bridge.model import network_of
from ....bridge.shim import module_shims
from ....corpora.reader import create_reader
from ....errors import WsdError
from ....files.staging import digest_of
from ....inventory import Inventory
from ....inventory.compiler import tiered_by_counts
from ....nn.dropout import set_dropout
from ....nn.precision import mixed_precision
from ....pipeline.component import SenseTagger
from ...checkpoints import PipelineCheckpoints, RunFolder
from ...loop import adam, backward, fit
from ...stages import held_still
from ..lessons import Lesson, Preparer, prepare_lessons
from .objective import Labels, label, student_losses
from .texts import read_batches

_N_CHECKPOINTS = 5
_LESSONS_PER_STEP = 2
_GOLD_REPEATS = 2  # of a lesson that has gold, in each round of all the lessons
_HEAD_RATE_FACTOR = 4.0


@dataclass(frozen=True)
class Recipe:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    window: int = 128
    steps: int = 3000
    batch_words: int = 1500
    learn_rate: float = 0.0003
    seed: int = 0
    frozen_layers: int = 0
    # Shares and prototypes belong to English words, so such a student does without them.
    multilingual: bool = False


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
    """Train a student with the teacher's synsets and evidence, and return the best one's folder.

    start: a tagger over the recipe's encoder, whose other weights the student begins with.
    """
    theirs = _parts(teacher)
    digest = hashlib.sha256(repr(recipe).encode() + teacher.model.get_ref("network").to_bytes())
    digest.update(start.to_bytes() if start else b"")
    for file in files:
        digest.update(file.read_bytes())
    run = RunFolder(output, digest.hexdigest()[:16])
    if not run.is_finished:
        network = theirs.network.compact()
        if step := run.progress.step:
            nlp = spacy.load(run.checkpoint(step))
        else:
            nlp = new_student(teacher.inventory, network, dev, recipe, start)
            nlp.meta["wsd_distillation"] = {"texts": digest_of(files), "recipe": asdict(recipe)}
        ours = _parts(_tagger(nlp))
        readers = [(p.encoder.module.splitter, p.window) for p in (theirs, ours)]
        device = ours.encoder.device
        preparer = Preparer(teacher.finder, readers, on_gpu=device.type == "cuda")
        batches = read_batches(files, recipe.batch_words // _LESSONS_PER_STEP, Random(recipe.seed))
        lessons, labels = [], []
        for lesson in prepare_lessons(preparer, batches, n_process, "Asking the teacher"):
            labels.append(label(theirs.encoder.module, network, lesson.to(device)))
            ranks: Any = rank_rows(_tagger(nlp).inventory, cast(Any, lesson.targets.senses))
            lesson = lesson._replace(targets=lesson.targets._replace(ranks=ranks))
            lessons.append(lesson.to(device, wide=False))
        if not lessons:
            raise WsdError("The texts have no word that could have a sense.")
        teach(nlp, lessons, labels, dev, run, recipe)
    return run.best_model


def new_student(
    inventory: Inventory, theirs: Tagger, dev: Path, recipe: Recipe, start: SenseTagger | None
) -> Language:
    encoder = {"@architectures": "spacy-wsd.PieceEncoder.v1", "name": recipe.encoder}
    model = {
        "@architectures": "spacy-wsd.Tagger.v1",
        "sense_width": theirs.spec["sense_width"],
        "tok2vec": encoder | {"window": recipe.window, "frozen_layers": recipe.frozen_layers},
    }
    fix_random_seed(recipe.seed)
    nlp = spacy.blank("en")
    config = {"model": model, "multilingual": recipe.multilingual}
    student = cast(SenseTagger, nlp.add_pipe("wsd_tagger", config=config))
    own = tiered_by_counts(inventory) if recipe.multilingual else inventory
    student.initialize(lambda: create_reader(dev)(nlp), inventory=lambda: own)
    ours = network_of(student.model)
    if start is not None:
        layers = network_of(start.warm_up().model).state_dict()
        try:
            _parts(student).encoder.module.load_state_dict(
                _parts(start).encoder.module.state_dict()
            )
            if layers.get("centre") is not None:
                ours.standardise(torch.zeros(1, ours.spec["token_width"]))  # makes room for its own
            ours.load_state_dict({k: layers.get(k, v) for k, v in ours.state_dict().items()})
        except RuntimeError as error:
            raise WsdError(
                f"The tagger to start from must be over {recipe.encoder}, with the teacher's "
                "sense_width and inventory."
            ) from error
    if recipe.multilingual:
        ours.synsets.load_state_dict({"table.weight": shared_synsets(theirs, inventory)})
        return nlp
    ours.synsets.load_state_dict(theirs.synsets.state_dict())
    ours.ranks.data.copy_(theirs.ranks)
    if theirs.evidence is not None:
        ours.spec["temperature"] = theirs.spec["temperature"]
        evidence = ours.add_evidence(**deepcopy(theirs.spec["evidence"]))
        evidence.load_state_dict(theirs.evidence.state_dict())
    return nlp


def teach(
    nlp: Language,
    lessons: list[Lesson],
    labels: list[Labels],
    dev: Path,
    run: RunFolder,
    recipe: Recipe,
) -> None:
    _, tagger, encoder, _ = _parts(_tagger(nlp))
    shims = module_shims(_tagger(nlp).model)
    for shim in shims:
        shim.rates = {"": 1.0 if shim is encoder else _HEAD_RATE_FACTOR}
    set_dropout(encoder.module, 0.0)  # a teacher's answers are hard to overfit
    examples = list(create_reader(dev, given_targets=True)(nlp))

    def learn(chosen: list[int]) -> dict[str, float]:
        for shim in shims:
            shim.set_training(True)
        with mixed_precision(encoder.device, enabled=True):
            taught = ((lessons[i].to(encoder.device), labels[i]) for i in chosen)
            parts = [student_losses(encoder.module, tagger, *pair) for pair in taught]
        return backward({k: torch.stack([part[k] for part in parts]).mean() for k in parts[0]})

    def assess(_: object) -> tuple[Language, float, dict[str, Any]]:
        score = nlp.evaluate(examples)["wsd_f"]
        return nlp, score, {"wsd_f": score}

    with held_still(tagger.synsets):
        fit(
            "Distilling",
            minibatch(_order(lessons, Random(recipe.seed)), _LESSONS_PER_STEP),
            learn,
            learners=shims,
            optimizer=adam(recipe.learn_rate, recipe.steps),
            checkpoints=PipelineCheckpoints(run, nlp, assess, -(-recipe.steps // _N_CHECKPOINTS)),
            n_steps=recipe.steps,
            seed=recipe.seed,
        )
    run.finish()


def _order(lessons: list[Lesson], random: Random) -> Iterator[int]:
    repeats = (_GOLD_REPEATS if lesson.known.any() else 1 for lesson in lessons)
    numbers = [i for i, n in enumerate(repeats) for _ in range(n)]
    while True:
        yield from random.sample(numbers, len(numbers))


def _tagger(nlp: Language) -> SenseTagger:
    return cast(SenseTagger, nlp.get_pipe("wsd_tagger"))


def _parts(tagger: SenseTagger) -> TaggerParts:
    return tagger_parts(tagger.warm_up().model, "Distillation")
