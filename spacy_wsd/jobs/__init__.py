"""Tagging many documents: on one core, on several, or on a Ray cluster."""
