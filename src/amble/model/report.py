"""What a model holds and what its bake decided, for people and for scripts."""

import posixpath
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from amble.model.database import Database

_LISTED = 8
_UNSURE = 0.6
_DRIVEN_TAGS = 4


def model_report(database: Database) -> dict[str, Any]:
    """Plain data, as `bake --json` prints it."""
    names, frame_tags = database.skeleton.names, database.frame_tags
    return {
        **database.metadata.get("decisions", {}),
        **({"learned": database.metadata["learned"]["stage"]} if "learned" in database.metadata else {}),
        "frames": len(database),
        "poses": len(database) * (2 if database.mirrored else 1),
        "rate": database.rate,
        "mirrored": database.mirrored,
        "joints": len(names),
        "roles": {role: names[joint] for role, joint in sorted(database.rig.roles.items(), key=lambda pair: pair[1])},
        "legs": [leg.name for leg in database.rig.legs],
        "mirror_pairs": {
            names[joint]: names[other] for joint, other in enumerate(database.rig.mirror) if joint < other
        },
        "mesh": database.mesh_file,
        "channels": [
            {"name": channel.name, "width": channel.width, "weight": round(channel.weight, 6)}
            for channel in database.channels
        ],
        "tags": [
            {"name": tag, "opt_in": tag in database.opt_in_tags, "seconds": round(int(count) / database.rate, 2)}
            for tag, count in zip(database.tags, frame_tags.sum(axis=0), strict=True)
        ],
        "actions": list(dict.fromkeys(action.name for action in database.actions)),
    }


def format_report(report: Mapping[str, Any]) -> str:
    clips = _briefly_named(report["clips"])
    rows = [*_overview(report), *_clip_findings(clips), *_tags(report, clips), *_scene(report), *_steering(report)]
    wrap = textwrap.TextWrapper(110, subsequent_indent=" " * 12, break_long_words=False, break_on_hyphens=False)
    lines = [wrap.fill(f"{label:<12}{printable(text)}") for label, text in rows]
    return "\n".join([*lines, *_gait_table(report.get("gaits", ()))])


def printable(text: str) -> str:
    """Names come from users' files, and must not steer a terminal or end a comment."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", text)


def _briefly_named(clips: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Without the folder or file that they all share."""
    prefix = posixpath.commonprefix([clip["name"] for clip in clips])
    shared = max(prefix.rfind("/"), prefix.rfind("|")) + 1
    return [{**clip, "name": clip["name"][shared:]} for clip in clips]


