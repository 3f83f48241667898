"""WordNet senses for spaCy: `nlp.add_pipe("wsd_tagger")`, then `doc._.senses`."""

from .annotations import Annotation, Sense
from .errors import WsdError
from .pipeline import factories  # noqa: F401
from .pipeline.component import SenseTagger
from .pipeline.explanations import Explanation, TreeCrfTagger

__all__ = ["Annotation", "Explanation", "Sense", "SenseTagger", "TreeCrfTagger", "WsdError"]
