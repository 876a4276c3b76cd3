"""`amble demo`"""

from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(demo)


def demo(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT", help="The animation to write.")] = Path(
        "demo.gif"
    ),
    keep: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Also write the clips, the model and the path, to try other commands on."),
    ] = None,
) -> None:
    """Bake a generated actor and steer it round a figure of eight. It needs no data."""
    import amble
    from amble.cli.progress_bars import progress_bars

    with progress_bars() as progress:
        amble.demo(output, keep=keep, progress=progress)
    print(f"Wrote {output}: a generated actor, motion-matched along a figure of eight.")
    if keep:
        print(f"Its generated clips are in {keep / 'clips'}, beside hero.amble and eight.csv.")
