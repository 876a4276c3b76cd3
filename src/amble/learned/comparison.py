"""`amble.compare`: a learned character beside the exact one, on the same inputs."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from amble.errors import AmbleError, FileError, warn
from amble.files import PathLike
from amble.formats.outputs import check_replaceable
from amble.learned.memory import PARTS, memory_by_part, plain_size
from amble.learned.styles import StyleTrial
from amble.learned.trials import Course, lap_figures, standing_drift, step_seconds
from amble.model.model import Model, database_of
from amble.model.report import printable
from amble.progress import Progress, silent

_LAP_SECONDS, _FILMED_SECONDS, _CROWD = 60.0, 12.0, 128
# For an adult. Beyond it, a pose is visibly not the one that was captured.
_TOLERABLE_JOINT_ERROR = 0.015
_WORTHWHILE_SIZE = 0.8  # of the exact file's
# A style is lost where its share of the poses, or its hands' swing, is under this much of the exact character's.
_KEPT_STYLE = 0.7
# In metres for an adult. Styles may have poses in common, and the swing differs from run to run.
_DISTANCE_MARGIN, _SWING_MARGIN = 0.003, 0.02


@dataclass(frozen=True)
class _Measure:
    label: str
    unit: str
    factor: float
    is_worse: Callable[[float, float, float], bool]
    """Of the learned figure, the exact one, and the body's size. It allows for what a second run would change."""


_MEASURES = {
    "speed": _Measure("speed", "m/s", 1, lambda ours, theirs, _: abs(ours - theirs) > 0.1 * theirs),
    "path_error": _Measure("path error", "cm", 100, lambda ours, theirs, size: ours > 1.5 * theirs + 0.04 * size),
    "slide": _Measure("slide", "cm/s", 100, lambda ours, theirs, size: ours > 2 * theirs + 0.05 * size),
    "mean_slide": _Measure("mean slide", "cm/s", 100, lambda ours, theirs, size: ours > 1.3 * theirs + 0.05 * size),
    "pop": _Measure("pop", "m/s²", 1, lambda ours, theirs, size: ours > 1.3 * theirs + 15 * size),
    "swing": _Measure("swing", "", 1, lambda ours, theirs, _: ours < 0.85 * theirs),
    "toe_lift": _Measure("toe lift", "cm", 100, lambda ours, theirs, _: ours < 0.85 * theirs),
}
_ACCURACY_LINES = {
    "joint_error": ("Joint error, mean", 100, " cm"),
    "joint_error_99": ("Joint error, 99th percentile", 100, " cm"),
    "stepper_error": ("After 12 free frames", 100, " cm"),
    "projector_ratio": ("Projector's distance over the best", 1, ""),
    "codebook_ratio": ("Codebook's distance over the best", 1, ""),
    "kept_share": ("Motion in the codebook", 100, "%"),
}


