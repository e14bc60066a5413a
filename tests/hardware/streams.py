"""Network cameras on loopback, which by default show a red die."""

import base64
import contextlib
import socketserver
import struct
import threading
import time

from tests.hardware import fakes

WIDTH, HEIGHT = 160, 120


def endless(next_jpeg):
    while True:
        time.sleep(0.004)
        yield next_jpeg()


def red_dice():
    return endless(lambda: fakes.jpeg(fakes.red_die(WIDTH, HEIGHT)))


class StreamServer(socketserver.ThreadingTCPServer):
    """Sends each client `jpegs()`. With a `login`, as "user:password", it asks for that."""

    daemon_threads = True
    scheme = ""

    def __init__(self, jpegs=red_dice, login=None):
        super().__init__(("127.0.0.1", 0), Connection)
        self.jpegs, self.login = jpegs, login
        self.port = self.server_address[1]
        self.url = f"{self.scheme}://127.0.0.1:{self.port}/video"
        self.stopped = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopped.set()
        self.shutdown()
        self.server_close()

    def frames(self):
        for jpeg in self.jpegs():
            if self.stopped.is_set():
                return
            yield jpeg

    def admits(self, headers):
        given = base64.b64decode(headers.get("authorization", "").removeprefix("Basic "))
        return self.login is None or given.decode() == self.login


class Connection(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):
            while request := self.rfile.readline().decode().split():
                headers = {}
                while line := self.rfile.readline().decode().strip():
                    name, _, value = line.partition(": ")
                    headers[name.lower()] = value
                if not self.server.answer(request[0], headers, self.wfile.write):
                    return


class MjpegServer(StreamServer):
    scheme = "http"

    def answer(self, method, headers, send):
        if not self.admits(headers):
            send(b'HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm="camera"\r\n\r\n')
            return
        send(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n")
        for jpeg in self.frames():
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            send(head.encode() + jpeg + b"\r\n")


class RtspServer(StreamServer):
    """JPEG over RTP (RFC 2435), inside the RTSP connection. Each frame must fit one packet."""

    scheme = "rtsp"
    DESCRIPTION = "v=0\r\ns=tray\r\nt=0 0\r\nm=video 0 RTP/AVP 26\r\na=control:track\r\n"

    def answer(self, method, headers, send):
        status, lines, body = "200 OK", [f"CSeq: {headers['cseq']}", "Session: 1"], ""
        if not self.admits(headers):
            status = "401 Unauthorized"
            lines.append('WWW-Authenticate: Basic realm="camera"')
        elif method == "DESCRIBE":
            body = self.DESCRIPTION
        elif method == "SETUP" and "TCP" not in headers["transport"]:
            status = "461 Unsupported Transport"
        elif method == "SETUP":
            lines.append("Transport: RTP/AVP/TCP;unicast;interleaved=0-1")
        lines = [f"RTSP/1.0 {status}", *lines, f"Content-Length: {len(body)}", "", body]
        send("\r\n".join(lines).encode())
        if method != "PLAY":
            return True
        for number, jpeg in enumerate(self.frames()):
            packet = struct.pack("!BBHII", 0x80, 0x80 | 26, number % 65536, number * 3000, 1)
            packet += _rtp_payload(jpeg)
            send(b"$\0" + struct.pack("!H", len(packet)) + packet)
        return False


def _rtp_payload(jpeg):
    """The size, the two quantization tables, and the scan."""
    head, _, scan = jpeg.partition(b"\xff\xda")
    tables = b"".join(segment[3:67] for segment in head.split(b"\xff\xdb")[1:])
    sizes = struct.pack("!IBBBBHH", 0, 1, 255, WIDTH // 8, HEIGHT // 8, 0, len(tables))
    return sizes + tables + scan[int.from_bytes(scan[:2]) :]


SERVERS = {"mjpeg": MjpegServer, "rtsp": RtspServer}
