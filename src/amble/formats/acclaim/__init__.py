"""Acclaim files: a skeleton in ASF, and its motion in AMC."""
