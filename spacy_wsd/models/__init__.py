"""Thinc models: encoders, architectures, and the bridge to PyTorch."""
