"""Rough ground, props and partners on real motion, exact and learned."""

import argparse
from collections.abc import Iterator

import numpy as np

import amble
from benchmarks import errands, grounds
from benchmarks.report import OUTPUT, ROOT, data_folder, print_table
from benchmarks.scenes import measured

Models = dict[str, amble.Model]
# Of the takes that examples/dancers.toml leaves out.
_UNSEEN = ("05", "12")


def models_of(recipe: str, minutes: float) -> Models:
    """The exact model, and the learned one. That is kept, and is learned again only once it has been deleted."""
    exact, small = amble.bake(ROOT / "examples" / f"{recipe}.toml"), OUTPUT / f"{recipe}-small.amble"
    if minutes and not small.exists():
        small.parent.mkdir(parents=True, exist_ok=True)
        amble.learn(exact, minutes=minutes).save(small)
    return {"exact": exact} | ({"learned": amble.Model.load(small)} if minutes else {})


def terrain(models: Models) -> None:
    floors = {"hills to 20°": grounds.hills()} | {
        f"steps {tread} m deep": grounds.steps(tread) for tread in (0.3, 0.6, 1)
    }
    blind = models["exact"].with_weights(terrain=0)

    def rows() -> Iterator[tuple[str, ...]]:
        for floor, ground in floors.items():
            without = grounds.cross(blind, ground).correction
            for name, model in models.items():
                found = grounds.cross(model, ground)
                lengths = (found.planted, found.buried, found.measures.slide, found.correction)
                saved = f"{1 - found.correction / without:.0%}"
                yield floor, name, *(f"{100 * length:.1f}" for length in lengths), saved, f"{found.measures.pop:.0f}"

    header = ("ground", "model", "planted, cm", "buried, cm", "slide, cm/s", "IK, cm", "IK saved", "pop")
    print_table("60 s of the eight at 1.2 m/s. Targets: 2, 3, 5, and 25% saved on steps", header, rows())


def props(models: Models) -> None:
    trials = (("sit", "hips", (0.4, 0.7)), ("reach", "left_hand", (0.8, 1.5)), ("pick_up", "left_hand", (0.5, 1.1)))

    def rows() -> Iterator[tuple[object, ...]]:
        for action, joint, heights in (*trials, ("jump", "left_toe", (0, 0))):
            for name, model in models.items():
                visits = list(errands.visits(model, action, joint, heights))
                good = sum(v.miss < 0.03 and v.turn_miss < np.radians(10) and v.walked_off > 1 for v in visits)
                pop = np.percentile(np.concatenate([visit.accelerations for visit in visits]), 99.9)
                miss, seconds = max(visit.miss for visit in visits), np.median([visit.seconds for visit in visits])
                yield action, name, good, f"{100 * miss:.1f}", f"{seconds:.1f}", f"{pop:.0f}"

    header = ("action", "model", "within 3 cm and 10°, and left", "worst miss, cm", "median seconds", "pop")
    print_table("100 starts within 5 m. Targets: 95 seats with pop under 150, and hands within 2 cm", header, rows())


def partners(models: Models) -> None:
    exact = models["exact"]
    blind = {"weights at 0": errands.without_partner(exact), "easing alone": errands.without_partner(exact, 1e-4)}

    def rows() -> Iterator[tuple[str, ...]]:
        for take in _UNSEEN:
            # The first row of each file is a T-pose.
            leader, true = (amble.load(data_folder() / "salsa" / f"{take}_{side}.bvh", fps=60)[1:] for side in "ab")
            for name, model in (models | blind).items():
                error, nearest, positions = errands.following(model, leader, true, "follow")
                yield (
                    take,
                    name,
                    f"{100 * error:.0f}",
                    f"{100 * nearest:.0f}",
                    f"{measured(model, positions[120:]).pop:.0f}",
                )

    header = ("take", "model", "from the true partner, cm", "nearest hips, cm", "pop")
    print_table("Following. Targets: 25% nearer than with weights at 0, and hips 20 cm apart", header, rows())


if __name__ == "__main__":
    parts = {"terrain": terrain, "props": props, "dancers": partners}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--minutes", type=float, default=5, help="to learn each model; 0 leaves the learned ones out")
    arguments = parser.parse_args()
    for recipe, measure in parts.items():
        if arguments.only in (None, recipe):
            measure(models_of(recipe, arguments.minutes))
