"""`amble inspect`"""

import json
from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(inspect)


def inspect(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Motion files, folders and models.")],
    recipe: Annotated[Path | None, typer.Option(metavar="FILE", help="Read the files as this recipe says.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
) -> None:
    """Show what amble makes of clips or a model, and anything suspect."""
    from amble.cli.progress_bars import progress_bars
    from amble.errors import AmbleError
    from amble.quality import inspection
    from amble.quality.inspection_text import format_inspection

    with progress_bars() as progress:
        report = inspection.inspect(paths, recipe=recipe, progress=progress)
    print(json.dumps(report) if as_json else format_inspection(report))
    if report["errors"]:
        raise AmbleError("\n".join(error["message"] for error in report["errors"]))
