"""The one seam between Thinc and PyTorch."""
