"""WordNet senses for spaCy: `nlp.add_pipe("wsd_tagger")`, then `doc._.senses`."""

from . import rules  # noqa: F401
from .annotations import Annotation, Sense
from .errors import WsdError
from .pipeline import factories  # noqa: F401
from .pipeline.component import SenseTagger
from .pipeline.explanations import Explanation, TreeCrfTagger
from .training import gloss_tuning, head  # noqa: F401
from .views.page import render
from .views.tables import rows

__all__ = [
    "Annotation",
    "Explanation",
    "Sense",
    "SenseTagger",
    "TreeCrfTagger",
    "WsdError",
    "render",
    "rows",
]
