"""Where the bundled page is."""

from pathlib import Path

from amble import studio
from amble.errors import AmbleError


def page_folder() -> Path:
    # An editable install spreads the package over two folders. A bundle made in the checkout is the newer one.
    for package in (Path(__file__).parent, *map(Path, studio.__path__)):
        if (package / "page" / "studio.js").exists():
            return package / "page"
    raise AmbleError(
        "The studio's page is missing. Install amble again with pip, or in a checkout run: python web/bundle.py"
    )
