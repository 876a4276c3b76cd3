import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import amble
from amble.generated.actor import generated_take
from tests.studio.browser import SCREENSHOTS

pytestmark = pytest.mark.usefixtures("page_bundle")


@pytest.fixture
def output(browser):
    """Shows an object as Jupyter would, with no network, and returns the page and the player's frame."""
    page = browser.new_page(viewport={"width": 740, "height": 450}, offline=True, reduced_motion="reduce")
    errors = []
    page.on("pageerror", lambda error: errors.append(error.stack))

    def show(shown):
        page.set_content(shown._repr_html_())
        expect(page.frame_locator("iframe").get_by_role("timer")).to_have_text("0.00 s")
        return page, page.frame_locator("iframe")

    yield show
    page.close()
    assert errors == []


def picture(player):
    return np.array(Image.open(io.BytesIO(player.locator("canvas").screenshot())).convert("RGB"))


def height_of_left_side(player):
    """In pixels above the canvas's foot: the top of what is drawn in the left limbs' blue."""
    pixels = picture(player)
    return len(pixels) - np.flatnonzero((pixels == (0x4C, 0x9B, 0xE0)).all(axis=-1).any(axis=1))[0]


def test_a_clip_plays_and_scrubs_and_its_name_stays_text(output):
    walk = generated_take("walk").clip
    rotations = walk.rotations[:120].copy()
    rotations[60:, walk.skeleton.index("LeftArm")] = (0, 0, np.sqrt(0.5), np.sqrt(0.5))
    page, player = output(walk[:120].replace(rotations=rotations, name="<img src=x></iframe>"))
    expect(page.locator("code")).to_contain_text("<img src=x></iframe>")
    arm_down = height_of_left_side(player)

    player.get_by_label("Frame").fill("45")
    expect(player.get_by_role("timer")).to_have_text("1.50 s")
    assert height_of_left_side(player) > arm_down + 30
    if SCREENSHOTS:
        page.screenshot(path=f"{SCREENSHOTS}/notebook.png")

    player.get_by_role("button", name="Play").click()
    expect(player.get_by_role("timer")).not_to_have_text("1.50 s")


def test_a_recorded_run_shows_with_its_path(output, actor_model):
    _, player = output(amble.run(actor_model, path=[(0, 0), (0, 3)], speed=1.2, seconds=1))
    expect(player.get_by_label("Frame")).to_have_attribute("max", "29")
    assert (picture(player) == (0x62, 0xD6, 0x9B)).all(axis=-1).sum() > 100


def test_one_frame_of_one_joint_shows(output):
    output(amble.Clip(amble.Skeleton(["ball"], [-1], [[0, 1, 0]]), [[[0, 0, 0, 1]]], fps=24))


def test_a_long_clip_is_cut_to_keep_the_notebook_small():
    walk = generated_take("walk").clip
    frames = np.arange(30_000) % len(walk)
    text = walk.replace(rotations=walk.rotations[frames], translations=walk.translations[frames])._repr_html_()
    assert len(text) < 2_100_000
    assert "Showing the first" in text
