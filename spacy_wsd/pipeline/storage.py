"""The stored form of a component: four named parts, which on disk are four files."""

from collections.abc import Callable
from pathlib import Path

import srsly
from safetensors import SafetensorError

from ..errors import WsdError
from ..inventory import Inventory
from ..models.bridge import SenseModel, network_of

FORMAT = 1
_LAYERS = {"encoder": "tok2vec", "network": "network"}


def dump_parts(model: SenseModel, inventory: Inventory) -> dict[str, bytes]:
    return {
        "cfg": srsly.json_dumps({"format": FORMAT}).encode(),
        "inventory": inventory.to_bytes(),
        **{part: model.get_ref(layer).to_bytes() for part, layer in _LAYERS.items()},
    }


def load_parts(model: SenseModel, read: Callable[[str], bytes], source: str) -> Inventory:
    """Fill the model with the stored weights, and return their inventory."""
    part = "cfg"
    try:
        version = srsly.json_loads(read(part))["format"]
        if version != FORMAT:
            raise WsdError(f"{source} has format {version}, not {FORMAT}. Upgrade spacy-wsd.")
        part = "inventory"
        inventory = Inventory.from_bytes(read(part), source=f"The inventory of {source}")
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
    return inventory


def load_folder(model: SenseModel, folder: Path) -> Inventory:
    return load_parts(model, lambda part: (folder / part).read_bytes(), str(folder))
