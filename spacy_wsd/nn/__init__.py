"""PyTorch parts that no architecture owns. They know neither spaCy nor Thinc."""
