"""Learned Motion Matching on the benchmark set. benchmarks/styles.py has the larger cases."""

import argparse
import time
from dataclasses import replace

import numpy as np
import onnxruntime
from scipy.signal import find_peaks

import amble
from amble.formats.container import pack_names
from amble.learned.memory import plain_size
from amble.learned.packing import networks_in
from amble.learned.real_poses import RealPoses
from amble.learned.trials import lap_figures, step_seconds
from amble.model.model import database_of, model_from
from amble.playing.recording import pose_log
from amble.quality.courses import eight
from amble.training.inference import RuntimeNetwork
from amble.training.onnx_export import to_onnx
from benchmarks import scenes
from benchmarks.player import Player, figures
from benchmarks.report import OUTPUT, best_seconds, data_folder, print_table

HEADER = ("what", "figure", "target")
# Path error, slide, pop, swing and distance from a real pose.
LIMITS = {1.2: (6, 2, 100, 3.2, 2), 3.0: (15, 15, 170, 2.4, 3.5)}
_LOCAL_POSE = ("local_rotations", "local_translations")


def size_and_accuracy(exact: amble.Model, small: amble.Model, largest: str) -> list[tuple[str, str, str]]:
    accuracy, size = database_of(small).metadata["learned"]["accuracy"], len(bytes(small))
    ratios = plain_size(database_of(exact)) / size, len(bytes(exact)) / size
    errors = 100 * accuracy["joint_error"], 100 * accuracy["joint_error_99"]
    optional = {
        "kept_share": ("motion in the codebook", "{:.0%}", ""),
        "codebook_ratio": ("codebook's distance over the best", "{:.3f}", "1.1"),
        "stepper_error": ("stepper, in the 12th free frame", "{:.4f} m", "0.02 m"),
        "projector_ratio": ("projector's distance over the best", "{:.3f}", "1.1"),
    }
    return [
        ("file; memory", f"{size / 1e6:.2f}; {small.memory / 1e6:.2f} MB", largest),
        ("exact file; memory", f"{len(bytes(exact)) / 1e6:.0f}; {exact.memory / 1e6:.0f} MB", ""),
        ("plain size; exact file, over the learned", "{:.0f}; {:.1f}".format(*ratios), ""),
        ("joint error: mean; 99th percentile", "{:.2f}; {:.2f} cm".format(*errors), "0.3; 1.5 cm"),
        ("16-bit against float", f"{100 * accuracy['rounding_error']:.4f} cm", "0.05 cm"),
        *(
            (label, form.format(accuracy[key]), most)
            for key, (label, form, most) in optional.items()
            if key in accuracy
        ),
    ]


def step_ratio(exact: amble.Model, small: amble.Model) -> tuple[str, str, str]:
    theirs, ours = np.min([[step_seconds(model, 1000) for model in (exact, small)] for _ in range(3)], axis=0)
    return "a step in a crowd of 1,000", f"{ours * 1e6:.1f} µs, {ours / theirs:.2f} times an exact one", "1.6 times"


def unreality(real: RealPoses, recording: amble.Recording) -> float:
    """The mean joint error from every tenth pose to the nearest real one."""
    rows = pose_log(recording).rows
    return float(real.nearest(*(np.array(rows[name][120::10]) for name in _LOCAL_POSE))[1].mean())


def idle_range(model: amble.Model) -> float:
    """The largest range of any joint along any axis, in 20 s of standing after a walk."""
    hero = amble.Character(model)
    scenes.drive(hero, 3, velocity=(0, 1.2))
    return float(np.ptp(scenes.drive(hero, 22, velocity=(0, 0))[120:], axis=0).max())


def toes_ahead(model: amble.Model, rotations: np.ndarray, translations: np.ndarray) -> list[np.ndarray]:
    """For each leg, the frames of some local poses at which its toe is farthest ahead of the other."""
    left, right = (leg.toe for leg in database_of(model).rig.legs)
    ahead = np.subtract(*model.skeleton.to_world(rotations, translations)[1][:, [left, right], 2].T)
    return [find_peaks(side * ahead, height=0.15, prominence=0.2)[0] for side in (1, -1)]


def with_marked_strides(exact: amble.Model) -> amble.Model:
    """It has two more events, each marked wherever one toe is farthest ahead."""
    database, count = database_of(exact), len(exact.events)
    marks = []
    for clip in database.clips:
        # A loop's peak may lie on its seam.
        frames = np.tile(np.arange(clip.start, clip.stop), 3 if clip.loop else 1)
        for leg, peaks in enumerate(toes_ahead(exact, *database.local_pose(frames))):
            marks += [(frame, count + leg) for frame in set(frames[peaks])]
    events = {
        "events.names": pack_names([*exact.events, "stride_left", "stride_right"]),
        "events.mirror": np.append(database.tensors["events.mirror"], [count + 1, count]).astype(np.int32),
        "events.table": np.array(sorted(marks), np.int32),
    }
    return model_from(replace(database, tensors=database.tensors | events))


