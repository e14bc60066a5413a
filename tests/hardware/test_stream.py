import functools
import http.server
import itertools
import threading

import pytest

from hardware.selection import find_device
from hardware.source import CameraError
from tests.hardware import fakes, streams
from tests.hardware.fakes import open_source

SECRET = "hunter2"


@pytest.fixture(params=streams.SERVERS.values(), ids=streams.SERVERS)
def server(request):
    with request.param(login=f"admin:{SECRET}/@") as server:
        yield server


def logged_in(server, password=f"{SECRET}%2F%40"):
    return server.url.replace("://", f"://admin:{password}@") + f"?key={SECRET}"


def test_a_password_opens_the_stream_and_is_shown_nowhere(server, capfd):
    device = find_device(f" {logged_in(server)}\n")
    with device.open() as camera:
        camera.read()
        server.stopped.set()
        with pytest.raises(CameraError, match="stopped sending pictures") as failure:
            while True:
                camera.read()
    assert camera.name == device.name == f"camera at 127.0.0.1:{server.port}"
    assert SECRET not in f"{device} {failure.value} {capfd.readouterr()}"


def test_a_wrong_password_is_named_as_a_cause(server, capfd):
    with pytest.raises(CameraError, match=r"no live video; check .* password") as failure:
        open_source(logged_in(server, SECRET))
    assert SECRET not in f"{failure.value} {capfd.readouterr()}"


def showing(next_jpeg):
    return streams.MjpegServer(lambda: streams.endless(next_jpeg))


def test_a_turned_stream_is_opened_again_and_never_squeezed():
    pictures = [fakes.jpeg(fakes.red_die(160, 120))]
    with showing(lambda: pictures[-1]) as server:
        with open_source(server.url) as camera, pytest.raises(CameraError):
            pictures.append(fakes.jpeg(fakes.red_die(120, 160)))
            for _ in range(500):
                assert camera.read().image.shape == (120, 160, 3)
        with open_source(server.url) as camera:
            assert camera.read().image.shape == (160, 120, 3)


def test_a_stream_may_be_larger_than_a_phones_frames():
    large = fakes.jpeg(fakes.red_die(2592, 1944))
    with showing(lambda: large) as server, open_source(server.url) as camera:
        assert camera.read().image.shape == (1944, 2592, 3)


def test_damaged_frames_of_a_stream_are_skipped_quietly(capfd):
    whole = fakes.jpeg(fakes.red_die(160, 120))
    padded = whole[:-2] + bytes(40) + whole[-2:]
    jpegs = itertools.cycle([padded, whole[:-300], whole[:100]])
    with showing(lambda: next(jpegs)) as server, open_source(server.url) as camera:
        assert len({camera.read().image.tobytes() for _ in range(10)}) == 1
    assert capfd.readouterr().err == ""


def test_a_camera_that_is_off_cannot_be_reached():
    with streams.MjpegServer() as server:
        # Bound but not listening, so that the port stays ours.
        server.socket.shutdown(0)
        with pytest.raises(CameraError, match=r"cannot be reached \(Connection refused\)"):
            open_source(server.url)


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        (f"ftp://admin:{SECRET}@127.0.0.1/video", "must begin with http://"),
        (f"rtsp://admin:{SECRET}/x@127.0.0.1/video", "write / as %2F"),
        (f"http://{SECRET}:12#x@127.0.0.1/video", "# as %23"),
        (f"http://admin:{SECRET}@127.0.0.1:99999/", "cannot be read"),
        (f"http://admin:{SECRET}@/video", "cannot be read"),
        (f"admin:{SECRET}@127.0.0.1/video?key={SECRET}", "an http:// or rtsp:// address"),
    ],
)
def test_a_mistyped_address_is_refused_without_repeating_it(address, cause):
    with pytest.raises(CameraError, match=cause) as failure:
        find_device(address)
    assert SECRET not in str(failure.value)


def test_a_video_file_on_a_web_server_is_no_camera(tmp_path):
    fakes.write_video(tmp_path / "throw.avi", codec="MJPG")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(CameraError, match="sends a file, not live video"):
            open_source(f"http://127.0.0.1:{server.server_port}/throw.avi")
        server.shutdown()
