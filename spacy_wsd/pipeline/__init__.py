"""The spaCy component, its factories and its bundled model."""
