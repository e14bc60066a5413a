import functools
import http.server
import itertools
import ssl
import subprocess
import sys
import threading
from datetime import UTC, datetime

import pytest

from hardware import mjpeg
from hardware.selection import find_device
from hardware.source import CameraError
from server.certificate import key_and_certificate
from tests.hardware import fakes, streams
from tests.hardware.fakes import open_source

SECRET = "hunter2"
SMALL = fakes.jpeg(fakes.red_die(160, 120))
# Far less room than one picture of 16,000 x 16,000 takes.
READ_UNDER_A_CAP = """
import resource, sys
from hardware.selection import find_device
from hardware.source import CameraError
in_use = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (in_use + 200_000_000,) * 2)
for address in sys.argv[1:]:
    try:
        with find_device(address).open() as camera:
            while camera.read():
                pass
    except CameraError as error:
        print(error)
"""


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
    with pytest.raises(CameraError, match=r"check .* password") as failure:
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


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the cap is Linux's")
def test_a_picture_past_the_limit_is_refused_under_a_cap_on_memory():
    size = SMALL.index(b"\xff\xc0") + 5
    huge, largest = (
        SMALL[:size] + 2 * side.to_bytes(2) + SMALL[size + 4 :] for side in (16_000, 65_500)
    )
    with (
        showing(lambda: huge) as at_once,
        showing(lambda: largest) as beyond_reason,
        showing(itertools.chain([SMALL] * 50, itertools.repeat(huge)).__next__) as later,
        showing(lambda: bytes(1_000_000)) as endless,
    ):
        addresses = [each.url for each in (at_once, beyond_reason, later, endless)]
        told = subprocess.check_output(
            [sys.executable, "-c", READ_UNDER_A_CAP, *addresses], text=True
        )
    assert told.count("over the limit of 13 megapixels") == 3 and "over 20 MB" in told


@pytest.mark.parametrize("chunk", [1, 2, 3, 7, 1000, 100_000])
def test_pictures_are_found_however_they_are_cut_up(chunk):
    thumbnail = b"\xff\xe1" + (len(SMALL) + 2).to_bytes(2) + SMALL
    with_thumbnail = SMALL[:2] + thumbnail + SMALL[2:]
    sent = b"\r\n--x\r\n\r\n".join([b"", SMALL, SMALL[:-300], with_thumbnail, SMALL + SMALL])
    chunks = (sent[at : at + chunk] for at in range(0, len(sent), chunk))
    assert list(mjpeg.jpegs_in(chunks)) == [SMALL, with_thumbnail, SMALL, SMALL]


def answering(head, body=b""):
    server = streams.MjpegServer()
    server.answer = lambda method, headers, send: (
        send(f"HTTP/1.0 {head}\r\n\r\n".encode() + body) and 0
    )
    return server


@pytest.mark.parametrize(
    ("head", "body", "cause"),
    [
        ("200 OK\r\nContent-Type: image/jpeg", SMALL, "a single snapshot, not live video"),
        ("200 OK\r\nContent-Type: image/png", b"PNG", "a single snapshot"),
        (f"200 OK\r\nContent-Length: {2 * len(SMALL)}", 2 * SMALL, "a file, not live video"),
        ("200 OK\r\nContent-Type: text/html", b"<form>", "a web page, not live video"),
        ("401 No\r\nWWW-Authenticate: NTLM", b"", "login that is not supported"),
        (
            '401 No\r\nWWW-Authenticate: Digest realm="a", nonce="b", algorithm=X',
            b"",
            "not supported",
        ),
        ("404 No", b"", "status 404; check the address's path"),
    ],
    ids=range(7),
)
def test_an_address_that_is_no_stream_is_told_apart(head, body, cause):
    with answering(head, body) as server, pytest.raises(CameraError, match=cause):
        open_source(logged_in(server))


def test_a_digest_login_never_sends_the_password_itself():
    class Digest(streams.MjpegServer):
        def answer(self, method, headers, send):
            logins.append(headers.get("authorization", ""))
            if not logins[-1]:
                send(b'HTTP/1.0 401 No\r\nWWW-Authenticate: Digest realm="a", nonce="b"\r\n\r\n')
                return
            super().answer(method, {}, send)

    logins = []
    with Digest() as server:
        with pytest.raises(CameraError, match="wants a login; give it as"):
            open_source(server.url)
        open_source(logged_in(server)).close()
    assert [login.split()[0] for login in logins if login] == ["Digest"]


def test_https_may_be_self_signed_only_within_the_house(tmp_path, monkeypatch):
    certificate = tmp_path / "camera.pem"
    certificate.write_bytes(key_and_certificate(["127.0.0.1"], datetime.now(UTC)))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    server = streams.MjpegServer()
    server.socket = context.wrap_socket(server.socket, server_side=True)
    with server:
        address = server.url.replace("http", "https")
        open_source(address).close()
        monkeypatch.setattr(mjpeg, "_is_local", lambda host: False)
        with pytest.raises(CameraError, match=r"certificate .* is not trusted"):
            open_source(address)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        open_source(address).close()


@pytest.mark.skipif(sys.platform == "win32", reason="a listening socket cannot be shut down there")
@pytest.mark.parametrize("kind", streams.SERVERS.values())
def test_a_camera_that_is_off_cannot_be_reached(kind):
    with kind() as server:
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
