"""Partners: the paper's experiment in 2D, and salsa in 3D with takes 12 and 14 held out."""

import argparse
from statistics import fmean

import numpy as np

from amble.partner.evaluation import baseline_errors
from amble.partner.learning import METHODS, learn, steps_for
from amble.partner.model import Partner
from amble.partner.plane.experiment import Data, compare, paper_run
from amble.partner.plane.model import Losses
from amble.partner.study import Study
from amble.partner.takes import RATE, read_solos, read_takes
from amble.quality.measures import SETTLING_SECONDS, measure_positions
from amble.training.budget import Budget
from amble.training.loop import Training
from benchmarks.report import OUTPUT, best_seconds, data_folder, print_table

TRAINING, HELD_OUT = ("01", "03", "04", "05", "06", "10"), ("12", "14")
ERROR_TARGETS = {6: 28, 1: 39}


def paper(options):
    runs = {
        "the paper's losses": Losses(association=1.0),
        "association at weight 0.01": Losses(association=0.01),
        "supervised only": Losses(),
        "without reconstruction": Losses(association=1.0, reconstruction=False),
    }
    data = Data.draw(0)
    rows = (
        (
            name,
            f"{paper_run(data, losses, options.epochs, name)[-1].error:.3f}",
            "0.03" if losses.reconstruction else "",
        )
        for name, losses in runs.items()
    )
    print_table(f"2D, 10,000 of 100,000 paired, {options.epochs} epochs", ["losses", "point error", "target"], rows)


def pairs(options):
    rows = []
    for count in options.pairs:
        found = compare(count, options.seeds or 5, options.steps)
        alone, helped = (fmean(found[side]["errors"]) for side in ("supervised", "association"))
        weight, target = found["association"]["chosen"]["association"], "0.6" if count == 40 else ""
        rows.append((f"{count:,}", f"{alone:.3f}", f"{helped:.3f}", f"{weight:g}", f"{helped / alone:.2f}", target))
    header = ["pairs", "supervised only", "with association", "its weight", "ratio", "target"]
    print_table(f"2D by the number of pairs, {options.steps} steps, seeds: {options.seeds or 5}", header, rows)


def salsa(options):
    files = [[data_folder() / "salsa" / f"{take}_{side}.bvh" for side in "ab"] for take in TRAINING + HELD_OUT]
    *known, twelve, fourteen = read_takes(files, RATE)
    seeds, rows = options.seeds or 3, []
    for count in options.takes:
        studies = [_study(known, first, count) for first in range(0, len(known), count)]
        for method in options.methods:
            figures = []
            for study, seed in ((study, seed) for study in studies for seed in range(seeds)):
                with Training(Budget(steps=steps_for(study.seconds)), seed=seed) as training:
                    partner = Partner(study.to_bytes(learn(study, method, training, method), {}))
                figures.append([_measure(partner, study, take) for take in (twelve, fourteen)])
            rows.append(_row(count, method, np.array(figures)))
        baselines = [baseline_errors(study, [twelve, fourteen]) for study in studies]
        rows += [
            (count, name, "", f"{100 * fmean(one[name] for one in baselines):.1f}", *[""] * 6) for name in baselines[0]
        ]
        partner.save(OUTPUT / f"partner-{count}.amble")
    header = ["takes", "method", "predicted points, cm", "final motion, cm", "target", "slide (1.5)", "mean slide"]
    header += ["pop (1.5)", "nearest hips, cm (20)", "bone change, mm (0)"]
    print_table(f"Salsa, seeds: {seeds}. Slide and pop are over the true partner's", header, rows)
    print_table("Live", ["figure", "µs", "target"], [("a step from Python", f"{_step_time(partner, twelve):.0f}", 100)])


def _study(known, first, count):
    """The solo clips are the leaders of the other takes, or where there are none, other dancers."""
    paired = known[first : first + count]
    solos = [take.leader for take in known if take not in paired]
    return Study(paired, solos or read_solos(sorted((data_folder() / "lafan1").glob("*/*dance*")), None))


def _measure(partner, study, take):
    leader, true = take.leader.clip.world_positions, take.partner.clip.world_positions
    live, made, predicted = partner.live(), [], []
    for positions in leader:
        made.append(live.step(1 / RATE, positions).world_positions)
        predicted.append(live.prediction.points)
    made, rig, skeleton = np.array(made), take.partner.rig, take.partner.clip.skeleton
    toes, settled = [leg.toe for leg in rig.legs], round(SETTLING_SECONDS * RATE)
    ours, theirs = (measure_positions(motion[settled:], RATE, rig.hips, toes) for motion in (made, true))
    bones = np.linalg.norm(made[:, 1:] - made[:, skeleton.parents[1:]], axis=-1)
    return (
        np.linalg.norm(predicted - study.predicted.positions(take.partner), axis=-1).mean(),
        np.linalg.norm(made - true, axis=-1).mean(),
        ours.slide / theirs.slide,
        ours.mean_slide / theirs.mean_slide,
        ours.pop / theirs.pop,
        np.linalg.norm(made[:, rig.hips] - leader[:, take.leader.rig.hips], axis=-1).min(),
        np.abs(bones - np.linalg.norm(skeleton.offsets[1:], axis=-1)).max(),
    )


def _row(count, method, figures):
    """`figures` is (runs, takes, figures). Errors are means, with the range of the runs. The rest are the worst."""
    predicted, final = 100 * figures[..., :2].mean(axis=1).T
    slide, mean_slide, pop, _, bones = figures[..., 2:].max(axis=(0, 1))
    final_text = f"{final.mean():.1f} ({final.min():.1f} to {final.max():.1f})"
    quality = f"{slide:.2f}", f"{mean_slide:.2f}", f"{pop:.2f}", f"{100 * figures[..., 5].min():.0f}"
    return (
        count,
        method,
        f"{predicted.mean():.1f}",
        final_text,
        ERROR_TARGETS.get(count, ""),
        *quality,
        f"{1000 * bones:.3f}",
    )


def _step_time(partner, take):
    live, leader = partner.live(), take.leader.clip.world_positions
    pose = live.step(0, leader[0])
    return 1e6 * best_seconds(lambda: [live.step(1 / RATE, positions, out=pose) for positions in leader]) / len(leader)


def main():
    sections = {section.__name__: section for section in (paper, pairs, salsa)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=sections, default=list(sections))
    parser.add_argument("--seeds", type=int, help="by default 5 in 2D, and 3 in 3D")
    parser.add_argument("--epochs", type=int, default=30, help="the paper takes 2000")
    parser.add_argument("--pairs", nargs="+", type=int, default=[20, 40, 100, 10_000])
    parser.add_argument("--steps", type=int, default=800)
    parser.add_argument("--takes", nargs="+", type=int, choices=[1, 2, 3, 6], default=[6, 3, 1])
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    options = parser.parse_args()
    for name in options.only:
        sections[name](options)


if __name__ == "__main__":
    main()
