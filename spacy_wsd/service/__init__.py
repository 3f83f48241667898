"""Senses over HTTP, and the reading page."""