class Comparison:
    """Made by `amble.compare`. `str` gives it as a table."""

    def __init__(self, exact: Model, learned: Model, progress: Progress = silent) -> None:
        self._models, self._course = (exact, learned), Course.for_model(exact)
        self.figures: dict[str, Any] = {
            **database_of(learned).metadata["learned"],
            "plain_bytes": plain_size(database_of(exact)),
        }
        """Plain data in metres, seconds and bytes, as `amble learn --json` prints it."""
        styles = StyleTrial(exact)
        for done, (name, model) in enumerate(zip(("exact", "learned"), self._models, strict=True)):
            progress("Driving both characters", done, 2)
            self.figures[name] = self._drive(model) | {"styles": styles.figures(model)}
        self.figures["lost_styles"] = list(self._lost_styles())
        self.figures["worse"] = list(self._shortfalls())

    def __str__(self) -> str:
        figures = self.figures
        exact, learned = figures["exact"], figures["learned"]
        rows: list[tuple[str, ...]] = [("", "exact", "learned")]

        def add(label: str, pick: Callable[[dict[str, Any]], float], digits: int = 2) -> None:
            rows.append((label, f"{pick(exact):,.{digits}f}", f"{pick(learned):,.{digits}f}"))

        add("File, MB", lambda side: side["file_bytes"] / 1e6)
        add("Memory, MB", lambda side: sum(side["memory"].values()) / 1e6)
        for part in PARTS:
            if exact["memory"][part] or learned["memory"][part]:
                rows.append((f"  {part}", *(f"{side['memory'][part] / 1e6:.2f}" for side in (exact, learned))))
        for speed, theirs, ours in zip(self._course.speeds, exact["laps"], learned["laps"], strict=True):
            rows.append((f"A figure of eight at {speed:g} m/s", "", ""))
            for name, measure in _MEASURES.items():
                label = f"  {measure.label}, {measure.unit}".rstrip(", ")
                rows.append((label, *(f"{lap[name] * measure.factor:.2f}" for lap in (theirs, ours))))
        if exact["styles"]:
            rows.append(("Each tag: poses in it; hands' swing, cm", "", ""))
        for style in exact["styles"]:
            cells = (
                f"{own['share']:.0%}; {own['hand_swing'] * 100:2.0f}"
                for own in (exact["styles"][style], learned["styles"][style])
            )
            rows.append((f"  {printable(style)}{' (lost)' * (style in figures['lost_styles'])}", *cells))
        add("Drift while standing, cm", lambda side: side["drift"] * 100)
        add("A step in a crowd, µs", lambda side: side["step_seconds"] * 1e6, 1)
        for name, (label, factor, unit) in _ACCURACY_LINES.items():
            if name in figures["accuracy"]:
                rows.append((label, "", f"{figures['accuracy'][name] * factor:.2f}{unit}"))
        ratios = (size / learned["file_bytes"] for size in (exact["file_bytes"], figures["plain_bytes"]))
        summary = "The exact file is {:.1f} times as large, and plain float poses {:.1f} times.".format(*ratios)
        return "\n".join([*(f"{label:<36}{theirs:>10}{ours:>10}".rstrip() for label, theirs, ours in rows), summary])

    def save(self, path: PathLike, *, progress: Progress = silent) -> None:
        """A .gif or .webp shows the two side by side. A .png or .svg is the chart of their memory."""
        if is_chart(path):
            from amble.learned.chart import save_memory_chart

            return save_memory_chart(path, self.figures)
        from amble.formats.animation import save_animation

        laps = [self._course.lap(model, self._course.speeds[0], _FILMED_SECONDS) for model in self._models]
        labels = [f"{side}, {self.figures[side]['file_bytes'] / 1e6:.1f} MB" for side in ("exact", "learned")]
        points = laps[0].path.points if laps[0].path else None
        return save_animation(path, [lap.clip for lap in laps], path_points=points, labels=labels, progress=progress)

    def _drive(self, model: Model) -> dict[str, Any]:
        course = self._course
        return {
            "file_bytes": len(bytes(model)),
            "memory": memory_by_part(model),
            "laps": [lap_figures(course.lap(model, speed, _LAP_SECONDS)) for speed in course.speeds],
            "drift": standing_drift(model, course.speeds[-1]),
            "step_seconds": step_seconds(model, _CROWD, course.size),
        }

    def _lost_styles(self) -> Iterator[str]:
        for style, theirs in self.figures["exact"]["styles"].items():
            ours = self.figures["learned"]["styles"][style]
            fewer, smaller = (ours[name] < _KEPT_STYLE * theirs[name] for name in ("share", "hand_swing"))
            farther = ours["distance"] > theirs["distance"] + _DISTANCE_MARGIN * self._course.size
            stiller = ours["hand_swing"] < theirs["hand_swing"] - _SWING_MARGIN * self._course.size
            if (fewer and farther) or (smaller and stiller):
                yield style

    def _shortfalls(self) -> Iterator[str]:
        exact, learned, size = self.figures["exact"], self.figures["learned"], self._course.size
        for speed, theirs, ours in zip(self._course.speeds, exact["laps"], learned["laps"], strict=True):
            for name, measure in _MEASURES.items():
                if measure.is_worse(ours[name], theirs[name], size):
                    against = f"{ours[name] * measure.factor:.3g} against {theirs[name] * measure.factor:.3g}"
                    yield f"{measure.label} at {speed:g} m/s ({f'{against} {measure.unit}'.strip()})"
        if learned["drift"] > exact["drift"] + 0.03 * size:
            yield f"drift while standing ({learned['drift'] * 100:.1f} against {exact['drift'] * 100:.1f} cm)"
        if lost := self.figures["lost_styles"]:
            yield f"keeping the {'styles' if len(lost) > 1 else 'style'} {', '.join(lost)}"
        if (error := self.figures["accuracy"]["joint_error"]) > _TOLERABLE_JOINT_ERROR * size:
            yield f"joint error ({error * 100:.1f} cm)"


def compare(exact: Model, learned: Model, *, progress: Progress = silent) -> Comparison:
    """Drive a baked model and the one learned from it with the same inputs. Warns where the learned one is worse."""
    kinds = [isinstance(model, Model) and "learned" in database_of(model).metadata for model in (exact, learned)]
    if kinds != [False, True] or not isinstance(exact, Model):
        raise AmbleError("compare needs a baked Model, and then one that was learned from it.")
    comparison = Comparison(exact, learned, progress)
    if worse := comparison.figures["worse"]:
        stage = comparison.figures["stage"]
        truer = "codebook" if stage in ("stepper", "projector") else "extra-features"
        other = f', or use the stage "{truer}", which keeps more of the exact behaviour' * (truer != stage)
        warn(f"The learned character is worse than the exact one in {', '.join(worse)}. Train for longer{other}.")
    if len(bytes(learned)) > _WORTHWHILE_SIZE * len(bytes(exact)):
        warn("The learned file saves little: there is not much motion, or most of it is actions. Ship the exact one.")
    return comparison


def is_chart(path: PathLike) -> bool:
    """Whether `Comparison.save` would write the chart there. It refuses a path where it could write nothing."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".gif", ".webp", ".png", ".svg"):
        raise FileError(path, "end the name with .gif or .webp for the two characters, or .png or .svg for the chart.")
    check_replaceable(path)
    return suffix in (".png", ".svg")
