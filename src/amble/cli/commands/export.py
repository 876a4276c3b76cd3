"""`amble export`"""

from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(export)


def export(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model, a poser, a partner or exported gestures.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder to write into.")],
    web: Annotated[bool, typer.Option(help="Also compile WebAssembly, and write a page that plays the model.")] = True,
) -> None:
    """Write a model with the runtime's source and its C, C# and web bindings, for a game."""
    import amble
    from amble.cli.progress_bars import progress_bars

    with progress_bars() as progress:
        files = amble.export(model, output, web=web, progress=progress)
    print(f"Wrote {output}: start with {output / 'README.md'}.")
    if (page := output / "web" / "index.html") in files:
        print(f"Open {page} to steer the character.")
