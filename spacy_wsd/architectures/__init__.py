"""One folder for each architecture: its network, features and builder."""
