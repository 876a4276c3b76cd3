"""One NumPy array of real numbers, such as a terrain or a player's joints."""

import io

import numpy as np

from amble.errors import FileError
from amble.files import PathLike, read_bytes
from amble.formats.limits import MAX_FILE_BYTES
from amble.motion.arrays import Floats


def read_npy(path: PathLike) -> Floats:
    data = read_bytes(path, limit=MAX_FILE_BYTES)
    try:
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except Exception:  # NumPy parses the header as Python, and fails in as many ways.
        raise FileError(path, "this is not a whole .npy file of numbers. Write it with numpy.save.") from None
    if array.dtype.kind not in "fiub":
        raise FileError(path, f"it holds {array.dtype}, and real numbers are needed.")
    with np.errstate(all="ignore"):
        return array.astype(np.float64)
