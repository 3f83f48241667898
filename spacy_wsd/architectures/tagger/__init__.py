"""The bundled model's architecture, which classifies each target on its own."""
