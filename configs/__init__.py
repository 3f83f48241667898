"""The training configs, which `spacy-wsd config` prints."""
