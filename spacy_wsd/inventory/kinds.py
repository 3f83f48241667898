"""Looking senses and synsets up in the inventories that the program's components hold."""

from itertools import chain
from operator import call
from weakref import WeakValueDictionary

from ..errors import WsdError
from .bundled import bundled_inventory
from .lexicon import DEFAULT_LEXICON
from .table import Inventory, SenseFacts

_in_use: WeakValueDictionary[int, Inventory] = WeakValueDictionary()


def register(inventory: Inventory) -> None:
    """Let senses of its lexicon find this inventory, for as long as something else keeps it."""
    _in_use.pop(id(inventory), None)
    _in_use[id(inventory)] = inventory


def find_sense(key: object) -> tuple[SenseFacts, str]:
    """A key's facts and lexicon: those of the latest component that has it, or WordNet 3.0's."""
    for inventory in chain(reversed(list(_in_use.values())), map(call, [bundled_inventory])):
        if isinstance(key, str) and key in inventory.sense_ids:
            return inventory.facts(inventory.sense_ids[key]), inventory.lexicon
    raise WsdError(f"No sense has the key {key!r}. `spacy_wsd.lookup(word)` lists a word's keys.")


def current_facts(facts: SenseFacts) -> SenseFacts:
    """With the name that NLTK now has for a satellite adjective of WordNet 3.0."""
    if ".s." not in facts.name:
        return facts
    return facts._replace(
        name=bundled_inventory().satellite_names.get((facts.synset, facts.name), facts.name)
    )


def kinds_of(lexicon: str, name: str) -> list[str]:
    """The names of a synset and of all above it, the nearest first."""
    inventory = _inventory_of(lexicon)
    found = [inventory.synset_ids[name]]
    for synset in found:
        found += [other for other in inventory.hypernyms_of(synset) if other not in found]
    return [inventory.current_names[synset] for synset in found]


def name_of(lexicon: str, synset: str) -> str:
    """Take a synset's name or offset."""
    inventory = _inventory_of(lexicon)
    if synset not in inventory.synset_ids:
        raise WsdError(
            f"{lexicon} has no synset '{synset}'. Give a sense's `name`, such as 'animal.n.01', "
            "or its `synset`."
        )
    return inventory.current_names[inventory.synset_ids[synset]]


def _inventory_of(lexicon: str) -> Inventory:
    for inventory in list(_in_use.values()):
        if inventory.lexicon == lexicon:
            return inventory
    if lexicon == DEFAULT_LEXICON:
        return bundled_inventory()
    raise WsdError(f"The hierarchy of {lexicon} is in the pipeline that tagged this Doc. Load it.")
