"""Senses for people to read: rows, tables and pages."""