def _overview(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    mirrored = "with their mirror images" if report["mirrored"] else "not mirrored"
    length = _duration(report["frames"] / report["rate"])
    if (stage := report.get("learned")) in ("codebook", "projector"):
        yield "Clips", f"{len(report['clips'])}, in a {stage}. Times count only the {length} that stay stored"
    else:
        poses = f"{report['poses']:,} poses at {report['rate']:g} Hz"
        yield "Clips", f"{len(report['clips'])}, {length}: {poses}, {mirrored}"
    if difference := report.get("sides_differ"):
        yield "Sides", f"They differ, so its own clips are not mirrored: {difference}. mirror = true overrides this."
    for group in report["files"]:
        unsure = [key for key in ("unit", "up") if group[f"{key}_confidence"] < _UNSURE]
        doubt = f" (a weak guess: if it is wrong, set {' and '.join(unsure)} in the recipe)" if unsure else ""
        files = _count(group["names"], "file") + (f": {listing(group['names'], 3)}" if len(report["files"]) > 1 else "")
        yield "Read as", f"{group['unit']}, {group['up'].upper()} up, {group['fps']:g} Hz{doubt}, in {files}"
        if wrong := group.get("unit_overruled"):
            yield "Unit", f"{group['unit']} is a guess: {wrong}. If the file is right, set unit in the recipe."
    if report["skipped"]:
        yield "Skipped", listing(report["skipped"], len(report["skipped"]))
    mesh = ", which has the mesh" if report["mesh"] else ""
    body = f"{_count(report['legs'], 'leg')}, {_count(report['mirror_pairs'], 'mirror pair')}"
    yield "Skeleton", f"{report['joints']} joints, {body}, from {report['skeleton_from']}{mesh}"


def _clip_findings(clips: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    findings = {
        "Retargeted": [clip["name"] for clip in clips if clip["retargeted"]],
        "Cleaned": [f"{clip['name']} ({', '.join(clip['cleaned'].values())})" for clip in clips if "cleaned" in clip],
        "Held tails": [f"{clip['name']} ({clip['held_tail']:g} s cut)" for clip in clips if clip.get("held_tail")],
        "Floor": [f"{clip['name']} (moved {-100 * clip['floor']:+.0f} cm)" for clip in clips if clip["floor"]],
        "Terrain": [f"{clip['name']} ({clip['relief']:g} m up and down)" for clip in clips if clip.get("terrain")],
        "Mended": [
            f"{clip['name']} ({glitch['joint']}, {glitch['start']:.2f}-{glitch['end']:.2f} s)"
            for clip in clips
            for glitch in clip.get("mended", ())
        ],
        "Do not use": [
            f"{clip['name']} ({fault['kind']}, {fault['start']:.2f}-{fault['end']:.2f} s)"
            for clip in clips
            for fault in clip["faults"]
        ],
    }
    for label, items in findings.items():
        if items:
            yield label, listing(items, _LISTED if label in ("Cleaned", "Mended", "Do not use") else 3)


def _tags(report: Mapping[str, Any], all_clips: Sequence[Mapping[str, Any]]) -> Iterator[tuple[str, str]]:
    if given := [f"{tag['name']} ({_duration(tag['seconds'])})" for tag in report["tags"] if not tag["opt_in"]]:
        yield "Tags", ", ".join(given)
    variants = {clip["variant"]: clip["name"] for clip in reversed(all_clips) if "variant" in clip}
    opt_in = [tag for tag in report["tags"] if tag["opt_in"]]
    if left_out := [f"{tag['name']} ({_duration(tag['seconds'])})" for tag in opt_in if tag["name"] not in variants]:
        yield "Opt-in tags", ", ".join(left_out)
    if kept := [f"{tag['name']} ({variants[tag['name']]})" for tag in opt_in if tag["name"] in variants]:
        yield "Variants", listing(kept, _LISTED)
    if report["actions"]:
        yield "Actions", listing(report["actions"], _LISTED)


def _scene(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for index, take in enumerate(report.get("contacts", ())):
        hold = ", held {:g}-{:g} s".format(*take["hold"]) if take["hold"] else ""
        where = f"{take['clip'].rpartition('/')[2]} {take['start']:g}-{take['end']:g} s"
        touch = f"{take['joint']} on a prop {take['height']:g} m high at {take['contact']:g} s"
        yield "" if index else "Contacts", f"{take['action']}: {where}, {touch}{hold}"
    if pairs := report.get("pairs"):
        verbs = {True: "and", False: "answering"}
        takes = [
            f"{pair['partner']} {verbs[pair['both_sides']]} {pair['leader']} ({pair['apart']:g} m apart)"
            for pair in pairs
        ]
        yield "Pairs", listing(takes, _LISTED)


def _steering(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    steering = report["steering"]
    standing = f"{_duration(steering['standing_seconds'])} of it standing"
    yield "Steering", f"{_duration(steering['seconds'])} untagged, {standing}, up to {steering['top_speed']:g} m/s"
    for tag in steering["let_in"]:
        yield "Note", f'Untagged steering plays the tag "{tag}", since it would have nothing else.'
    if not steering["standing_seconds"]:
        yield "Note", "No clip stands still, so the character will freeze in mid-step. Add an idle clip."
    if made := report.get("made_actions"):
        yield "Note", f"These trapped the character in a trial, and were made actions: {listing(made, _LISTED)}"
    if not report["legs"]:
        yield "Note", "No legs were found, so feet are neither matched nor locked. [roles] in the recipe can name them."


def _gait_table(gaits: Sequence[Mapping[str, Any]]) -> list[str]:
    """What the trial drive found: all of untagged steering, and the first few tags."""
    tags = list(dict.fromkeys(gait["tag"] for gait in gaits))
    rows = [("Driven", "gait", "clip", "own m/s", "reached m/s")]
    for gait in (gait for gait in gaits if gait["tag"] in tags[: 1 + _DRIVEN_TAGS]):
        low, high = gait["range"] or (gait["reached"], gait["reached"])
        reached = "" if not gait["asked"] else f"{low:g}" if low == high else f"{low:g} to {high:g}"
        name, clip = f"{gait['tag'] or ''} {gait['gait']}".strip(), re.split("[/|]", gait["clip"])[-1]
        rows.append(("", printable(name), printable(clip), f"{gait['asked']:g}" if gait["asked"] else "", reached))
    widths = [10, *(max(len(row[column]) for row in rows) for column in range(1, 5))]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows] if gaits else []
    return lines + [f"{'':12}and the tags {printable(listing(tags[1 + _DRIVEN_TAGS :], _LISTED))}"] * (
        len(tags) > 1 + _DRIVEN_TAGS
    )


def listing(items: Sequence[str], most: int) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def _count(items: Sequence[object], noun: str) -> str:
    return f"{len(items)} {noun}{'' if len(items) == 1 else 's'}"


def _duration(seconds: float) -> str:
    return f"{seconds / 60:.1f} min" if seconds >= 120 else f"{seconds:.1f} s"
