"""Teaching a small tagger what a large one knows."""
