"""The tree CRF of Hatori et al. (2008), and a neural one."""
