"""The stored form of a component: five named parts, which on disk are five files."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import srsly
from safetensors import SafetensorError

from ..bridge.model import SenseModel, network_of
from ..encoders.piece_encoder import restore_window, window_of
from ..errors import WsdError
from ..inventory import Inventory
from ..nn.weights import Packed

FORMAT = 4
_LAYERS = {"encoder": "tok2vec", "network": "network"}


class Senses(NamedTuple):
    """What a component holds besides its model."""

    inventory: Inventory
    definitions: bytes = b""  # a packed DefinitionEncoder, if it has one


def dump_parts(model: SenseModel, senses: Senses) -> dict[str, bytes]:
    cfg = {"format": FORMAT, "definitions": bool(senses.definitions), "window": window_of(model)}
    return {
        "inventory": senses.inventory.to_bytes(),
        "definitions": senses.definitions,
        **{part: model.get_ref(layer).to_bytes() for part, layer in _LAYERS.items()},
        "cfg": srsly.json_dumps(cfg).encode(),
    }


def load_parts(model: SenseModel, read: Callable[[str], bytes], source: str) -> Senses:
    """Fill the model with the stored weights, and return the rest."""
    part, definitions = "cfg", b""
    try:
        cfg = srsly.json_loads(read(part))
        if cfg["format"] > FORMAT:
            raise WsdError(f"{source} has format {cfg['format']}, not {FORMAT}. Upgrade spacy-wsd.")
        if cfg.get("window"):
            restore_window(model, cfg["window"], source)
        part = "inventory"
        inventory = Inventory.from_bytes(read(part), source=f"The inventory of {source}")
        if cfg.get(part := "definitions"):
            Packed.from_bytes(definitions := read(part))
        for part, layer in _LAYERS.items():
            model.get_ref(layer).from_bytes(read(part))
    except WsdError:
        raise
    except (FileNotFoundError, KeyError, TypeError, ValueError, SafetensorError) as error:
        raise WsdError(
            f"The '{part}' of {source} is missing, truncated, or from another config. "
            "Copy or install the pipeline again."
        ) from error
    if network_of(model).spec["inventory"] != inventory.fingerprint:
        raise WsdError(
            f"The weights of {source} were trained with another inventory than the one saved "
            "there. Restore the pipeline's own 'inventory' file, or train it again."
        )
    return Senses(inventory, definitions)


def load_folder(model: SenseModel, folder: Path) -> Senses:
    return load_parts(model, lambda part: (folder / part).read_bytes(), str(folder))
