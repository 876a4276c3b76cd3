"""Whether a learned character keeps its styles: `python -m benchmarks.styles [CASE...]`, by default every case."""

import argparse
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

import amble
from amble.formats.animation import save_animation
from amble.learned.combinations import Combinations
from amble.learned.packing import learned_database
from amble.learned.pipeline import train_networks
from amble.learned.plan import Stage
from amble.learned.styles import Steering, StyleTrial
from amble.model.model import database_of, model_from
from amble.motion import rotations as quat
from amble.quality.courses import eight
from amble.training.budget import Budget
from amble.training.loop import Training
from benchmarks.learning import HEADER, size_and_accuracy, step_ratio, trained
from benchmarks.report import OUTPUT, ROOT, data_folder, print_table

_RECIPE = ROOT / "examples/styles.toml"
_MANNEQUIN = "mannequin/AnimationLibrary_Godot_Standard.gltf"
_HAND_MOTIONS, _TAKES, _RANDOM_COURSES = 16, 6, 72
_FILMED = ("drunk", "trotting", "saluting", "chimpira", "old")


def _toward(headings: Callable[[int], float], pace: float = 1) -> Steering:
    return lambda step, speeds: {"velocity": np.outer(pace * speeds, (np.sin(headings(step)), np.cos(headings(step))))}


