"""Files that a motion file names, such as buffers and textures. None may lie outside its folder."""

import os
from pathlib import Path

from amble.files import system_name


def file_within(owner: Path, name: str) -> Path | None:
    """The path that `name` means beside `owner`, or None if it leads out of that folder, through a link or not."""
    relative = Path(system_name(name.replace("\\", "/")))
    if relative.anchor or "\0" in name or any(len(part.encode(errors="replace")) > 255 for part in relative.parts):
        return None
    file = owner.parent / relative
    # Where the owner is itself a link, as in a cache or a build tree, its neighbours are links to the same place.
    folders = {Path(os.path.realpath(owner.parent)), Path(os.path.realpath(owner)).parent}
    return file if any(Path(os.path.realpath(file)).is_relative_to(folder) for folder in folders) else None
