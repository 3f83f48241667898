"""Which synsets a sense is a kind of. Docs hold only its nearest hypernyms."""

from functools import cache
from weakref import WeakValueDictionary

from ..errors import WsdError
from .bundled import bundled_inventory
from .lexicon import DEFAULT_LEXICON
from .table import Inventory

_bundled = cache(bundled_inventory)
_in_use: WeakValueDictionary[int, Inventory] = WeakValueDictionary()


def register(inventory: Inventory) -> None:
    """Let senses of its lexicon find this inventory, for as long as something else keeps it."""
    _in_use[id(inventory)] = inventory


def kinds_of(lexicon: str, name: str) -> list[str]:
    """The names of a synset and of all above it, the nearest first."""
    inventory = _inventory_of(lexicon)
    found = [inventory.synset_ids[name]]
    for synset in found:
        found += [other for other in inventory.hypernyms_of(synset) if other not in found]
    return [inventory.names[synset] for synset in found]


def name_of(lexicon: str, synset: str) -> str:
    """Take a synset's name or offset."""
    inventory = _inventory_of(lexicon)
    if synset not in inventory.synset_ids:
        raise WsdError(
            f"{lexicon} has no synset '{synset}'. Give a sense's `name`, such as 'animal.n.01', "
            "or its `synset`."
        )
    return inventory.names[inventory.synset_ids[synset]]


def _inventory_of(lexicon: str) -> Inventory:
    for inventory in list(_in_use.values()):
        if inventory.lexicon == lexicon:
            return inventory
    if lexicon == DEFAULT_LEXICON:
        return _bundled()
    raise WsdError(f"The hierarchy of {lexicon} is in the pipeline that tagged this Doc. Load it.")
