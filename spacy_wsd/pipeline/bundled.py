"""The model inside the package, and the config that it belongs to."""

from pathlib import Path
from typing import Any

from spacy.util import registry

from ..errors import WsdError
from ..inventory import Inventory
from ..models.bridge import SenseModel
from .storage import load_folder

FOLDER = Path(__file__).parent.parent / "bundled"

MODEL_CONFIG: dict[str, Any] = {
    "@architectures": "spacy-wsd.Tagger.v1",
    "sense_width": 256,
    "tok2vec": {
        "@architectures": "spacy-wsd.PieceEncoder.v1",
        "name": "sentence-transformers/all-MiniLM-L6-v2",
    },
}


def bundled_inventory() -> Inventory:
    return Inventory.from_disk(FOLDER / "inventory")


def load_bundled(model: SenseModel) -> Inventory:
    """Fill an untrained model with the bundled weights, unless they contradict its config."""
    if _identity(model) != _identity(registry.resolve({"model": MODEL_CONFIG})["model"]):
        raise WsdError(
            "This wsd_tagger has its own model config, which the bundled weights don't fit, and "
            "it is not trained. Train it with `spacy train`, or leave out the model config."
        )
    return load_folder(model, FOLDER)


def _identity(model: SenseModel) -> list[str]:
    return [layer.attrs.get("identity", layer.name) for layer in model.layers]