def events_on_time(exact: amble.Model, model: amble.Model, seconds: float = 60) -> float:
    """On the eight, with no blends or IK: the share of the marks that it plays through which fire within 2 frames.

    The real pose nearest to each one that is shown says where it plays.
    """
    database, hits = database_of(exact), []
    real, (marks, names) = RealPoses(database), database.tensors["events.table"].T
    marks, names = np.r_[marks, marks + len(database)], np.r_[names, database.tensors["events.mirror"][names]]
    for speed in LIMITS:
        hero, path = amble.Character(model, blend="none", foot_locking=False, rate_limit=1, stride_limit=1), eight()
        poses = [hero.step(scenes.DT, path=path, speed=speed) for _ in range(round(seconds / scenes.DT))]
        played, _ = real.nearest(*(np.array([getattr(pose, name) for pose in poses]) for name in _LOCAL_POSE))
        before, after, fired = played[:-1, None], played[1:, None], np.array([pose.events for pose in poses[1:]])
        steps, passed = np.nonzero((before < marks) & (marks <= after) & (after - before < 4))
        hits += [
            fired[max(step - 2, 0) : step + 3, name].any() for step, name in zip(steps, names[passed], strict=True)
        ]
    return float(np.mean(hits))


def on_the_eight(exact: amble.Model, small: amble.Model, real: RealPoses) -> None:
    for speed, (path_error, slide, pop, swing, unreal) in LIMITS.items():
        runs = [amble.run(model, path=eight(), speed=speed, seconds=60) for model in (exact, small)]
        laps = [lap_figures(run) | {"unreal": unreality(real, run)} for run in runs]
        wanted = (
            ("mean speed, m/s", "speed", 1, "within 10%"),
            ("path error, cm", "path_error", 100, path_error),
            ("slide, cm/s", "slide", 100, slide),
            ("mean slide, cm/s", "mean_slide", 100, ""),
            ("pop, m/s²", "pop", 1, pop),
            ("swing", "swing", 1, f"at least {swing}"),
            ("toe lift, cm", "toe_lift", 100, f"at least {85 * laps[0]['toe_lift']:.1f}"),
            ("joint error to the nearest real pose, cm", "unreal", 100, unreal),
        )
        rows = [(label, *(f"{lap[key] * factor:.2f}" for lap in laps), limit) for label, key, factor, limit in wanted]
        print_table(f"The eight at {speed:g} m/s", ("what", "exact", "learned", "target"), rows)


def manoeuvres(exact: amble.Model, model: amble.Model) -> list[str]:
    starts = [scenes.response(model, (v * x, v * z)) for v in LIMITS for x, z in ((0, 1), (1, 0), (0, -1))]
    stops = np.array([scenes.stop_after(model, seconds) for seconds in np.linspace(3, 3.7, 8)])
    hero = amble.Character(model)
    turns = np.concatenate([scenes.drive(hero, 2.5, velocity=(0, 3 * way)) for way in (1, -1) * 8])
    strafes = [
        scenes.measured(model, scenes.drive(amble.Character(model), 12, velocity=velocity, facing=(0, 1))[120:])
        for velocity in ((1.2, 0), (-1.2, 0), (0, -1.2))
    ]
    reversing = scenes.measured(model, turns)
    return [
        f"{max(starts):.2f} s",
        f"{stops[:, 0].max():.2f} s; {100 * stops[:, 1].max():.2f} cm",
        f"{100 * reversing.slide:.1f} cm/s; {reversing.pop:.0f} m/s²",
        f"{min(s.speed for s in strafes):.2f} m/s; {100 * max(s.slide for s in strafes):.1f} cm/s; "
        f"{max(s.pop for s in strafes):.0f} m/s²",
        f"{100 * idle_range(model):.1f} cm",
        f"{events_on_time(exact, model):.1%}",
    ]


