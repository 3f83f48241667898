"""Where the bundled model lies, and its inventory."""

from functools import cache
from pathlib import Path

from .table import Inventory

FOLDER = Path(__file__).parent.parent / "bundled"


@cache
def bundled_inventory() -> Inventory:
    return Inventory.from_disk(FOLDER / "inventory")
