"""Tags for every frame: what the motion shows, and then what the recipe says."""

from collections.abc import Collection, Sequence, Set
from dataclasses import dataclass
from itertools import compress

import numpy as np

from amble.baking.judging.flags import Flags, TaggedClip, pose_flags
from amble.baking.judging.postures import Posture, automatic_tags, standing_height
from amble.baking.names import OPT_IN_TAGS, PAIRED_TAG, WAYS_OF_MOVING, other_side
from amble.baking.preparing import RATE, PreparedClip
from amble.baking.ranges import rule_frames, switched, usable_frames
from amble.errors import AmbleError, unknown_name
from amble.formats.container import Tensors, pack_names
from amble.model.database import NEVER_JUMPED_TO, PoseFlag
from amble.motion.arrays import Integers, Mask
from amble.recipe.schema import Recipe


@dataclass(frozen=True, eq=False)
class Labels:
    tags: list[dict[str, Mask]]
    """For each clip, the frames of each tag that it has."""
    automatic: list[dict[str, Mask]]
    """The part of that which no rule gave."""
    opt_in: frozenset[str]
    let_in: frozenset[str]
    """Automatic tags that are not opt-in after all, since nothing else could be steered."""
    sets: list[frozenset[str]]
    """The combinations of tags that occur."""
    frame_sets: list[Integers]
    flags: list[Flags]

    def steered(self, clip: int, tag: str | None = None) -> Mask:
        """The frames that steering may play, untagged or when it asks for this tag."""
        frames = self.flags[clip] & PoseFlag.DO_NOT_USE == 0
        if tag is not None:
            frames &= self.tags[clip].get(tag, False)
        return _without(self.tags[clip], self.opt_in - {tag}, frames)


def label_clips(
    clips: Sequence[PreparedClip],
    postures: list[Posture],
    busy: Sequence[Mask],
    paired: Collection[str],
    recipe: Recipe,
) -> Labels:
    """`busy` is where each clip deals with a prop, and `paired` names those that answer a partner."""
    usable = [usable_frames(clip, recipe) for clip in clips]
    if not any(mask.any() for mask in usable):
        causes = ", ".join(sorted({kind for clip in clips for kind, _, _ in clip.faults})) or "the recipe"
        raise AmbleError(
            f"Every frame is marked do-not-use ({causes}), so there is nothing to play. Add clips that move."
        )
    standing = standing_height([posture for posture, mask in zip(postures, usable, strict=True) if mask.any()])
    automatic, tags = [], []
    for clip, posture, mask, at_prop in zip(clips, postures, usable, busy, strict=True):
        declared = clip.verdict is not None and clip.verdict.declared
        allowed = mask if declared else mask & switched("auto_tags", clip, recipe, recipe.auto_tags)
        if clip.name in paired:
            # Whatever a pair does is its answer, so it is one pool, apart only from clips that have no partner.
            found = {PAIRED_TAG: mask} if len(paired) < len(clips) else {}
        else:
            found = automatic_tags(clip, posture, standing)
            if (untagged := _without(found, set(found), at_prop)).any():
                found["activity"] = untagged | found.get("activity", False)
        found = _without_removed({tag: frames & allowed for tag, frames in found.items()}, clip, recipe)
        automatic.append({tag: frames for tag, frames in found.items() if frames.any()})
        tags.append(_with_recipe_tags(automatic[-1], clip, recipe))
    variants = {clip.verdict.variant for clip in clips if clip.verdict and clip.verdict.variant}
    variants -= {tag for rule in recipe.clips for tag in rule.tags}
    _check_removals({tag for own in automatic for tag in own} | variants, recipe)
    opt_in, let_in = _opt_in_tags(tags, variants, usable, postures, recipe)
    sets: dict[frozenset[str], int] = {}
    tagged = [
        TaggedClip(
            clip,
            posture,
            usable=mask,
            next_natural=switched("next_natural", clip, recipe, False),
            ordinary=_without(own, OPT_IN_TAGS | opt_in, mask),
            tag_set=_numbered_sets(own, len(clip), sets),
        )
        for clip, posture, mask, own in zip(clips, postures, usable, tags, strict=True)
    ]
    flags, frame_sets = pose_flags(tagged, standing), [own.tag_set for own in tagged]
    labels = Labels(tags, automatic, opt_in, let_in, [*sets], frame_sets, flags)
    if not any((labels.steered(index) & (flags[index] & NEVER_JUMPED_TO == 0)).any() for index in range(len(clips))):
        raise AmbleError(
            "The recipe leaves no pose for untagged steering: every frame is do_not_use, next_natural or has an "
            "opt-in tag. Set opt_in = false under [tags.NAME] for one of them."
        )
    return labels


