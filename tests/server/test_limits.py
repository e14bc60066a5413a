"""Small files that would take gigabytes are refused, by a server that has little memory."""

import gzip
import io
import json
import sys
import zipfile
from pathlib import Path

import pytest

from hardware.small_file import MAX_BYTES
from table.limits import MAX_DICE
from tests.rig import rigged
from tests.serving import serving, typed
from tests.station.test_deletion import PHOTO
from tests.table.evening import rolled

SPARE_BYTES = 400 * 2**20


def empty_objects(count):
    return b"[" + b"{}," * count + b"{}]"


def archive(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method, compresslevel=1) as file:
        for name, content in members:
            file.writestr(name, content)
    return packed.getvalue()


def greedy_campaigns(records):
    header, state, tray, *_ = gzip.decompress(records).splitlines()
    step = b'{"step": {"label": "", "entries": [], "patch": [[["a"], %b]]}}' % empty_objects(40_000)
    yield header + b"\n" * 3_000_000
    yield b"\n".join([header, state, tray, b'{"entry": {"dice": %b}}' % empty_objects(2_000_000)])
    yield b"\n".join([header, state, tray, *[step] * 500])
    ours = ("campaign.jsonl.gz", records)
    note = b'{"dice": %b}' % empty_objects(1_000_000)
    yield archive([ours, ("pictures/0-a.json", note), ("pictures/0-a.jpg", PHOTO)])
    yield archive([ours, *((f"{number:0200}", b"") for number in range(20_000))], 0)
    yield archive([ours], zipfile.ZIP_BZIP2)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process")
@pytest.mark.slow
def test_uploads_and_stored_files_are_refused_within_a_cap_on_memory(tmp_path):
    resource = pytest.importorskip("resource")
    with serving(tmp_path, camera="none") as server:
        client, pid = server.client, server.process.pid
        exported = zipfile.ZipFile(io.BytesIO(client.get("/ui/campaigns/1/export").content))
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[0])
        cap = pages * resource.getpagesize() + SPARE_BYTES
        resource.prlimit(pid, resource.RLIMIT_AS, (cap, cap))
        for content in greedy_campaigns(exported.read("campaign.jsonl.gz")):
            answer = client.post("/ui/campaigns/import", content=content)
            assert answer.status_code == 422
            assert any(words in answer.json()["error"] for words in ("too much", "unusual way"))

        crowded = b'{"version": 2, "sets": %b}' % empty_objects(MAX_BYTES // 4)
        (tmp_path / "crowded").write_bytes(crowded)
        (tmp_path / "crowded").replace(server.data / "profile.json")
        client.wait_for(lambda state: "profile.json is damaged" in json.dumps(state["notices"]))
        assert client.command(typed("3")).status_code == 200


@pytest.mark.parametrize(("extra", "status"), [("4?die", 200), ("4", 422)])
def test_a_photo_holds_sixty_dice_besides_what_may_be_none(tmp_path, extra, status):
    dice = [rolled(text, box=(0, 0, 9, 9)) for text in ["3"] * MAX_DICE + [extra] * 10]
    with rigged(tmp_path, read=lambda _: dice) as rig:
        answer = rig.client.post("/api/v1/photo", content=PHOTO)
        assert answer.status_code == status
        if answer.is_error:
            assert "70 dice, and a throw has at most 60" in answer.json()["error"]
            assert (rig.client.state()["table"]["log"], rig.station.pictures.rolls()) == ([], [])
