"""Annotated corpora: one reader per format, and the way from records to Examples."""
