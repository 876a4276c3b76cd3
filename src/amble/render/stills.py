"""Motion as one still picture."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from amble.errors import AmbleError
from amble.motion.clip import Clip
from amble.motion.skeleton import finite_array
from amble.render.camera import Lens, Size
from amble.render.ground import Heights
from amble.render.layout import tiled, write_on
from amble.render.scene import Scene


def contact_sheet(
    clips: Sequence[Clip],
    times: ArrayLike,
    *,
    together: bool = False,
    path_points: ArrayLike | None = None,
    ground: Heights | None = None,
    size: Size = (200, 260),
    azimuth: float = 58.0,
    columns: int = 8,
) -> Image.Image:
    """A row of pictures for each clip, or for all of them `together`, at these times in seconds.

    `azimuth` is in degrees: 0 sees a character who faces +Z from the front, and 90 from the left.
    """
    moments = finite_array("times", np.atleast_1d(times), (np.size(times),))
    if not (len(clips) and len(moments)):
        raise AmbleError("There is nothing to draw. Give at least one clip and one time.")
    lens = Lens(size, float(np.radians(azimuth)))
    pictures = []
    for group in [clips] if together else [[clip] for clip in clips]:
        scene = Scene(group, moments, lens, calm=0, path_points=path_points, ground=ground)
        row = [write_on(scene.draw(number), f"{time:.2f} s", bottom=True) for number, time in enumerate(moments)]
        write_on(row[0], ", ".join(clip.name for clip in group))
        pictures += row
    return tiled(pictures, min(columns, len(moments)))
