"""How soon the studio answers a key, what its work costs, and what a stalled page does to it."""

import resource
import sys
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

import amble
from amble.studio.messages import pack
from amble.studio.project.baked import Baked
from amble.studio.tabs.drive import search
from amble.studio.tabs.drive.controls import Stick
from amble.studio.tabs.drive.drive import Drive
from benchmarks.report import OUTPUT, best_seconds, data_folder, print_table
from tests.studio.browser import launch_chromium
from tests.studio.client import Client

PRESSES = 100
STALL_SECONDS = 45

# For each key: the page's newest frame, the stick's serial, the first frame that the page got with it, and both times.
# It draws nothing, since software WebGL would be all that was measured.
COUNT_FRAMES = """
    studio.viewport.render = () => {};
    window.delays = [];
    let newest, pressed = null, waiting = [];
    const { connection } = studio, send = connection.send;
    addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), true);
    connection.send = (address, args) => {
        if (address === "drive.steer" && pressed) waiting.push([newest, args.stick.serial, pressed]);
        if (address === "drive.steer") pressed = null;
        send.call(connection, address, args);
    };
    connection.on("drive.frame", ({ number, serial }) => {
        newest = number;
        while (waiting.length && waiting[0][1] <= serial) {
            const [had, own, at] = waiting.shift();
            delays.push([had, own, number, performance.timeOrigin + at, performance.timeOrigin + performance.now()]);
        }
    });
"""


def key_delays(model: Path) -> tuple[np.ndarray, np.ndarray]:
    """(presses, 2) frames and milliseconds, to the server's first steered frame, and then as the page sees them.

    The first counts from the frame that the server had at the key's time stamp. The second counts from the last that
    the page had handled, so it includes the time for which the page itself was behind.
    """
    with sync_playwright() as playwright, amble.Studio(model, folder=OUTPUT / "studio") as studio:
        page = (launch_chromium(playwright) or sys.exit("There is no Chromium. Set AMBLE_CHROMIUM.")).new_page()
        page.goto(f"{studio.url}&quality=draft")
        page.evaluate(COUNT_FRAMES)
        page.locator("main[aria-busy=false]").wait_for()
        stepped = log_frames(studio)
        page.wait_for_timeout(2000)
        for press in range(PRESSES):
            page.keyboard.press("wasd"[press % 4], delay=150)
            page.wait_for_timeout(150)
        had, serials, got, pressed, arrived = np.array(page.evaluate("delays")).T
    times, steered_by = np.array(stepped).T
    first = np.searchsorted(steered_by, serials)
    on_server = first - np.searchsorted(times, pressed) + 1, times[first] - pressed
    return np.column_stack(on_server), np.column_stack([got - had, arrived - pressed])


def log_frames(studio: amble.Studio) -> list[tuple[float, int]]:
    """A list that gains the time, in the page's milliseconds, and the stick's serial at each frame."""
    drive, log = studio._switchboard.tab("drive").drive, []
    step = drive.step

    def logged(dt: float) -> None:
        step(dt)
        log.append((1000 * time.time(), drive.stick.serial))

    drive.step = logged
    return log


def socket_delays(model: Path) -> np.ndarray:
    """The same with no browser: from sending a stick to receiving the first frame that it steered."""
    delays = []
    with amble.Studio(model, folder=OUTPUT / "studio") as studio, Client.connect(studio) as socket:
        client = Client(socket)
        client.show("drive")
        for serial in range(1, PRESSES + 1):
            later = client.until("drive.frame")["number"] + 15
            before, start = (
                client.until("drive.frame", lambda frame, later=later: frame["number"] >= later),
                time.perf_counter(),
            )
            client.send("drive.steer", stick={"move": [serial % 2, 0], "serial": serial})
            after = client.until("drive.frame", lambda frame, serial=serial: frame["serial"] == serial)
            delays.append((after["number"] - before["number"], 1000 * (time.perf_counter() - start)))
    return np.array(delays)


def delay_row(name: str, delays: np.ndarray) -> tuple[str, str, str]:
    (median, median_ms), (high, high_ms) = np.percentile(delays, [50, 95], axis=0, method="higher")
    return (
        f"{name}: median; 95th percentile",
        f"{median:g} frames, {median_ms:.0f} ms; {high:g} frames, {high_ms:.0f} ms",
        "3 frames",
    )


def stalled(model: Path) -> tuple[float, float]:
    """Frames a second, and megabytes of growth, while the only page reads nothing. The tape is full by then."""
    with amble.Studio(model, folder=OUTPUT / "studio") as studio, Client.connect(studio) as socket:
        client = Client(socket)
        client.show("drive")
        client.send("drive.steer", stick={"move": [1, 0]})
        client.until("drive.frame", lambda frame: frame["number"] > 2000)
        tape = studio._switchboard.tab("drive").drive.tape
        first, memory = tape.moment.number, resident_megabytes()
        time.sleep(STALL_SECONDS)
        return (tape.moment.number - first) / STALL_SECONDS, resident_megabytes() - memory


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def costs(model: amble.Model) -> list[tuple[str, str, str]]:
    drive = Drive(Baked(model, None, {}))
    drive.steer(Stick(move=(1, 0)))

    def one_second() -> None:
        for _ in range(60):
            drive.step(1 / 60)
            pack(drive.frame())

    rows = [("one frame, stepped and packed", best_seconds(one_second) / 60)]
    drive.configure(drive.options.model_copy(update={"crowd": 100}))
    rows.append(("the same with a crowd of 100", best_seconds(one_second) / 60))
    rows.append(("explaining a search", best_seconds(lambda: search.explanation(model, drive.tape.moment.hero))))
    rows.append(("applying a weight", best_seconds(lambda: drive.baked.reweighed({"weights": {"hip_velocity": 2}}))))
    return [(name, f"{1000 * seconds:.1f} ms", "") for name, seconds in rows]


def main() -> None:
    model, path = amble.bake(data_folder() / "lafan1" / "locomotion"), OUTPUT / "studio.amble"
    model.save(path)
    rate, growth = stalled(path)
    on_server, on_page = key_delays(path)
    rows = [
        delay_row("a stick to the pose stream, on a socket", socket_delays(path)),
        delay_row("a key in Chromium to the pose stream", on_server),
        delay_row("the same and back to the page, from the last frame that it had handled", on_page),
        (f"server's rate while its page is stalled for {STALL_SECONDS} s", f"{rate:.1f} Hz", "60"),
        ("growth of its memory meanwhile", f"{growth:.1f} MB", "0"),
    ]
    print_table("The studio, on the benchmark set", ("measure", "figure", "target"), rows + costs(model))


if __name__ == "__main__":
    main()