def tag_tensors(labels: Labels, recipe: Recipe, mirrored: Sequence[bool]) -> Tensors:
    counterparts = {name: rule.mirror for name, rule in recipe.tags.items() if rule.mirror}
    counterparts |= {counterpart: name for name, counterpart in counterparts.items() if counterpart not in counterparts}
    names = {tag for tags in labels.tags for tag in tags}
    in_mirror = {tag for tags, mirror in zip(labels.tags, mirrored, strict=True) if mirror for tag in tags}
    ordered = sorted(names | {counterparts.get(tag, other_side(tag)) for tag in in_mirror})
    mirror = [counterparts.get(tag, other_side(tag)) for tag in ordered]
    mirror = [counterpart if counterpart in ordered else tag for tag, counterpart in zip(ordered, mirror, strict=True)]
    if clash := [
        tag for tag, counterpart in zip(ordered, mirror, strict=True) if mirror[ordered.index(counterpart)] != tag
    ]:
        raise AmbleError(f'The mirror of the tag "{clash[0]}" has another mirror itself. Pair each tag with one other.')
    opt_in = [
        tag in labels.opt_in or (tag not in names and counterpart in labels.opt_in)
        for tag, counterpart in zip(ordered, mirror, strict=True)
    ]
    return {
        "tags.names": pack_names(ordered),
        "tags.opt_in": np.array(opt_in, dtype=np.uint8),
        "tags.mirror": np.array([ordered.index(counterpart) for counterpart in mirror], dtype=np.int32),
        "tags.sets": np.array([[tag in tags for tag in ordered] for tags in labels.sets], dtype=np.uint8),
        "poses.tag_set": np.concatenate(labels.frame_sets).astype(np.int32),
        "poses.flags": np.concatenate(labels.flags),
    }


def _with_recipe_tags(automatic: dict[str, Mask], clip: PreparedClip, recipe: Recipe) -> dict[str, Mask]:
    """A frame that a rule tags loses its automatic tag, or asking for the rule's tag alone would not reach it."""
    given: dict[str, Mask] = {}
    for rule in recipe.rules_for(clip.name):
        for tag in rule.tags:
            given.setdefault(tag, np.zeros(len(clip), dtype=bool))[rule_frames(rule, clip)] = True
    opt_in = {tag for tag in given if _is_opt_in(tag, recipe)}
    free = _without(given, opt_in, np.ones(len(clip), dtype=bool))
    kept = {tag: frames & free for tag, frames in automatic.items() if (frames & free).any()}
    return kept | {tag: frames | kept.get(tag, False) for tag, frames in given.items()}


def _without_removed(automatic: dict[str, Mask], clip: PreparedClip, recipe: Recipe) -> dict[str, Mask]:
    for rule in recipe.rules_for(clip.name):
        for tag in automatic.keys() & rule.remove_tags:
            automatic[tag][rule_frames(rule, clip)] = False
    return automatic


def _check_removals(automatic: set[str], recipe: Recipe) -> None:
    known = sorted(automatic | OPT_IN_TAGS)
    if unknown := [tag for rule in recipe.clips for tag in rule.remove_tags if tag not in known]:
        raise unknown_name("automatic tag", unknown[0], known)


def _is_opt_in(tag: str, recipe: Recipe, variants: Collection[str] = ()) -> bool:
    rule = recipe.tags.get(tag)
    return tag in OPT_IN_TAGS or tag in variants if rule is None or rule.opt_in is None else rule.opt_in


def _opt_in_tags(
    tags: list[dict[str, Mask]], variants: set[str], usable: list[Mask], postures: list[Posture], recipe: Recipe
) -> tuple[frozenset[str], frozenset[str]]:
    """The opt-in tags, and any that had to be let in."""
    names = sorted({tag for own in tags for tag in own})
    known = sorted({*names, *map(other_side, names), *(rule.mirror for rule in recipe.tags.values() if rule.mirror)})
    if unknown := [tag for tag in recipe.tags if tag not in {*known, *OPT_IN_TAGS, *variants}]:
        raise unknown_name("tag", unknown[0], known)
    opt_in = frozenset(tag for tag in names if _is_opt_in(tag, recipe, variants))

    free = [tag for tag in sorted(opt_in - variants) if tag not in recipe.tags or recipe.tags[tag].opt_in is None]
    let_in = _tag_to_let_in(free, opt_in, tags, usable, postures)
    return opt_in - let_in, let_in


def _tag_to_let_in(
    free: list[str], opt_in: frozenset[str], tags: list[dict[str, Mask]], usable: list[Mask], postures: list[Posture]
) -> frozenset[str]:
    """None, or the one that steering cannot do without: a set of nothing but rifle walks, or dances, is just that."""

    def steered(left_out: frozenset[str]) -> tuple[int, int]:
        masks = [_without(own, left_out, mask) for own, mask in zip(tags, usable, strict=True)]
        moving = sum(int((posture.pace[mask] > 0.3).sum()) for posture, mask in zip(postures, masks, strict=True))
        return moving, sum(int(mask.sum()) for mask in masks)

    if not free:
        return frozenset()
    best = max(free, key=lambda tag: steered(opt_in - {tag}))
    (moving, frames), (moving_with, frames_with) = steered(opt_in), steered(opt_in - {best})
    plain_clip = any(
        not opt_in & own.keys() and (posture.pace[mask] > 0.3).mean() > 0.3
        for own, mask, posture in zip(tags, usable, postures, strict=True)
        if mask.any()
    )
    only_gait = best in (*WAYS_OF_MOVING, "fight") and moving < 0.3 * RATE <= moving_with
    return frozenset({best} if not plain_clip and (only_gait or frames < 0.2 * frames_with) else ())


def _numbered_sets(tags: dict[str, Mask], frames: int, sets: dict[frozenset[str], int]) -> Integers:
    """The number in `sets` of each frame's combination of tags. New combinations are added."""
    if not tags:
        return np.full(frames, sets.setdefault(frozenset(), len(sets)))
    rows, which = np.unique(np.column_stack([*tags.values()]), axis=0, return_inverse=True)
    numbers = [sets.setdefault(frozenset(compress(tags, row)), len(sets)) for row in rows]
    return np.array(numbers)[which.reshape(-1)]


def _without(tags: dict[str, Mask], left_out: Set[str], frames: Mask) -> Mask:
    for tag in left_out & tags.keys():
        frames = frames & ~tags[tag]
    return frames
