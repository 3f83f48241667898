"""The model inside the package, and the config that it belongs to."""

from collections.abc import Callable

import srsly
from spacy.util import registry
from torch import Tensor

from ..architectures.tagger.across_languages import shared_synsets
from ..architectures.tagger.network import Tagger
from ..bridge.model import Encoder, SenseModel, network_of
from ..bridge.shim import module_shims
from ..encoders.piece_encoder import piece_encoder
from ..errors import WsdError
from ..inventory import Inventory
from ..inventory.bundled import FOLDER
from ..nn.weights import Packed
from .languages import installed_folder
from .storage import Senses, load_folder


def load_default(factory: str, model: SenseModel, language: str) -> Senses:
    """Fill an untrained model with the bundled weights, unless they contradict its config."""
    if factory != "wsd_tagger":
        raise WsdError(
            f"{factory} has no bundled weights, and this one is not trained. Train it with "
            f"`spacy train configs/{factory.removeprefix('wsd_')}.cfg --paths.train TRAIN.spacy "
            "--paths.dev DEV.spacy --output FOLDER`, and load FOLDER/model-best."
        )
    if _identity(model) != _identity(empty_model()):
        raise WsdError(
            "This wsd_tagger has its own model config, which the bundled weights don't fit, and "
            "it is not trained. Train it with `spacy train`, or leave out the model config."
        )
    return load_folder(model, FOLDER if language == "en" else installed_folder(language))


def build_bundled_encoder(window: int = 128, rate_factor: float = 0.0) -> Encoder:
    """A `spacy-wsd.PieceEncoder.v1` that starts from the bundled model's, by default frozen."""
    return piece_encoder(_bundled_encoder, "bundled", window, rate_factor, onnx=True)


def configure_bundled_tagger() -> Callable[[Inventory], Tagger]:
    """The bundled model's layers after its encoder, for `start_from`."""
    return _bundled_tagger


def configure_bundled_synsets() -> Callable[[Inventory], Tensor]:
    """The bundled model's vector for each synset, for `synsets`."""
    return bundled_synsets


def bundled_synsets(inventory: Inventory) -> Tensor:
    model = empty_model()
    own = load_folder(model, FOLDER).inventory
    if own.wn_ids != inventory.wn_ids:
        raise WsdError(f"The bundled vectors are of WordNet 3.0, not of {inventory.lexicon}.")
    return shared_synsets(network_of(model), own)


def _bundled_encoder() -> Packed:
    encoder = empty_model().get_ref("tok2vec").from_bytes((FOLDER / "encoder").read_bytes())
    return module_shims(encoder)[0].pack()


def _bundled_tagger(inventory: Inventory) -> Tagger:
    model = empty_model()
    if load_folder(model, FOLDER).inventory.fingerprint != inventory.fingerprint:
        raise WsdError(f"The bundled tagger knows WordNet 3.0's senses, not {inventory.lexicon}'s.")
    return network_of(model)


def empty_model() -> SenseModel:
    return registry.resolve({"model": srsly.read_json(FOLDER / "model.json")})["model"]


def _identity(model: SenseModel) -> list[str]:
    return [layer.attrs.get("identity", layer.name) for layer in model.layers]
