"""A run's folder, which holds a complete checkpoint at every moment.

Checkpoints get new names and are never written over. `run.json` is replaced in one step to
point at them, and only then are older ones removed.
"""

import shutil
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import srsly
from safetensors.torch import load_file, save_file
from spacy.language import Language
from thinc.api import Model, Optimizer

from ..errors import WsdError
from ..files import staged
from ..models.shim import ModuleShim, module_shims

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

    def restore_weights(self, nlp: Language) -> None:
        folder = self.checkpoint(self.progress.step)
        for name, component in nlp.pipeline:
            if hasattr(component, "from_disk"):
                component.from_disk(folder / name, exclude=["vocab"])

    def restore_optimizers(self, nlp: Language, optimizer: Optimizer) -> None:
        folder = self.checkpoint(self.progress.step)
        for name, shim in _named_shims(nlp).items():
            shim.restore_optimizer(optimizer, load_file(folder / _OPTIMIZER / name))

    def finish(self) -> None:
        with staged(self.best_model) as partial:
            best = self.checkpoint(self.progress.best_step)
            shutil.copytree(best, partial, ignore=shutil.ignore_patterns(_OPTIMIZER))

    def _remove_unused(self) -> None:
        used = {self.checkpoint(self.progress.step), self.checkpoint(self.progress.best_step)}
        folder = self.path / "checkpoints"
        for path in {*folder.glob("step-*"), *folder.glob(".partial-*")} - used:
            shutil.rmtree(path)


def _named_shims(nlp: Language) -> dict[str, ModuleShim]:
    models = {name: getattr(component, "model", None) for name, component in nlp.pipeline}
    return {
        f"{name}-{i}.safetensors": shim
        for name, model in models.items()
        if isinstance(model, Model)
        for i, shim in enumerate(module_shims(model))
    }
