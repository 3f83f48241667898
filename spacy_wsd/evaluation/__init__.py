"""Scoring answers against gold."""
