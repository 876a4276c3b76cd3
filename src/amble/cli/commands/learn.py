"""`amble learn`"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

_MINUTES = "How long to train.  [default: 5, or 20 with a stepper]"
_STAGES = "codebook, or where to stop in the paper's method: decompressor, extra-features, stepper or projector."
_PICTURES = "Also draw the two side by side (.gif, .webp), or their memory (.png, .svg). May be repeated."


def register(app: typer.Typer) -> None:
    app.command()(learn)


def learn(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A baked model.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The learned model to write.")],
    minutes: Annotated[float | None, typer.Option(metavar="N", help=_MINUTES)] = None,
    steps: Annotated[int | None, typer.Option(metavar="N", help="Take this many steps, which repeats exactly.")] = None,
    stage: Annotated[str, typer.Option(metavar="NAME", help=_STAGES)] = "codebook",
    tags: Annotated[
        list[str] | None, typer.Option(metavar="A,-B", help="One more combination of tags to learn. May be repeated.")
    ] = None,
    floats: Annotated[bool, typer.Option("--floats", help="Store weights as floats, not 16-bit integers.")] = False,
    seed: Annotated[int, typer.Option(metavar="N")] = 0,
    device: Annotated[str, typer.Option(metavar="NAME", help="PyTorch's name for it, such as cuda.")] = "cpu",
    start_from: Annotated[Path | None, typer.Option(metavar="MODEL", help="An earlier learned model.")] = None,
    picture: Annotated[list[Path] | None, typer.Option(metavar="FILE", help=_PICTURES)] = None,
    onnx: Annotated[Path | None, typer.Option(metavar="DIR", help="Also write the networks as ONNX files.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the comparison as JSON.")] = False,
) -> None:
    """Make a small model that plays as a baked one does, and compare the two.

    After Ctrl-C or a kill, the same command goes on from OUTPUT.checkpoint.
    """
    from amble.cli.progress_bars import progress_bars
    from amble.learned import learning
    from amble.learned.comparison import compare
    from amble.learned.exporting import save_onnx
    from amble.model.model import Model
    from amble.training.launch import is_first_process

    _check_outputs([model, start_from], output, picture or [], onnx)
    exact, earlier = Model.load(model), Model.load(start_from) if start_from else None
    checkpoint = output.with_name(f"{output.name}.checkpoint")
    with progress_bars() as progress:
        try:
            small = learning.learn(
                exact, minutes=minutes, steps=steps, stage=stage, tags=tags or (), floats=floats, seed=seed,
                device=device, start_from=earlier, checkpoint=checkpoint, progress=progress,
            )  # fmt: skip
        except KeyboardInterrupt:
            if checkpoint.exists():
                print(f"Stopped. Run the same command to go on from {checkpoint}.", file=sys.stderr)
            raise
        if not is_first_process():
            return
        small.save(output)
        checkpoint.unlink(missing_ok=True)
        comparison = compare(exact, small, progress=progress)
        for path in picture or ():
            comparison.save(path, progress=progress)
    written = [output, *(picture or ()), *(save_onnx(small, onnx) if onnx else ())]
    print(json.dumps(comparison.figures) if as_json else f"{comparison}\nWrote {', '.join(map(str, written))}.")


def _check_outputs(inputs: list[Path | None], output: Path, pictures: list[Path], onnx: Path | None) -> None:
    """Before the training, so that none is wasted."""
    from amble.formats.kinds import LEARNED_MODEL
    from amble.formats.outputs import check_distinct, check_replaceable
    from amble.learned.comparison import is_chart
    from amble.training.extras import require_onnx

    check_replaceable(output, LEARNED_MODEL, inputs=inputs)
    check_distinct(output, onnx, *pictures)
    for path in pictures:
        is_chart(path)
    if onnx:
        require_onnx()
        check_replaceable(onnx / "decompressor.onnx")
