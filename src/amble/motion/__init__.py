"""Skeletons, clips and rigs, and the operations on them."""
