"""Putting motion on another skeleton."""

from amble.motion.retargeting.conforming import conform, same_skeleton
from amble.motion.retargeting.retargeter import Retargeter, retarget

__all__ = ["Retargeter", "conform", "retarget", "same_skeleton"]
