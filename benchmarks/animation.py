"""Films the README's animation: the real page, while the demo tray throws for a check.

The tray stands still for each screenshot, so a slow machine makes the same film.
Run it from the repository's root: python -m benchmarks.animation
"""

import io
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

from hardware.demo import DemoDie
from hardware.demo.motion import FPS
from hardware.source import Frame
from tests.browser.tablet import Tablet
from tests.phone import chromium
from tests.rig import CODE, Demo, Rig, rigged
from tests.serving import PATIENCE_S, wait_for

GIF = Path(__file__).parents[1] / "docs/images/throw.gif"
WIDTH, HEIGHT = 1024, 640
GIF_SIZE = (800, 500)
DICE = [DemoDie("2", "red"), DemoDie("5", "blue"), DemoDie("4", "green")]
# The page fetches about eight pictures a second, so it shows about every other frame.
FRAMES_A_SHOT = 2
# The pauses in which to read the page, before the throw and after it.
FIRST_MS, LAST_MS = 1200, 3500

# The first picture to arrive may have been asked for before the tray moved on.
FRESH_PICTURE = """async () => {
    for (const _ of [1, 2]) {
        const live = document.querySelector("img.live");
        if (!live) return;
        await new Promise((resolve) => {
            live.addEventListener("load", resolve, { once: true });
            setTimeout(resolve, 3000);
        });
    }
}"""


class HeldDemo(Demo):
    class Tray(Demo.Tray):
        """While dice are moving, it gives only the frames that it is allowed."""

        allowed = threading.Semaphore(0)

        def read(self) -> Frame:
            if self.busy:
                self.allowed.acquire(timeout=PATIENCE_S)
            return super().read()


def film(page: Page, rig: Rig, tray: HeldDemo.Tray) -> Iterator[Image.Image]:
    def shot() -> Image.Image:
        page.evaluate(FRESH_PICTURE)
        png = page.screenshot(animations="disabled")
        return Image.open(io.BytesIO(png)).convert("RGB").resize(GIF_SIZE)

    page.goto(f"http://127.0.0.1:{rig.site.port}/pair?code={CODE}")
    tablet = Tablet(page, rig)
    tablet.tap("Use sample characters", "Check for Soot", "Climbing", "Big & Strong")
    page.mouse.move(0, 0)
    yield shot()
    tray.throw(DICE)
    while tray.busy and not rig.client.get("/api/v1/state").json()["roll"]:
        until = tray.now() + (FRAMES_A_SHOT - 0.5) / FPS
        tray.allowed.release(FRAMES_A_SHOT)
        wait_for(lambda until=until: tray.now() > until or not tray.busy)
        yield shot()
    tray.allowed.release(PATIENCE_S * FPS)
    expect(tablet.headline).to_have_text("Success")
    expect(page.locator("img.live")).to_have_count(0)
    yield shot()


def save(shots: list[Image.Image]) -> None:
    # With one palette and no dithering, a frame stores only the pixels that changed.
    palette = shots[-1].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots)
    durations = [FIRST_MS, *[1000 * FRAMES_A_SHOT // FPS] * (len(shots) - 2), LAST_MS]
    first.save(GIF, save_all=True, append_images=rest, duration=durations, loop=0)


def main() -> None:
    expect.set_options(timeout=PATIENCE_S * 1000)
    camera = HeldDemo()
    with (
        tempfile.TemporaryDirectory() as folder,
        rigged(Path(folder), camera) as rig,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium(), args=["--no-proxy-server"])
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        shots = list(film(page, rig, camera.tray))
    save(shots)
    print(f"{GIF.name}: {len(shots)} screenshots, {GIF.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
