"""From Docs to one vector per token."""
