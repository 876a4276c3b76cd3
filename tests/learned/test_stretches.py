"""Which motion a codebook keeps, and how closely its splines follow that."""

import numpy as np
import pytest

import amble
from amble.generated.actor import generated_take
from amble.learned.splines import distinct_keys, fit_spline
from amble.learned.stretches import StretchChooser, count_keys, with_only
from amble.model.database import PoseFlag
from amble.model.model import database_of
from tests.playing.loop_sets import edited, loops


@pytest.fixture(scope="module")
def chooser(exact):
    return StretchChooser(database_of(exact))


def kept_by(stretches, model):
    return ~with_only(database_of(model), stretches).flagged(PoseFlag.DO_NOT_USE)


def middle_of(model, clip, seconds):
    stored = database_of(model).find_clip(clip)
    return (stored.start + stored.stop) // 2 + np.arange(round(60 * seconds))


def test_a_spline_follows_a_wave_to_its_ends():
    wave = np.sin(np.arange(47)[:, None] / 5 + [0, 1])
    keys, fitted = fit_spline(wave, 10, loop=False)
    assert np.abs(fitted - wave).max() < 0.01
    assert np.abs(keys).max() < 1.3


def test_the_spline_of_a_loop_closes():
    wave = np.sin(2 * np.pi * np.arange(41)[:, None] / 41 + 1)
    keys, fitted = fit_spline(wave, 7, loop=True)
    assert np.abs(fitted - wave).max() < 0.01
    assert np.array_equal(*(keys[distinct_keys(7, loop=True)][ends] for ends in (slice(3), slice(-3, None))))


@pytest.mark.parametrize("loop", [False, True])
@pytest.mark.parametrize("frames", [1, 2, 3])
def test_the_shortest_stretches_have_splines(frames, loop):
    values = np.full((frames, 2), 3.0)
    assert fit_spline(values, 1, loop)[0] == pytest.approx(3)


def test_everything_usable_is_kept_where_it_fits(exact, chooser):
    kept = kept_by(chooser.choose(middle_of(exact, "walk", 1), 10**6), exact)
    assert np.array_equal(kept, ~database_of(exact).flagged(PoseFlag.DO_NOT_USE))


@pytest.mark.parametrize("most", [400, 600])
def test_what_is_played_is_kept_and_the_keys_are_used_up(exact, chooser, most):
    played = middle_of(exact, "walk_arcs", 5)
    stretches = chooser.choose(played, most)
    assert 0.9 * most < count_keys(stretches) <= most
    assert kept_by(stretches, exact)[played].all()


def test_no_tag_idle_or_event_is_lost_for_want_of_play(exact):
    mark = middle_of(exact, "walk_start_stop", 1)[0]
    marked = edited(exact, events_table=np.array([[mark, 0]], np.int32))
    database = database_of(marked)
    kept = with_only(database, StretchChooser(database).choose(middle_of(exact, "walk_arcs", 5), 1))
    reachable = ~kept.flagged(PoseFlag.DO_NOT_USE | PoseFlag.ENDING)
    assert reachable.mean() < 0.4
    assert reachable[mark]
    assert all(reachable[exact.tagged(tag)[: len(database)]].sum() > 30 for tag in exact.tags)
    assert (reachable & kept.flagged(PoseFlag.STILL)).sum() > 200


def test_no_search_lands_just_before_a_cut(exact, chooser):
    played = middle_of(exact, "walk_arcs", 2)
    stretches = chooser.choose(played, 400)
    (stretch,) = (own for own in stretches if own.start <= played[0] < own.stop)
    ending = with_only(database_of(exact), stretches).flagged(PoseFlag.ENDING)
    assert stretch.stop < database_of(exact).find_clip("walk_arcs").stop
    assert ending[stretch.stop - 12 : stretch.stop].all()
    assert not ending[played].any()


def test_a_loop_is_kept_whole():
    model = loops("stand", "walk")
    walk = database_of(model).find_clip("walk")
    stretches = StretchChooser(database_of(model)).choose(np.array([walk.start]), 1)
    assert (walk.start, walk.stop, True) in [(own.start, own.stop, own.loop) for own in stretches]


def test_keys_are_far_apart_in_an_idle_but_not_where_a_quick_move_follows_it():
    stand, punch = generated_take("stand").clip, generated_take("punch").clip
    parts = {
        name: np.concatenate([getattr(own, name) for own in (*[stand, stand[::-1]] * 3, punch)])
        for name in ("rotations", "translations")
    }
    clips = [stand, amble.Clip(stand.skeleton, **parts, fps=stand.fps, name="waiting"), generated_take("run").clip]
    database = database_of(amble.bake(clips, recipe={"auto_tags": False, "auto_actions": False, "clean": False}))
    stretches = StretchChooser(database).choose(np.zeros(1, int), 10**6)
    spacings = {database.clips[database.clip_of(own.start)].name: own.length / own.segments for own in stretches}
    assert spacings["stand"] > 11
    assert spacings["waiting"] < 8.1
    assert spacings["run"] < 6.1
