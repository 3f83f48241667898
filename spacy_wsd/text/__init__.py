"""Plain text, before any sense is looked up."""
