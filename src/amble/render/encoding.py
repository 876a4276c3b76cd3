"""Looping GIF and WebP files, a frame at a time.

Pillow compresses each frame, but its own animation writers keep them all in memory, a gigabyte for a minute.
"""

import io
import struct
from collections.abc import Iterable

import numpy as np
from PIL import GifImagePlugin, Image

from amble.render.colours import gif_palette

FPS = 25
"""A GIF counts hundredths of a second, and players slow down anything faster than 50."""
_FRAME_MILLISECONDS = 1000 // FPS
# A clear pixel shows the frame before. That saves space only while the camera is still.
_UNCHANGED, _MOSTLY = 255, 0.85


def gif_bytes(frames: Iterable[Image.Image]) -> bytes:
    pieces: list[bytes] = []
    before = None
    for frame in frames:
        indexed = frame.quantize(palette=gif_palette(), dither=Image.Dither.NONE)
        now = np.array(indexed)
        if before is None:
            pieces += GifImagePlugin.getheader(indexed, info={"loop": 0, "optimize": False})[0]
        elif (same := now == before).mean() > _MOSTLY:
            indexed = Image.fromarray(np.where(same, np.uint8(_UNCHANGED), now))
        pieces += GifImagePlugin.getdata(indexed, duration=_FRAME_MILLISECONDS, transparency=_UNCHANGED, disposal=1)
        before = now
    return b"".join([*pieces, b";"])


def webp_bytes(frames: Iterable[Image.Image]) -> bytes:
    pieces: list[bytes] = []
    for frame in frames:
        still = io.BytesIO()
        frame.save(still, "WEBP", quality=75, method=2)
        size = _three_bytes(frame.width - 1, frame.height - 1)
        if not pieces:
            is_animated, white_and_endless = b"\x02\0\0\0", b"\xff\xff\xff\xff\0\0"
            pieces += [b"WEBP", _chunk(b"VP8X", is_animated + size), _chunk(b"ANIM", white_and_endless)]
        placing = _three_bytes(0, 0) + size + _three_bytes(_FRAME_MILLISECONDS) + b"\x02"
        pieces.append(_chunk(b"ANMF", placing + still.getvalue()[len(b"RIFFsizeWEBP") :]))
    return _chunk(b"RIFF", b"".join(pieces))


def _three_bytes(*numbers: int) -> bytes:
    return b"".join(number.to_bytes(3, "little") for number in numbers)


def _chunk(kind: bytes, content: bytes) -> bytes:
    return kind + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)
