"""What spaCy's entry points load. Importing this module registers everything."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.util import registry
from thinc.api import Model

from ..corpora import reader  # noqa: F401
from ..evaluation import raw_text  # noqa: F401
from ..inventory import Inventory
from ..inventory.compiler import compile_inventory
from ..models import encoders, tagger  # noqa: F401
from .bundled import MODEL_CONFIG, load_bundled
from .component import SenseTagger


@Language.factory(
    "wsd_tagger",
    assigns=["doc._.senses", "span._.senses", "token._.sense"],
    default_config={
        "model": MODEL_CONFIG,
        "threshold": 0.0,
        "top_k": 5,
        "scorer": {"@scorers": "spacy-wsd.Scorer.v1"},
    },
    default_score_weights={"wsd_f": 1.0, "wsd_p": 0.0, "wsd_r": 0.0},
)
def make_tagger(
    nlp: Language,
    name: str,
    model: Model[Any, Any],
    threshold: float,
    top_k: int | None,
    scorer: Callable[..., Any] | None,
) -> SenseTagger:
    return SenseTagger(
        nlp.vocab,
        model,
        name,
        load_default=load_bundled,
        threshold=threshold,
        top_k=top_k,
        scorer=scorer,
    )


@registry.misc("spacy-wsd.InventoryFile.v1")
def read_inventory(path: Path) -> Callable[[], Inventory]:
    """An inventory that `spacy-wsd wordnet compile` wrote."""
    return partial(Inventory.from_disk, Path(path))


@registry.misc("spacy-wsd.LexiconInventory.v1")
def read_lexicon(lexicon: str) -> Callable[[], Inventory]:
    """The inventory of an installed `wn` lexicon, compiled on the spot."""
    return partial(compile_inventory, lexicon)
