"""The repository's files that an export is made from."""

from pathlib import Path

from amble.errors import AmbleError


def kit_folder() -> Path:
    """A wheel carries them in `kit`, laid out as they are in a checkout."""
    package = Path(__file__).parent
    for folder in (package / "kit", package.parents[2]):
        if (folder / "runtime" / "include" / "amble.h").is_file():
            return folder
    raise AmbleError("The runtime's source is missing. Install amble again with pip.")


def kit_text(name: str | Path) -> str:
    return (kit_folder() / name).read_text(encoding="utf-8")
