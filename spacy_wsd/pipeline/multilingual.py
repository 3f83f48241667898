"""What the package holds of the multilingual model, and making a language's component from it."""

from pathlib import Path
from typing import Any

import srsly

from ..architectures.tagger.across_languages import shared_synsets
from ..architectures.tagger.network import Tagger
from ..architectures.tagger.parts import tagger_parts
from ..bridge.model import SenseModel, network_of
from ..bridge.shim import module_shims
from ..encoders.piece_encoder import restore_window
from ..encoders.pieces import PieceTransformer
from ..files.staging import staged
from ..inventory.bundled import FOLDER
from ..nn.weights import Packed, dump_weights, load_weights
from .languages import language_folder
from .lexicons import with_lexicon
from .shipped import empty_model
from .storage import Senses, load_folder, save_folder

FILE = FOLDER / "multilingual"
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
SYNSETS = "synsets.table.weight"


def dump_trained(model: SenseModel, record: dict[str, Any]) -> bytes:
    """The layers that learned. The rest is the pretrained encoder's and the bundled model's."""
    parts = tagger_parts(model, "A multilingual release")
    encoder = parts.encoder.module
    learned = {k: v for k, v in encoder.named_parameters() if v.requires_grad}
    head = {k: v for k, v in parts.network.state_dict().items() if k != SYNSETS}
    return srsly.msgpack_dumps(
        {
            "settings": {k: encoder.spec[k] for k in ("n_cases", "frozen_layers")},
            "window": parts.window,
            "encoder": dump_weights(learned, quantise=True),
            "spec": parts.network.spec,
            "network": dump_weights(head, quantise=False),
            "record": record,
        }
    )


def install_language(language: str, lexicon: str, encoder: str = ENCODER) -> Path:
    """The folder appears whole or not at all."""
    trained, model = srsly.read_msgpack(FILE), empty_model()
    inventory = load_folder(model, FOLDER).inventory
    network, synsets = Tagger(**trained["spec"]), shared_synsets(network_of(model), inventory)
    network.load_state_dict(load_weights(trained["network"]) | {SYNSETS: synsets})
    module = PieceTransformer.from_pretrained(encoder, REVISION, **trained["settings"])
    module.load_state_dict(module.state_dict() | load_weights(trained["encoder"]))
    for shim, part in zip(module_shims(model), (module, network), strict=True):
        shim.unpack(Packed.of(part, quantise=True))
    restore_window(model, trained["window"], str(FILE))
    senses = with_lexicon(model, Senses(inventory), lexicon, language=language, multilingual=True)
    with staged(folder := language_folder(language)) as partial:
        save_folder(model, senses, partial)
        if folder.exists():
            folder.rename(partial.with_name("former"))  # which goes with the staging folder
    return folder
