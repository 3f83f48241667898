"""How senses sit on a Doc."""