def _random_headings(course: int) -> Callable[[int], float]:
    return lambda step: np.random.default_rng([step // 90, course]).uniform(-np.pi, np.pi)


COURSES: dict[str, Steering | None] = {
    "the eight": None,
    "a straight line": _toward(lambda _: 0),
    "a circle": _toward(lambda step: step / 90),
    "a new heading every 1.5 s": _toward(_random_headings(0)),
}


def thirty_styles() -> amble.Model:
    sources = [data_folder() / folder for folder in ("lafan1/locomotion", "lafan1/actions", "bandai/styles")]
    return amble.bake(sources, recipe=_RECIPE, onto=data_folder() / _MANNEQUIN)


def bandai_styles() -> amble.Model:
    recipe = tomllib.loads(_RECIPE.read_text(encoding="utf-8"))
    rules = [rule for rule in recipe["clips"] if rule["match"].startswith("dataset-1")]
    # Untagged steering needs something to play.
    recipe |= {"clips": rules, "tags": {rule["tags"]: {"opt_in": rule["tags"] != "normal"} for rule in rules}}
    return amble.bake(data_folder() / "bandai/styles", recipe=recipe)


def with_moving_fingers(styles: amble.Model) -> amble.Model:
    """Each set of tags plays the fingers of one of the mannequin's clips to and fro: those in which they move most."""
    database, mannequin = database_of(styles), database_of(amble.bake(data_folder() / _MANNEQUIN))
    skeleton, hands = database.skeleton, {database.rig.roles[role] for role in ("left_hand", "right_hand")}
    fingers = [joint for joint in range(len(skeleton)) if hands & set(skeleton.ancestors(joint))]
    liveliest = sorted(
        mannequin.clips,
        key=lambda clip: -quat.unrolled(mannequin.local_pose(clip.frames)[0][:, fingers]).var(axis=0).sum(),
    )[:_HAND_MOTIONS]
    rotations, sets = database.tensors["poses.rotations"].copy(), database.tensors["poses.tag_set"]
    for tag_set in np.unique(sets):
        motion = mannequin.tensors["poses.rotations"][liveliest[tag_set % _HAND_MOTIONS].frames][..., fingers]
        cycle, frames = np.concatenate([motion, motion[-2:0:-1]]), np.flatnonzero(sets == tag_set)
        rotations[np.ix_(frames, range(4), fingers)] = cycle[frames % len(cycle)]
    return model_from(replace(database, tensors=database.tensors | {"poses.rotations": rotations}))


def style_rows(
    exact: amble.Model, models: dict[str, amble.Model], courses: dict[str, Steering | None]
) -> Iterator[tuple[str, ...]]:
    trial = StyleTrial(exact)
    for course, steering in courses.items():
        theirs = trial.figures(exact, _TAKES, steering)
        for name, model in models.items():
            ours = trial.figures(model, _TAKES, steering)
            shares = [np.mean([own["share"] for own in side.values()]) for side in (ours, theirs)]
            worst = (
                min((ours[style][figure] / theirs[style][figure], style) for style in ours if theirs[style][figure])
                for figure in ("share", "hand_swing")
            )
            cells = (f"{ratio:.2f} ({style})" for ratio, style in worst)
            yield course, name, f"{shares[0]:.0%}", f"{shares[1]:.0%}", f"{shares[0] / shares[1]:.2f}", *cells


def print_styles(
    title: str, exact: amble.Model, models: dict[str, amble.Model], courses: dict[str, Steering | None]
) -> None:
    header = ("course", "model", "poses in the style", "exact", "over the exact", "worst style", "least hand swing")
    print_table(title, header, style_rows(exact, models, courses))


def swing_rows(exact: amble.Model, small: amble.Model) -> Iterator[tuple[str, ...]]:
    """One course turns on which clips a character settles in. The exact one at another pace shows by how much."""
    trial = StyleTrial(exact)

    def swings(model: amble.Model, pace: float) -> np.ndarray:
        courses = (_toward(_random_headings(course), pace) for course in range(_RANDOM_COURSES))
        return np.array([[*trial.hand_swings(model, _TAKES, steering).values()] for steering in courses])

    theirs = swings(exact, 1)
    for name, ours in (("learned", swings(small, 1)), ("exact, 1% faster", swings(exact, 1.01))):
        yield name, f"{(ours.sum(axis=0) / theirs.sum(axis=0)).min():.2f}", f"{(ours / theirs).min():.2f}"


def film(exact: amble.Model, small: amble.Model) -> None:
    for style in _FILMED:
        runs = [amble.run(model, path=eight(), speed=1.0, tags=style, seconds=8) for model in (exact, small)]
        labels = [f"{style}, {side}" for side in ("exact", "learned")]
        save_animation(OUTPUT / f"style-{style}.gif", [run.clip for run in runs], labels=labels)


def case(name: str, exact: amble.Model, minutes: float) -> amble.Model:
    small = trained(name, exact, minutes)
    rows = [*size_and_accuracy(exact, small, "4 MB"), step_ratio(exact, small)]
    print_table(f"Styles: {name}", HEADER, rows)
    print_styles(f"How well they are kept: {name}", exact, {"learned": small}, COURSES)
    return small


def where_style_is_lost(exact: amble.Model, minutes: float) -> None:
    """The paper's three networks are trained once, and then put in one after another in place of the exact parts."""
    database, budget = database_of(exact), Budget(minutes)
    with Training(budget) as training:
        found = train_networks(training, budget, exact, Stage.PROJECTOR, Combinations(database), {}, seed=0)
    networks, models = {}, {}
    for name, weights in found.networks.items():
        networks[name] = weights
        search = found.search if name == "projector" else {}
        models[f"+ {name}"] = model_from(learned_database(database, networks, found.states, search, floats=False))
    print_styles("Where the paper's networks lose a style", exact, models, {"the eight": None})


def main() -> None:
    cases = ("bandai", "thirty", "fingers", "networks")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", default=cases, help=", ".join(cases))
    parser.add_argument("--minutes", type=float, default=5, help="for each training")
    given = parser.parse_args()
    if unknown := set(given.cases) - set(cases):
        parser.error(f"there is no case {min(unknown)}")
    if "bandai" in given.cases:
        exact = bandai_styles()
        rows = swing_rows(exact, case("bandai", exact, given.minutes))
        title = f"The worst style's hand swing over the exact one's, on {_RANDOM_COURSES} courses of random headings"
        print_table(title, ("model", "all together", "the worst course"), rows)
    if set(given.cases) == {"bandai"}:
        return
    styles = thirty_styles()
    if "thirty" in given.cases:
        film(styles, case("thirty", styles, given.minutes))
    if "fingers" in given.cases:
        case("fingers", with_moving_fingers(styles), given.minutes)
    if "networks" in given.cases:
        where_style_is_lost(styles, given.minutes)


if __name__ == "__main__":
    main()
