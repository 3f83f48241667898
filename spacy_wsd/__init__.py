"""WordNet senses for spaCy: `nlp.add_pipe("wsd_tagger")`, then `doc._.senses`."""

from .annotations import Annotation, Sense
from .errors import WsdError
from .pipeline import factories  # noqa: F401
from .pipeline.component import SenseTagger

__all__ = ["Annotation", "Sense", "SenseTagger", "WsdError"]
