"""Learned Motion Matching: a model's databases, replaced by a decompressor, a stepper and a projector.

The networks learn the stored frames alone. Mirror images come from the runtime, as they do for stored poses.
"""
