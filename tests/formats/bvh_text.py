"""BVH text written the plain way, with SciPy's Euler angles, to be spoiled or restyled by a test."""

import numpy as np
from scipy.spatial.transform import Rotation

SMALL = """HIERARCHY
ROOT Hips
{
\tOFFSET 0.00 50.00 0.00
\tCHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
\tJOINT Chest
\t{
\t\tOFFSET 0.00 10.00 0.00
\t\tCHANNELS 3 Zrotation Xrotation Yrotation
\t\tEnd Site
\t\t{
\t\t\tOFFSET 0.00 5.00 0.00
\t\t}
\t}
}
MOTION
Frames: 4
Frame Time: 0.033333
1.00 90.00 3.00 90.00 0.00 0.00 1.00 2.00 3.25
2.00 90.00 3.00 0.00 90.00 0.00 1.00 2.00 3.25
3.00 90.00 3.00 90.00 90.00 0.00 1.00 2.00 3.25
4.00 90.00 3.00 0.00 0.00 90.00 1.00 2.00 3.25
"""


def bvh_text(clip, *, orders=("ZXY",), six=False, relative=False, turns_first=False, names=None, unit=0.01, form=".6f"):
    """`orders` is dealt out to the joints in turn. `six` gives each one positions, which may be `relative`."""
    skeleton, lines, columns = clip.skeleton, ["HIERARCHY"], []

    def numbers(values):
        return " ".join(format(value, form) for value in values)

    def write(joint, indent):
        order = orders[joint % len(orders)]
        angles = Rotation.from_quat(clip.rotations[:, joint]).as_euler(order, degrees=True)
        groups = [([f"{axis}rotation" for axis in order], angles)]
        if six or joint == 0:
            places = clip.translations[:, joint] - (skeleton.offsets[joint] if relative and joint else 0)
            groups.insert(turns_first, (["Xposition", "Yposition", "Zposition"], places / unit))
        channels = [channel for group, _ in groups for channel in group]
        columns.extend(values for _, values in groups)
        lines.extend([f"{indent}{'JOINT' if joint else 'ROOT'} {(names or skeleton.names)[joint]}", indent + "{"])
        lines.append(f"{indent}  OFFSET {numbers(skeleton.offsets[joint] / unit)}")
        lines.append(f"{indent}  CHANNELS {len(channels)} {' '.join(channels)}")
        for child in skeleton.children(joint):
            write(child, indent + "  ")
        if not skeleton.children(joint):
            lines.extend(["End Site", "{", f"OFFSET {numbers(skeleton.tips[joint] / unit)}", "}"])
        lines.append(indent + "}")

    write(0, "")
    lines += ["MOTION", f"Frames: {len(clip)}", f"Frame Time: {format(1 / clip.fps, form)}"]
    return "\n".join([*lines, *map(numbers, np.hstack(columns))]) + "\n"
