"""A whole pose from a few points."""
