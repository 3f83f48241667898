"""Tagging files into files: on one core, on several, or on a Ray cluster."""
