"""Which senses exist: a read-only table, compiled from a `wn` lexicon."""

from .table import POS_TAGS, Inventory, SenseFacts

__all__ = ["POS_TAGS", "Inventory", "SenseFacts"]
