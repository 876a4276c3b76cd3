"""The paper's sets of 6, 16 and 28 points, and the limbs by which their networks are combined."""

import numpy as np

from amble.motion.arrays import Integers
from amble.posing.collecting import Collection
from amble.posing.points import with_roles

SCHEMES = 3


def find_schemes(collection: Collection) -> Integers:
    """(sensed,) the first scheme that holds each point, or `SCHEMES` for none.

    The second adds the elbows and knees, and where the hands, feet and head point. The third adds how those are
    rolled, the shoulders and hips, and how the trunk is turned. A skeleton without some of them has fewer points.
    """
    points, rig = collection.points, collection.rig
    heads = with_roles(rig, "head")
    aimed = [*with_roles(rig, "hand"), *(leg.ankle for leg in rig.legs if leg.toe == leg.ankle), *heads]
    second = [*with_roles(rig, "forearm"), *(joint for leg in rig.legs for joint in (leg.knee, leg.toe))]
    second += [points.beside(joint)[0] for joint in aimed] + [points.beside(head)[-1] for head in heads]
    third = [*with_roles(rig, "upper_arm", "chest", "head"), *(leg.hip for leg in rig.legs)]
    third += range(len(collection.body.skeleton), len(points))
    schemes = np.full(len(points), SCHEMES, dtype=np.int32)
    for scheme, members in reversed(list(enumerate([points.main.tolist(), second, third]))):
        schemes[members] = scheme
    return schemes[points.sensed]


def find_limbs(collection: Collection) -> Integers:
    """(joints,) the first joint of each joint's limb. The trunk, which carries several ends, counts as the base's."""
    skeleton, base = collection.body.skeleton, collection.body.base
    sensed = {int(point) for point in collection.points.sensed if point < len(skeleton)}
    ends = sensed - {int(skeleton.parents[joint]) for joint in sensed}
    limbs = np.full(len(skeleton), base, dtype=np.int32)
    for joint in skeleton.subtree(base)[1:]:
        above = limbs[skeleton.parents[joint]]
        limbs[joint] = joint if above == base and len(ends.intersection(skeleton.subtree(joint))) == 1 else above
    return limbs
