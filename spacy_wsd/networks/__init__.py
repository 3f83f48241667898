"""Pure PyTorch modules, which know neither spaCy nor Thinc."""
