import numpy as np
import pytest

from amble.render.raster import rasterise

SIZE = (40, 30)


def naive(points, triangles, shades, paints):
    """Every pixel against every triangle: the nearest one's nearness, shade and paint."""
    pixels = np.stack([*np.meshgrid(np.arange(SIZE[0]) + 0.5, np.arange(SIZE[1]) + 0.5), np.ones(SIZE[::-1])], axis=-1)
    best = np.zeros((*SIZE[::-1], 3))
    for corners in triangles:
        plane = np.column_stack([points[corners, :2], np.ones(3)])
        weights = pixels @ np.linalg.inv(plane)
        nearness = weights @ points[corners, 2]
        wins = (weights > 0).all(axis=-1) & (nearness > best[..., 0]) & (np.linalg.det(plane) < 0)
        best[wins] = np.dstack([nearness, weights @ shades[corners], np.full_like(nearness, paints[corners[0]])])[wins]
    return best


@pytest.mark.parametrize("seed", range(5))
def test_it_draws_what_a_test_of_every_pixel_finds(seed):
    random = np.random.default_rng(seed)
    points = random.uniform((-15, -15, 0.5), (55, 45, 2), (90, 3))
    triangles, shades, paints = np.arange(90).reshape(-1, 3), random.random(90), random.integers(6, size=30).repeat(3)
    raster = rasterise(points, triangles, SIZE, shades=shades, paints=paints)
    rows, columns = raster.samples.shape
    expected = naive(points, triangles, shades, paints)[raster.top :, raster.left :][:rows, :columns]
    assert raster.nearness == pytest.approx(expected[..., 0], abs=1e-4)
    assert raster.colour_codes % 256 / 255 == pytest.approx(expected[..., 1], abs=0.015)
    assert np.array_equal(raster.colour_codes // 256, expected[..., 2])


@pytest.mark.parametrize("shift", [(100, 0, 0), (0, -100, 0), (0, 0, -2)])
def test_what_is_off_screen_or_behind_the_camera_draws_nothing(shift):
    points, triangle = np.array([(0, 0, 1), (0, 9, 1), (9, 0, 1.0)]), np.array([[0, 1, 2]])
    assert rasterise(points, triangle, SIZE) is not None
    assert rasterise(points + shift, triangle, SIZE) is None
