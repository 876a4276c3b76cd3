"""Every clip of a library prepared on the target's skeleton, from the cache where it can be, and set on the floor."""

from dataclasses import fields, replace
from functools import cached_property

import numpy as np

from amble.errors import AmbleError, warn
from amble.formats.container import Container, Tensors
from amble.matching.baking.names import tag_from_name
from amble.matching.baking.preparing import PreparedClip, prepare
from amble.matching.baking.sources import Library, Origin
from amble.matching.baking.target import Family, Target
from amble.matching.cache import Cache, cache_key
from amble.matching.recipe import Recipe
from amble.motion.clip import Clip
from amble.motion.pose_sample import PoseSample
from amble.motion.retargeting import Retargeter
from amble.motion.rig import Rig
from amble.motion.skeleton import Skeleton
from amble.progress import Progress

_ARRAYS = ("rotations", "root", "root_motion", "contacts")
_FACTS = [field.name for field in fields(PreparedClip) if field.name not in (*_ARRAYS, "translations", "curves")]


class _Preparer:
    """Prepares the clips of one family."""

    def __init__(self, family: Family, home: Family, recipe: Recipe) -> None:
        self._family, self._home, self._recipe = family, home, recipe

    def __call__(self, clip: Clip, cache: Cache) -> PreparedClip:
        settings = {key: self._recipe.clip_setting(clip.name, key) for key in ("loop", "in_place")}
        motion = [clip.name, clip.fps, clip.rotations, clip.translations, list(clip.curves), *clip.curves.values()]
        key = "" if cache.folder is None else cache_key(self._bodies, settings, *motion)
        if entry := cache.fetch(key):
            return _from_entry(entry)
        # The copy takes the world transforms that are worked out on the way, and frees them again.
        moved = clip.replace() if self._family is self._home else self._retargeter(clip)
        prepared = prepare(moved, self._home.rig, **settings)
        if self._family is not self._home:
            prepared = replace(prepared, scale=self._retargeter.scale)
        facts = {name: getattr(prepared, name) for name in _FACTS}
        cache.store(key, _entry_tensors(prepared), facts | {"curves": list(prepared.curves)})
        return prepared

    @cached_property
    def _retargeter(self) -> Retargeter:
        return Retargeter(self._family.clips, self._family.rig, self._home.clips, self._home.rig)

    @cached_property
    def _bodies(self) -> str:
        """A digest of all that the result depends on, apart from the clip itself."""
        parts = _body(self._home.clips[0].skeleton, self._home.rig)
        if self._family is not self._home:
            samples = [PoseSample(family.clips) for family in (self._family, self._home)]
            parts += _body(self._family.clips[0].skeleton, self._family.rig)
            parts += [array for sample in samples for array in (sample.local_rotations, sample.translations)]
        return cache_key(*parts)


def prepare_library(
    library: Library, families: list[Family], recipe: Recipe, cache: Cache, progress: Progress
) -> dict[Origin, list[PreparedClip]]:
    """On the skeleton of the first family. Every file that cannot be put on it is named at once."""
    preparers = [_Preparer(family, families[0], recipe) for family in families]
    prepared: dict[Origin, list[PreparedClip]] = {}
    problems, done, total = [], 0, sum(map(len, library.clips))
    for origin in library.origins:
        preparer = next(own for own, family in zip(preparers, families, strict=True) if origin in family.origins)
        try:
            clips = []
            # A bake that must fail needs only a frame of each file, to find any others that are bad.
            for clip in [clip[:1] for clip in origin.clips[:1]] if library.unreadable else origin.clips:
                progress("Preparing clips", done, total)
                clips.append(preparer(clip, cache if origin.space is not None else Cache(enabled=False)))
                done += len(clip)
            prepared[origin] = clips
        except AmbleError as error:
            problems.append(f"{origin.name}: {error}")
            library.skipped.append(origin.name)
    progress("Preparing clips", total, total)
    if library.unreadable:
        raise AmbleError("\n".join([*problems, library.unreadable]))
    if problems and not (recipe.skip_bad and any(prepared.values())):
        raise AmbleError("\n".join([*problems, "Exclude these in the recipe, or use --skip-bad to bake without them."]))
    for problem in problems:
        warn(f"Skipped {problem}")
    return prepared


def floor_drops(prepared: dict[Origin, list[PreparedClip]], target: Target, recipe: Recipe) -> dict[str, float]:
    """How far to lower each clip, in metres, so that it stands on y = 0. A clip that already does stays as it is."""
    highest = (0.16 if all(leg.toe == leg.ankle for leg in target.rig.legs) else 0.085) * target.size

    def on_floor(height: float) -> bool:
        return -0.025 * target.size <= height <= highest

    walked = [floor for clips in prepared.values() for floor in _walked_floors(clips, target.size)]
    level = [height for height in walked if on_floor(height)]
    usual = float(np.median(level or [highest / 3]))
    drops = {}
    for clips in prepared.values():
        # The feet of someone who sits, hangs or falls say little about the floor. The file's walks say more.
        in_file = _walked_floors(clips, target.size)
        for clip in clips:
            trusted = tag_from_name(clip.name) is None or len(level) <= len(walked) / 2
            stood = [other.floor for other in clips if trusted and other.floor is not None]
            height = float(np.median(_walked_floors([clip], target.size) or in_file or stood or [usual]))
            given = recipe.clip_setting(clip.name, "floor")
            drops[clip.name] = (0.0 if on_floor(height) else height - usual) if given is None else given
    return drops


def _walked_floors(clips: list[PreparedClip], size: float) -> list[float]:
    travelling = (clip for clip in clips if clip.steps > 1 and np.ptp(clip.root[:, :2], axis=0).max() > 0.6 * size)
    return [clip.floor for clip in travelling if clip.floor is not None]


def _body(skeleton: Skeleton, rig: Rig) -> list[object]:
    bind = [skeleton.names, skeleton.parents, skeleton.offsets, skeleton.rest_rotations, skeleton.tips]
    return [*bind, dict(rig.roles), rig.legs, rig.forward, rig.up, rig.mirror]


def _entry_tensors(clip: PreparedClip) -> Tensors:
    moving = np.ptp(clip.translations, axis=0).any(axis=-1)
    translations = {"first": clip.translations[0], "moving": moving, "moves": clip.translations[:, moving]}
    curves = {f"curve.{index}": values for index, values in enumerate(clip.curves.values())}
    return {name: getattr(clip, name) for name in _ARRAYS} | translations | curves


def _from_entry(entry: Container) -> PreparedClip:
    tensors, facts = entry.tensors, dict(entry.metadata)
    translations = np.tile(tensors["first"], (len(tensors["root"]), 1, 1))
    translations[:, tensors["moving"]] = tensors["moves"]
    facts["curves"] = {name: tensors[f"curve.{index}"] for index, name in enumerate(facts["curves"])}
    facts.update({name: tensors[name] for name in _ARRAYS})
    return PreparedClip(translations=translations, **facts)
