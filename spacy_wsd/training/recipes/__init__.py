"""Ways to train a tagger that a config alone cannot express."""
