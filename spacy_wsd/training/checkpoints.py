"""A run's folder, which holds a complete checkpoint at every moment.

Checkpoints get new names and are never written over. `run.json` is replaced in one step to
point at them, and only then are older ones removed.
"""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import srsly
from safetensors.torch import load_file, save_file
from spacy.language import Language
from thinc.api import Model, Optimizer

from ..bridge.shim import ModuleShim, module_shims
from ..errors import WsdError
from ..files.messages import say
from ..files.staging import staged

FORMAT = 1
_OPTIMIZER = "optimizer"


@dataclass(frozen=True)
class Progress:
    recipe: str  # a digest of the config and the corpora
    step: int = 0
    best_step: int = 0
    best_score: float | None = None
    format: int = FORMAT


class RunFolder:
    def __init__(self, path: Path, recipe: str) -> None:
        self.path = path
        self.best_model = path / "model-best"
        self._state = path / "run.json"
        if self._state.exists():
            self.progress = Progress(**srsly.read_json(self._state))
            if self.progress.recipe != recipe:
                raise WsdError(
                    f"{path} holds a run with another config or corpus. It is left as it is: "
                    "train into a new folder, or move that one away."
                )
        elif self.best_model.exists():
            raise WsdError(f"{path} already holds a model. Train into a new folder.")
        else:
            self.progress = Progress(recipe)

    @property
    def is_finished(self) -> bool:
        return self.best_model.exists()

    def checkpoint(self, step: int) -> Path:
        return self.path / "checkpoints" / f"step-{step}"

    def save(self, nlp: Language, step: int, score: float) -> None:
        # A killed run may have left this step, which `run.json` does not point at.
        self._remove_unused()
        with staged(self.checkpoint(step)) as partial:
            nlp.to_disk(partial)
            (partial / _OPTIMIZER).mkdir()
            for name, shim in _named_shims(nlp).items():
                save_file(shim.optimizer_state(), partial / _OPTIMIZER / name)
        progress = replace(self.progress, step=step)
        if progress.best_score is None or score > progress.best_score:
            progress = replace(progress, best_step=step, best_score=score)
        with staged(self._state) as partial:
            srsly.write_json(partial, asdict(progress))
        self.progress = progress
        self._remove_unused()

    def finish(self) -> None:
        with staged(self.best_model) as partial:
            best = self.checkpoint(self.progress.best_step)
            shutil.copytree(best, partial, ignore=shutil.ignore_patterns(_OPTIMIZER))

    def _remove_unused(self) -> None:
        used = {self.checkpoint(self.progress.step), self.checkpoint(self.progress.best_step)}
        folder = self.path / "checkpoints"
        for path in {*folder.glob("step-*"), *folder.glob(".partial-*")} - used:
            shutil.rmtree(path)


@dataclass
class PipelineCheckpoints:
    """For a pipeline that has the weights of its run's last checkpoint, if there is one."""

    run: RunFolder
    nlp: Language
    # Takes the losses, and gives the pipeline to save, its score, and the figures to show.
    assess: Callable[[Mapping[str, float]], tuple[Language, float, dict[str, Any]]]
    every: int
    patience: int = 0

    def resume(self, optimizer: Optimizer) -> int:
        step = self.run.progress.step
        for name, shim in _named_shims(self.nlp).items() if step else ():
            path = self.run.checkpoint(step) / _OPTIMIZER / name
            shim.restore_optimizer(optimizer, load_file(path))
        return step

    def is_due(self, step: int) -> bool:
        return step % self.every == 0

    def save(self, step: int, losses: Mapping[str, float]) -> bool:
        nlp, score, figures = self.assess(losses)
        self.run.save(nlp, step, score)
        figures |= {f"{name}_loss": float(loss) for name, loss in losses.items()}
        shown = (
            f"{name} {value:.4f}" for name, value in figures.items() if isinstance(value, float)
        )
        say(f"step {step}  {'  '.join(shown)}")
        return not 0 < self.patience <= step - self.run.progress.best_step


def _named_shims(nlp: Language) -> dict[str, ModuleShim]:
    models = {name: getattr(component, "model", None) for name, component in nlp.pipeline}
    return {
        f"{name}-{i}.safetensors": shim
        for name, model in models.items()
        if isinstance(model, Model)
        for i, shim in enumerate(module_shims(model))
    }
