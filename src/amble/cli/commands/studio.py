"""`amble studio`"""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(studio)


def studio(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...", help="Clips, folders, a recipe, models or height fields. None: the built-in actor."
        ),
    ] = None,
    folder: Annotated[Path, typer.Option(help="Where dropped files and exports go.")] = Path("amble-studio"),
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on. 0 takes any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the link in a browser.")] = True,
) -> None:
    """Drive a character in the browser, and see why it moved as it did."""
    import sys

    from amble.studio.server import Studio

    with Studio(paths or [], folder=folder, host=host, port=port) as server, suppress(KeyboardInterrupt):
        print(server.url, flush=True)
        print("The studio is open at that link. Press Ctrl+C to stop it.", file=sys.stderr)
        if browser:
            _open_browser(server.url)
        server.wait()


def _open_browser(url: str) -> None:
    import os
    import sys
    import webbrowser

    # With no display, Python would start a text browser in this terminal.
    if sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        webbrowser.open(url)
