"""The model inside the package, and the config that it belongs to."""

from collections.abc import Callable
from typing import Any

from spacy.util import registry
from torch import Tensor

from ..errors import WsdError
from ..inventory import Inventory
from ..inventory.bundled import FOLDER
from ..models.bridge import Encoder, SenseModel, network_of
from ..models.encoders import piece_encoder
from ..models.shim import module_shims
from ..networks.tagger import Tagger
from ..networks.weights import Packed
from .storage import Senses, load_folder

MODEL_CONFIG: dict[str, Any] = {
    "@architectures": "spacy-wsd.Tagger.v1",
    "sense_width": 256,
    "tok2vec": {
        "@architectures": "spacy-wsd.PieceEncoder.v1",
        "name": "sentence-transformers/all-MiniLM-L6-v2",
        "window": 128,
    },
}


def load_bundled(model: SenseModel) -> Senses:
    """Fill an untrained model with the bundled weights, unless they contradict its config."""
    if _identity(model) != _identity(_empty_model()):
        raise WsdError(
            "This wsd_tagger has its own model config, which the bundled weights don't fit, and "
            "it is not trained. Train it with `spacy train`, or leave out the model config."
        )
    return load_folder(model, FOLDER)


@registry.architectures("spacy-wsd.BundledEncoder.v1")
def build_bundled_encoder(window: int = 128, rate_factor: float = 0.0) -> Encoder:
    """A `spacy-wsd.PieceEncoder.v1` that starts from the bundled model's, by default frozen."""
    return piece_encoder(_bundled_encoder, "bundled", window, rate_factor, onnx=True)


@registry.misc("spacy-wsd.BundledTagger.v1")
def configure_bundled_tagger() -> Callable[[Inventory], Tagger]:
    """The bundled model's layers after its encoder, for `start_from`."""
    return _bundled_tagger


@registry.misc("spacy-wsd.BundledSynsets.v1")
def configure_bundled_synsets() -> Callable[[Inventory], Tensor]:
    """The bundled model's vector for each synset, for `synsets`."""
    return _bundled_synsets


def _bundled_synsets(inventory: Inventory) -> Tensor:
    model = _empty_model()
    if load_folder(model, FOLDER).inventory.wn_ids != inventory.wn_ids:
        raise WsdError(f"The bundled vectors are of WordNet 3.0, not of {inventory.lexicon}.")
    return network_of(model).synsets.table.weight.detach()


def _bundled_encoder() -> Packed:
    encoder = _empty_model().get_ref("tok2vec").from_bytes((FOLDER / "encoder").read_bytes())
    return module_shims(encoder)[0].pack()


def _bundled_tagger(inventory: Inventory) -> Tagger:
    model = _empty_model()
    if load_folder(model, FOLDER).inventory.fingerprint != inventory.fingerprint:
        raise WsdError(f"The bundled tagger knows WordNet 3.0's senses, not {inventory.lexicon}'s.")
    return network_of(model)


def _empty_model() -> SenseModel:
    return registry.resolve({"model": MODEL_CONFIG})["model"]


def _identity(model: SenseModel) -> list[str]:
    return [layer.attrs.get("identity", layer.name) for layer in model.layers]
