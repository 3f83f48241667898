"""WordNet senses for spaCy: `nlp.add_pipe("wsd_tagger")`, then `doc._.senses`.

spaCy imports this package for every pipeline on the machine, so each name loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import registry
from .errors import WsdError

if TYPE_CHECKING:
    from .annotations.senses import Annotation, Sense
    from .architectures.tree_crf.explanations import Explanation
    from .pipeline.component import SenseTagger
    from .pipeline.explanations import TreeCrfTagger
    from .pipeline.lookup import lookup
    from .views.page import render
    from .views.tables import rows

__all__ = [
    "Annotation",
    "Explanation",
    "Sense",
    "SenseTagger",
    "TreeCrfTagger",
    "WsdError",
    "lookup",
    "render",
    "rows",
]
_MODULES = {
    "Annotation": ".annotations.senses",
    "Explanation": ".architectures.tree_crf.explanations",
    "Sense": ".annotations.senses",
    "SenseTagger": ".pipeline.component",
    "TreeCrfTagger": ".pipeline.explanations",
    "lookup": ".pipeline.lookup",
    "render": ".views.page",
    "rows": ".views.tables",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)


registry.register_extensions_on_demand()
