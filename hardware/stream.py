"""A camera on the network. MJPEG over http is read by `hardware.mjpeg`, and all else by FFmpeg."""

import os
import socket

import certifi
import cv2

from hardware.capture import MJPEG, START_TIMEOUT_S, LiveCapture
from hardware.jpeg import MAX_STREAM_PIXELS, STREAM_TOO_LARGE
from hardware.mjpeg import open_mjpeg
from hardware.source import CameraError, FrameSource
from hardware.stream_address import StreamAddress
from hardware.video import silence_opencv

# FFmpeg looks at some twenty frames of an RTSP stream before it gives the first.
OPEN_TIMEOUT_S = 9.0
CONNECT_TIMEOUT_S = 2.0
UNDECODED = -1


def open_stream(address: StreamAddress) -> FrameSource:
    """Frames are stamped as they arrive, since streams misstate their rate."""
    return (address.url.startswith("http") and open_mjpeg(address)) or VideoStream(address)


class VideoStream(LiveCapture):
    def __init__(self, address: StreamAddress) -> None:
        self.name = address.name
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
        if refusal := _refusal(address, capture):
            capture.release()
            raise refusal
        super().__init__(capture, address.stopped)
        if capture.get(cv2.CAP_PROP_FOURCC) == MJPEG:
            # OpenCV would squeeze a picture that has been turned or resized into its first shape.
            self._gives_jpegs = capture.set(cv2.CAP_PROP_FORMAT, UNDECODED)
        self._start(address.no_video())


def _refusal(address: StreamAddress, capture: cv2.VideoCapture) -> CameraError | None:
    if not capture.isOpened():
        # OpenCV gives no reason for a failure, so find out whether anything answers.
        try:
            socket.create_connection((address.host, address.port), CONNECT_TIMEOUT_S).close()
        except (OSError, UnicodeError) as error:
            return address.unreachable(error)
        return address.no_video()
    if capture.get(cv2.CAP_PROP_FRAME_COUNT) > 0:
        # Each time that it was opened again, its rolls would count again.
        return address.wrong_kind("a file")
    pixels = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
    return CameraError(STREAM_TOO_LARGE) if pixels > MAX_STREAM_PIXELS else None
