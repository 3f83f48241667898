"""The sequence models of Raganato et al. (2017)."""
