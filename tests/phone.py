"""Chromium with a video file as its camera, for tests and benchmarks."""

import os
import shutil


def launch_with_camera(playwright, video, *arguments):
    """`video` is JPEGs one after another, named *.mjpeg. It plays in a loop, at 30 a second."""
    return playwright.chromium.launch(
        executable_path=os.environ.get("CHARMTRAY_BROWSER") or shutil.which("chromium"),
        args=[
            "--no-proxy-server",
            "--use-fake-ui-for-media-stream",
            "--use-fake-device-for-media-stream",
            f"--use-file-for-fake-video-capture={video}",
            *arguments,
        ],
    )