def an_hour_of_wild_input(model: amble.Model) -> list[tuple[str, str, str]]:
    """A freeze is the last half second of a goal of 0.8 m/s or more, in which no toe moves 5 cm about the hips."""
    random, hero, skeleton = np.random.default_rng(0), amble.Character(model), model.skeleton
    rig, lengths = database_of(model).rig, np.linalg.norm(skeleton.offsets[1:], axis=1)
    broken = frozen = stretch = 0
    for _ in range(2400):
        heading, speed = random.uniform(-np.pi, np.pi), random.choice([0, 0.3, 0.8, 1.2, 3, 6, 20, 1000])
        facing = random.normal(size=2) if random.random() < 0.3 else None
        joints = scenes.drive(hero, 1.5, velocity=(speed * np.sin(heading), speed * np.cos(heading)), facing=facing)
        bones = np.linalg.norm(joints[:, 1:] - joints[:, skeleton.parents[1:]], axis=-1)
        toes = joints[-30:, [leg.toe for leg in rig.legs]] - joints[-30:, [rig.hips]]
        broken += not np.isfinite(joints).all()
        frozen += speed >= 0.8 and np.ptp(toes, axis=0).max() < 0.05
        stretch = max(stretch, np.abs(bones - lengths).max())
    return [("an hour of wild input: NaNs; freezes; bone error", f"{broken}; {frozen}; {100 * stretch:.4f} cm", "none")]


def against_onnx_runtime(small: amble.Model) -> list[tuple[str, str, str]]:
    """One row to a call, on inputs that spread as the training's did. ONNX Runtime's buffers are bound."""
    options, rows = onnxruntime.SessionOptions(), []
    options.intra_op_num_threads = 1
    for name, weights in networks_in(database_of(small)).items():
        spread = np.random.default_rng(0).normal(size=(2000, len(weights.input_mean))).astype(np.float32)
        inputs, ours = weights.input_mean + weights.input_scale * spread, RuntimeNetwork(weights)
        session = onnxruntime.InferenceSession(to_onnx(weights, name), options)
        gap = np.abs(session.run(None, {"input": inputs})[0] - RuntimeNetwork(weights, floats=True)(inputs)).max()
        binding = session.io_binding()
        binding.bind_cpu_input("input", inputs[:1])
        binding.bind_output("output")
        theirs = best_seconds(lambda s=session, b=binding: [s.run_with_iobinding(b) for _ in range(2000)]) / len(inputs)
        own = best_seconds(lambda ours=ours, inputs=inputs: ours(inputs, batch=1)) / len(inputs)
        figure = f"{own * 1e6:.1f} µs, {theirs / own:.1f} times as fast; largest difference in floats {gap:.0e}"
        rows.append((f"{name} against ONNX Runtime", figure, "twice as fast"))
    return rows


def measure_pair(exact: amble.Model, small: amble.Model) -> None:
    rows = [*size_and_accuracy(exact, small, "2.4 MB"), step_ratio(exact, small)]
    print_table("The benchmark set", HEADER, rows + against_onnx_runtime(small) + an_hour_of_wild_input(small))
    on_the_eight(exact, small, RealPoses(database_of(exact)))
    theirs, ours = ([*figures(Player(model))] for model in (exact, small))
    rows = [(label, *(side[at][1] for side in (theirs, ours))) for at, (label, _) in enumerate(theirs)]
    print_table('With preset="player"', ("what", "exact", "learned"), rows)
    labels = (
        "start response",
        "slowest stop; drift",
        "reversals: slide; pop",
        "strafes: least speed; slide; pop",
        "an idle's range",
        "marked events within 2 frames",
    )
    targets = ("1 s", "1.5 s; 2 cm", "15; 170", "1.08; 2; 100", "70% of the exact", "95%")
    rows = zip(labels, manoeuvres(exact, exact), manoeuvres(exact, small), targets, strict=True)
    print_table("Manoeuvres", ("what", "exact", "learned", "target"), rows)


def trained(name: str, exact: amble.Model, minutes: float, stage: str = "codebook") -> amble.Model:
    start = time.process_time()
    small = amble.learn(exact, minutes=minutes, stage=stage, checkpoint=OUTPUT / f"{name}.checkpoint")
    print(f"\nTrained {name} for {minutes:g} minutes, {(time.process_time() - start) / 60:.1f} of processor time.")
    small.save(OUTPUT / f"{name}-small.amble")
    (OUTPUT / f"{name}.checkpoint").unlink()
    return small


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--stage", default="codebook")
    parser.add_argument("--learned", type=amble.Model.load, metavar="FILE", help="measure what an earlier run trained")
    given = parser.parse_args()
    exact = with_marked_strides(amble.bake(data_folder() / "lafan1/locomotion"))
    small = given.learned or trained(f"hero-{given.stage}", exact, given.minutes, given.stage)
    measure_pair(exact, small)
    comparison = amble.compare(exact, small)
    for suffix in ("gif", "png"):
        comparison.save(OUTPUT / f"hero-learned.{suffix}")


if __name__ == "__main__":
    main()
