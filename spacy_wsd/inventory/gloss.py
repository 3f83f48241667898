"""A definition, from a lexicon or a glossary."""

from collections.abc import Sequence
from typing import NamedTuple


class Gloss(NamedTuple):
    """Inventories and Docs store a glossary's in this order, without `ili`."""

    lexicon: str
    definition: str
    examples: Sequence[str] = ()
    ili: str | None = None

    def text(
        self, lemmas: Sequence[str], hypernyms: Sequence[str] = (), n_examples: int = 2
    ) -> str:
        """What an encoder reads of the synset."""
        kind = f" ({hypernyms[0]})" if hypernyms else ""
        parts = [self.definition, *self.examples[:n_examples]]
        return f"{', '.join(lemmas[:3])}{kind}: {'; '.join(parts)}"
