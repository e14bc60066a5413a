"""Times My dice, from the tap to the sets on screen, with as many pictures as a profile holds.

Run it from the repository's root: python -m benchmarks.my_dice
"""

import itertools
import tempfile
import time
from pathlib import Path

from playwright.sync_api import CDPSession, sync_playwright

from calibration.teaching import Crop, Label, example_of
from hardware.demo.scene import DIE_SIDE, SYMBOLS
from rules.dice import Square
from tests.calibration.trays import save_profile, thrown
from tests.phone import chromium
from tests.rig import CODE, rigged
from vision.examples import cut_out
from vision.profile import MAX_EXAMPLES, DiceSet, Profile

SETS = 4
# Of each face in a set, which is near the most that it keeps.
ALIKE = 20
PATIENCE_MS = 180_000

TAP_TO_PAINT = """async () => {
    const entries = [...document.querySelectorAll(".menu-entry")];
    const began = performance.now();
    entries.find((entry) => entry.textContent.startsWith("My dice")).click();
    while (!document.querySelector(".dice-set")) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now() - began;
}"""


def full_profile() -> Profile:
    """No two of its pictures are the same, so no cache hides any work."""
    frame, dice = thrown(" ".join(f"red:{face}" for face in SYMBOLS))
    poses = list(itertools.product(dice, range(360)))[:MAX_EXAMPLES]
    examples = [
        example_of(
            f"{number}",
            "folder",
            Label(f"face {number // ALIKE}", f"color {number % 10}"),
            Crop(cut_out(frame, Square(die.x, die.y, DIE_SIDE, angle))),
        )
        for number, (die, angle) in enumerate(poses)
    ]
    size = MAX_EXAMPLES // SETS
    parts = (tuple(examples[start : start + size]) for start in range(0, MAX_EXAMPLES, size))
    return Profile(sets=tuple(DiceSet(name=f"Set {n}", examples=it) for n, it in enumerate(parts)))


def busy_ms(metrics: CDPSession) -> float:
    figures = {it["name"]: it["value"] for it in metrics.send("Performance.getMetrics")["metrics"]}
    return 1000 * float(figures["TaskDuration"])


def main() -> None:
    with tempfile.TemporaryDirectory() as data, sync_playwright() as playwright:
        save_profile(full_profile(), Path(data) / "profile.json")
        with rigged(Path(data)) as rig:
            rig.catch_up()
            page = playwright.chromium.launch(executable_path=chromium()).new_page()
            page.set_default_timeout(PATIENCE_MS)
            page.goto(f"http://127.0.0.1:{rig.site.port}/pair?code={CODE}")
            page.get_by_role("button", name="Menu").click()
            # Time on the processor holds on a busy machine too.
            metrics = page.context.new_cdp_session(page)
            metrics.send("Performance.enable", {"timeDomain": "threadTicks"})
            began = time.process_time()
            rig.client.get("/ui/dice")
            server_ms = 1000 * (time.process_time() - began)

            began, page_began = time.process_time(), busy_ms(metrics)
            opened_ms = page.evaluate(TAP_TO_PAINT)
            page_ms = busy_ms(metrics) - page_began
            page.wait_for_selector("dialog .notice:has-text('told apart')")
            print(
                f"{MAX_EXAMPLES} pictures: open in {opened_ms:.0f} ms. On the processor, that is "
                f"{server_ms:.0f} ms in the server and {page_ms:.0f} ms in the page, and the "
                f"warnings take {time.process_time() - began:.1f} s more."
            )


if __name__ == "__main__":
    main()
