"""The stored form of a component: five named parts, which on disk are five files."""

import zlib
from collections.abc import Callable, Mapping
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, NamedTuple

import srsly
from safetensors import SafetensorError

from ..bridge.model import SenseModel, network_of
from ..encoders.piece_encoder import restore_window, window_of
from ..errors import WsdError
from ..files.staging import staged_files
from ..inventory import Inventory
from ..nn.weights import Packed

FORMAT = 4
_LAYERS = {"encoder": "tok2vec", "network": "network"}


class Senses(NamedTuple):
    """What a component holds besides its model."""

    inventory: Inventory
    definitions: bytes = b""  # a packed DefinitionEncoder, if it has one
    settings: Mapping[str, Any] | None = None  # those of the config that the inventory has taken in


def dump_parts(model: SenseModel, senses: Senses) -> dict[str, bytes]:
    parts = {
        "inventory": senses.inventory.to_bytes(),
        "definitions": senses.definitions,
        **{part: model.get_ref(layer).to_bytes() for part, layer in _LAYERS.items()},
    }
    cfg = {
        "format": FORMAT,
        "definitions": bool(senses.definitions),
        "window": window_of(model),
        "settings": senses.settings,
        "digests": {part: _digest(data) for part, data in parts.items()},
    }
    return parts | {"cfg": srsly.json_dumps(cfg).encode()}


def load_parts(model: SenseModel, read: Callable[[str], bytes], source: str) -> Senses:
    """Fill the model with the stored weights, and return the rest."""

    def checked(part: str) -> bytes:
        data = read(part)
        if "digests" in cfg and cfg["digests"][part] != _digest(data):
            raise WsdError(
                f"The '{part}' of {source} is truncated or damaged, or is another {part} than was "
                "saved there. Copy or install the pipeline again."
            )
        return data

    part, definitions = "cfg", b""
    try:
        cfg = srsly.json_loads(read(part))
        if cfg["format"] > FORMAT:
            raise WsdError(f"{source} has format {cfg['format']}, not {FORMAT}. Upgrade spacy-wsd.")
        if cfg.get("window"):
            restore_window(model, cfg["window"], source)
        part = "inventory"
        inventory = Inventory.from_bytes(checked(part), source=f"The inventory of {source}")
        if cfg.get(part := "definitions"):
            Packed.from_bytes(definitions := checked(part))
        for part, layer in _LAYERS.items():
            model.get_ref(layer).from_bytes(checked(part))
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
    return Senses(inventory, definitions, cfg.get("settings"))


def load_folder(model: SenseModel, folder: Path) -> Senses:
    return load_parts(model, lambda part: (folder / part).read_bytes(), str(folder))


def save_folder(model: SenseModel, senses: Senses, folder: Path) -> None:
    """With the notices that must travel with WordNet's data."""
    files = dump_parts(model, senses) | {"NOTICES": notices().encode()}
    with staged_files(folder) as partial:
        for name, data in files.items():
            (partial / name).write_bytes(data)


def notices() -> str:
    """Those of this package, which its installation holds."""
    package = distribution("spacy-wsd")
    names = sorted(package.metadata.get_all("License-File") or ())
    return "\n\n".join(package.read_text(f"licenses/{name}") or "" for name in names)


def _digest(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"
