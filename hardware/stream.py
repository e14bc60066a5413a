"""A camera on the network. MJPEG over http is read by `hardware.mjpeg`, and all else by FFmpeg."""

import os
import socket
from contextlib import ExitStack

import certifi
import cv2

from hardware.capture import MJPEG, START_TIMEOUT_S, Grabs, LiveSource, grabs_of
from hardware.jpeg import MAX_STREAM_PIXELS, STREAM_TOO_LARGE
from hardware.mjpeg import open_mjpeg
from hardware.source import CameraError
from hardware.stream_address import StreamAddress
from hardware.video import silence_opencv

# FFmpeg looks at some twenty frames of an RTSP stream before it gives the first.
OPEN_TIMEOUT_S = 9.0
CONNECT_TIMEOUT_S = 2.0
UNDECODED = -1


def open_stream(address: StreamAddress) -> LiveSource:
    """Frames are stamped as they arrive, since streams misstate their rate."""
    with ExitStack() as opened:
        grabs = open_mjpeg(address, opened) if address.url.startswith("http") else None
        if grabs is None:
            # A camera may serve only one at a time.
            opened.close()
            grabs = _open_video(address, opened)
        release = opened.pop_all().close
    return LiveSource(address.name, grabs, release, address.no_video, address.stopped)


def _open_video(address: StreamAddress, opened: ExitStack) -> Grabs:
    silence_opencv()
    # From OpenCV 5.1, FFmpeg verifies certificates, and knows of no authority by itself.
    os.environ.setdefault("SSL_CERT_FILE", certifi.where())
    options = {
        cv2.CAP_PROP_OPEN_TIMEOUT_MSEC: round(1000 * OPEN_TIMEOUT_S),
        cv2.CAP_PROP_READ_TIMEOUT_MSEC: round(1000 * START_TIMEOUT_S),
        # Each further thread would hold one frame back.
        cv2.CAP_PROP_N_THREADS: 1,
    }
    capture = cv2.VideoCapture(
        address.url, cv2.CAP_FFMPEG, [number for pair in options.items() for number in pair]
    )
    opened.callback(capture.release)
    if not capture.isOpened():
        # OpenCV gives no reason for a failure, so find out whether anything answers.
        try:
            socket.create_connection((address.host, address.port), CONNECT_TIMEOUT_S).close()
        except (OSError, UnicodeError) as error:
            raise address.unreachable(error) from None
        raise CameraError(address.no_video)
    if capture.get(cv2.CAP_PROP_FRAME_COUNT) > 0:
        # Each time that it was opened again, its rolls would count again.
        raise address.wrong_kind("a file")
    pixels = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    if pixels > MAX_STREAM_PIXELS:
        raise CameraError(STREAM_TOO_LARGE)
    # OpenCV would squeeze a picture that has been turned or resized into its first shape.
    is_mjpeg = capture.get(cv2.CAP_PROP_FOURCC) == MJPEG
    return grabs_of(capture, gives_jpegs=is_mjpeg and capture.set(cv2.CAP_PROP_FORMAT, UNDECODED))
