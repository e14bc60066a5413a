"""The Camera screen, and a phone whose camera is a video of the demo tray."""

import re
from itertools import pairwise
from types import SimpleNamespace

import cv2
import pytest
from playwright.sync_api import expect, sync_playwright

from hardware.demo import DemoDie, DemoTray
from server.access import saved_code
from tests.browser.conftest import HOST
from tests.hardware.fakes import jpeg
from tests.phone import launch_with_camera
from tests.rig import CODE, rigged
from tests.serving import PATIENCE_S, wait_for

pytestmark = pytest.mark.slow

# Chromium's file camera has no controls. This one's exposure stays automatic whatever it is told.
LOCKABLE_CAMERA = """
    const track = MediaStreamTrack.prototype;
    const modes = ["continuous", "manual"];
    track.getCapabilities = () => ({focusMode: modes, exposureMode: modes});
    track.getSettings = function () { return {focusDistance: 0.25, ...this.told}; };
    track.applyConstraints = async function ({advanced: [{exposureMode, ...told}]}) {
        this.told = {...this.told, ...told};
    };
    const blank = {data: new Uint8Array(8)};
    CanvasRenderingContext2D.prototype.getImageData = () => blank;
"""
WAKE_LOCK = "navigator.wakeLock.request = async () => (window.awake = {released: false})"
# As an iPhone, with two lenses, and a wake lock only within a tap on a control.
IPHONE = """
    navigator.wakeLock.request = async () => {
        if (!window.event?.target?.closest?.("button")) throw new Error("NotAllowedError");
        return {released: false};
    };
    const devices = navigator.mediaDevices;
    const open = devices.getUserMedia.bind(devices);
    devices.enumerateDevices = async () =>
        ["Wide", "Ultra Wide"].map((label) => ({kind: "videoinput", deviceId: label, label}));
    devices.getUserMedia = async ({video: {deviceId, ...video}}) => {
        const stream = await open({video});
        stream.getVideoTracks()[0].getSettings = () => ({deviceId: deviceId?.exact ?? "Wide"});
        return stream;
    };
"""
SLEEP_AND_WAKE = """() => {
    for (const value of [true, false]) {
        Object.defineProperty(document, "hidden", {value, configurable: true});
        document.dispatchEvent(new Event("visibilitychange"));
    }
}"""
# Ten seconds of a camera, in no time. Gives the times with which frames were posted.
POSTED_TIMES = """async (cameraFps) => {
    const { FrameSender } = await import("/static/phone/frames.js");
    let onFrame;
    const video = Object.assign(document.createElement("canvas"), {
        videoWidth: 8,
        videoHeight: 8,
        requestVideoFrameCallback: (callback) => { onFrame = callback; },
        cancelVideoFrameCallback: () => {},
    });
    const times = [];
    window.fetch = async (path) => {
        const time = new URL(path, location).searchParams.get("taken_ms");
        if (time) times.push(Number(time));
        return { ok: true };
    };
    new FrameSender(video).start();
    for (let number = 0; number < 10 * cameraFps; number += 1) {
        const captureTime = 1000 + (1000 * number) / cameraFps;
        await onFrame(captureTime + 20 * (number % 2), { captureTime });
    }
    return times;
}"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    tray = DemoTray(seed=1)
    empty = tray.read().image
    tray.throw([DemoDie("3", "red"), DemoDie("5", "blue")])
    images = [frame.image for frame in tray.play()]
    small = [jpeg(cv2.resize(each, None, fx=0.5, fy=0.5)) for each in (empty, *images)]
    video = tmp_path_factory.mktemp("camera") / "throw.mjpeg"
    video.write_bytes(small[0] * 90 + b"".join(small) + small[-1] * 150)
    with sync_playwright() as playwright:
        browser = launch_with_camera(
            playwright, video, f"--host-resolver-rules=MAP {HOST} 127.0.0.1"
        )
        yield browser
        browser.close()


@pytest.fixture
def server(tmp_path, monkeypatch):
    # A slow machine is no sleeping phone.
    monkeypatch.setattr("hardware.phone.FRAME_TIMEOUT_S", PATIENCE_S)
    with rigged(tmp_path, "browser") as tray:
        yield SimpleNamespace(
            port=tray.site.port, code=CODE, client=tray.client, camera=tray.site.station.camera
        )


def test_a_phone_scans_the_code_and_is_the_camera_until_another_is_chosen(new_tablet, server):
    tablet, client = new_tablet(), server.client
    tray = tablet.page.get_by_role("region", name="The tray")
    tablet.tap("Use a phone")
    link = tablet.dialog.get_by_role("img").get_attribute("alt").removeprefix("QR code of ")
    tablet.expect_to_fit()

    phone = new_tablet("phone", paired=False, ignore_https_errors=True).page
    phone.add_init_script(LOCKABLE_CAMERA + WAKE_LOCK)
    phone.goto(link.replace("127.0.0.1", HOST))
    expect(phone.get_by_role("heading")).to_have_text("This phone is the camera")
    expect(tablet.dialog).to_have_count(0)
    roll = client.wait_for(lambda state: state["table"]["plain_roll"])["table"]["plain_roll"]
    assert (roll["source"], sorted(die["face"] for die in roll["dice"])) == ("camera", ["3", "5"])
    expect(tray.get_by_role("group", name="Other cameras")).to_have_count(0)

    tablet.open("Camera")
    expect(tablet.dialog).to_contain_text("Locked: focus. Its screen is kept on.")
    tablet.expect_to_fit()
    openings = []
    server.camera.opened.add(openings.append)
    phone.evaluate(SLEEP_AND_WAKE)
    wait_for(lambda: openings, "the phone to start afresh")
    expect(tablet.dialog.get_by_role("img", name="The tray, live")).to_be_visible()

    tablet.choose("Use", "Demo tray")
    expect(phone.get_by_role("status")).to_have_text("Another camera is in use now.")
    tablet.tap("Close")
    expect(tray.get_by_role("button", name="Throw")).to_be_visible()


def test_after_a_new_code_the_phone_asks_for_it_and_goes_back(new_tablet, server, tmp_path):
    tablet = new_tablet()
    phone = new_tablet("phone", paired=False, ignore_https_errors=True).page
    phone.goto(server.client.post("/ui/https", json={}).json()["phone"]["link"])
    expect(phone.get_by_role("heading")).to_have_text("This phone is the camera")
    tablet.open("Add a device")
    tablet.tap("Change the code", "Change it")
    expect(tablet.page.get_by_text("signed the camera phone out")).to_be_visible()
    expect(phone.get_by_text("This phone cannot be the camera until")).to_be_visible()
    phone.get_by_label("Table code").fill(saved_code(tmp_path))
    phone.get_by_role("button", name="Join").click()
    phone.wait_for_url(re.compile("/phone$"))


def test_an_iphone_is_kept_awake_by_a_button_and_takes_another_lens(new_tablet, server):
    link = server.client.post("/ui/https", json={}).json()["phone"]["link"]
    phone = new_tablet("phone", paired=False, ignore_https_errors=True)
    phone.page.add_init_script(IPHONE)
    phone.page.goto(link)
    phone.page.get_by_label("Lens", exact=True).select_option(label="Ultra Wide")
    phone.page.evaluate(SLEEP_AND_WAKE)
    expect(phone.page.locator("option:checked")).to_have_text("Ultra Wide")
    phone.tap("Keep the screen on")
    server.client.wait_for(
        lambda state: (state["parts"]["camera"]["phone"] or {}).get("kept_awake")
    )


def test_a_phone_sends_15_frames_a_second_from_any_camera_that_has_them(new_tablet):
    page = new_tablet().page
    times = {fps: page.evaluate(POSTED_TIMES, fps) for fps in (10, 15, 20, 24, 30, 60)}
    rates = {fps: round(len(each) / 10) for fps, each in times.items()}
    assert rates == {10: 10, 15: 15, 20: 15, 24: 15, 30: 15, 60: 15}
    assert {later - earlier for earlier, later in pairwise(times[30][1:])} == {66, 67}


def test_an_ios_home_screen_app_stays_awake_by_https_and_never_opens_a_download(new_tablet):
    tablet = new_tablet(ignore_https_errors=True)
    tablet.page.add_init_script(f"""
        navigator.standalone = true;
        if (isSecureContext) {{
            navigator.share = async ({{files}}) => {{ document.title = files[0].name; }};
            {WAKE_LOCK};
        }}
    """)
    tablet.page.reload()

    def export_campaign():
        tablet.open("Campaigns")
        tablet.dialog.get_by_role("link", name="Export").click()

    export_campaign()
    expect(tablet.dialog.get_by_label("The link")).to_have_value(re.compile("/pair"))
    tablet.tap("Back", "Close")

    tablet.open("Add a device")
    tablet.tap("Keep a screen on")
    tablet.dialog.get_by_role("link", name="Open it on this device").click()
    tablet.page.wait_for_url(re.compile(r"^https://.*/$"))
    export_campaign()
    tablet.tap("Save or share")
    expect(tablet.page).to_have_title(re.compile(r"\.charmtray$"))
    assert tablet.page.evaluate("window.awake")
