"""Chromium with a video file as its camera, for tests and benchmarks."""

import os
import shutil


def chromium():
    return os.environ.get("CHARMTRAY_BROWSER") or shutil.which("chromium")


def camera_arguments(video):
    """`video` is a *.y4m, or JPEGs one after another in a *.mjpeg. It plays in a loop."""
    return [
        "--no-proxy-server",
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={video}",
    ]


def launch_with_camera(playwright, video, *arguments):
    return playwright.chromium.launch(
        executable_path=chromium(), args=[*camera_arguments(video), *arguments]
    )
