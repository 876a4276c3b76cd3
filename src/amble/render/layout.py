"""Captions, and pictures set side by side."""

from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.metadata import distribution

from PIL import Image, ImageDraw, ImageFont

from amble.render.colours import INK, PAPER

_GAP = 2
_MARGIN = 8
_TEXT_SIZE = 13


def tiled(pictures: Sequence[Image.Image], columns: int) -> Image.Image:
    """Pictures of one size, in rows."""
    if len(pictures) == 1:
        return pictures[0]
    width, height = (length + _GAP for length in pictures[0].size)
    rows = -(-len(pictures) // columns)
    sheet = Image.new("RGB", (columns * width - _GAP, rows * height - _GAP), PAPER)
    for number, picture in enumerate(pictures):
        sheet.paste(picture, (number % columns * width, number // columns * height))
    return sheet


def write_on(picture: Image.Image, text: str | None, *, bottom: bool = False) -> Image.Image:
    """Write one line in a left corner, in place."""
    if text:
        mask = _lettering(text, picture.width - 2 * _MARGIN)
        picture.paste(INK, (_MARGIN, picture.height - mask.height - _MARGIN // 2 if bottom else _MARGIN // 2), mask)
    return picture


@lru_cache(maxsize=64)
def _lettering(text: str, width: int) -> Image.Image:
    line = " ".join(text.split())[:width]
    while len(line) > 1 and _font().getlength(line) > width:
        line = line[:-2] + "…"
    mask = Image.new("L", (max(width, 1), _TEXT_SIZE + 5))
    ImageDraw.Draw(mask).text((0, 0), line, fill=255, font=_font())
    return mask


@cache
def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Matplotlib's own font, found without the cost of importing it. Pillow's lacks accents and other alphabets."""
    try:
        file = distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf")
        return ImageFont.truetype(str(file), _TEXT_SIZE)
    except (ImportError, OSError):
        return ImageFont.load_default(_TEXT_SIZE)
