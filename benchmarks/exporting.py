"""Exports real models, builds the C program, the C# program and the page with optimisation, and plays the eight.

    python -m benchmarks.exporting [MODEL...]

With no models it bakes the benchmark set, and also takes the one that `benchmarks.learning` left, if there is one.
"""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

import amble
from benchmarks.report import OUTPUT, data_folder, print_table
from tests.exporting import players
from tests.exporting.programs import run
from tests.studio.browser import launch_chromium

FOLDER = OUTPUT / "export"
_STEPS = """() => {
    const start = performance.now();
    for (let step = 0; step < 60; step++) player.step(1 / 60);
    return (performance.now() - start) * 1000 / 60;
}"""


def default_models() -> list[Path]:
    amble.bake(data_folder() / "lafan1" / "locomotion").save(OUTPUT / "exported.amble")
    return [OUTPUT / "exported.amble", *sorted(OUTPUT.glob("hero-small.amble"))]


def rows_of(file: Path, browser: object) -> list[list[str]]:
    model = amble.Model.load(file)
    amble.export(file, FOLDER)
    players.build(FOLDER)
    expected = players.in_python(model)
    with browser.new_context(offline=True) as context:
        page = players.open_page(context, FOLDER)
        played = {"Python": expected, "C": players.in_c(FOLDER, file), "C#": players.in_csharp(FOLDER, file)}
        played["page"] = players.in_page(page)
        step = sorted(page.evaluate(_STEPS) for _ in range(31))[15]
    rows = []
    for name, positions in played.items():
        found, gap = players.quality(model, positions), players.first_interval_gap(positions, expected)
        figures = [f"{100 * gap:.5f}", f"{100 * found.path_error:.1f}", f"{100 * found.slide:.2f}", f"{found.pop:.0f}"]
        missed = ", ".join(players.missed_limits(found)) or "none"
        rows.append([file.name, name, *figures, f"{found.swing:.2f}", missed, f"{step:.0f}" if name == "page" else ""])
    return rows


def main() -> None:
    files = [Path(name).absolute() for name in sys.argv[1:]] or default_models()
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright) or sys.exit("This needs Chromium: set AMBLE_CHROMIUM.")
        rows = [row for file in files for row in rows_of(file, browser)]
    header = ["model", "player", "from Python, cm", "path error, cm", "slide, cm/s", "pop, m/s²", "swing"]
    print_table("The eight at 1.2 m/s", [*header, "limits missed", "a step, µs"], rows)
    run("strip", FOLDER / "build" / "libamble.so", "-o", FOLDER / "build" / "stripped.so")
    sizes = {"shared library, stripped": "build/stripped.so", "WebAssembly": "web/amble.wasm", "source": "amble.cpp"}
    rows = [[name, round((FOLDER / file).stat().st_size / 1000)] for name, file in sizes.items()]
    print_table("The runtime", ["form", "KB"], rows)


if __name__ == "__main__":
    main()
