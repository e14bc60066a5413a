"""A campaign as one file: a ZIP of the table's own export and the pictures of its rolls.

The version in the table's export stands for the whole file.
"""

import lzma
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from station.archive import Member, zipped
from station.pictures import CAP_BYTES, Picture
from station.station import Station
from table.errors import RefusedError
from table.grammar import counted
from table.journal.transfer import CURE, check_version
from table.limits import MAX_CAMPAIGN_FILE_BYTES, MAX_ID_LENGTH

SUFFIX = ".charmtray"
RECORDS_NAME = "campaign.jsonl.gz"
# The number keeps the pictures in order of age, however the file is packed again.
PICTURE_NAME = re.compile(rf"(\d+-\w{{1,{MAX_ID_LENGTH}}})\.(jpg|json)", re.ASCII)
JPEG_MAGIC = b"\xff\xd8"
ZIP_MAGIC = b"PK"

MAX_PICTURE_BYTES = 4 * 2**20
# The last term is for the archive's own headers.
MAX_FILE_BYTES = MAX_CAMPAIGN_FILE_BYTES + CAP_BYTES + 64 * 2**20

# All that `zipfile` raises over spoilt bytes, and what a spoilt description raises.
DAMAGE = (
    BadZipFile,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
    OverflowError,
    lzma.LZMAError,
    zlib.error,
)


@dataclass(frozen=True)
class _Packed:
    roll: str
    jpeg: ZipInfo
    description: ZipInfo

    @property
    def size(self) -> int:
        return self.jpeg.file_size + self.description.file_size


def export_campaign(station: Station, campaign: int) -> Iterator[bytes]:
    """Raises `TableError` at once, and not while the file is being sent."""
    records = station.table.export_campaign(campaign)
    pictured = station.table.history.picture_ids(campaign)

    def members() -> Iterator[Member]:
        kept = station.pictures.each(filter(pictured.__contains__, station.pictures.rolls()))
        for number, (picture, jpeg) in enumerate(kept):
            yield f"pictures/{number:06}-{picture.roll}.jpg", jpeg
            yield f"pictures/{number:06}-{picture.roll}.json", picture.model_dump_json()
        # Last, since damage to the archive's directory can hide all that follows it.
        yield RECORDS_NAME, records

    return zipped(members())


def import_campaign(station: Station, file: IO[bytes], request_id: str | None = None) -> None:
    """Adds the campaign and opens it. Raises `TableError`, having changed nothing."""
    is_archive = file.read(len(ZIP_MAGIC)) == ZIP_MAGIC
    file.seek(0)
    if not is_archive:
        # The records alone, taken out of the archive. The table names the fault of anything else.
        station.table.import_campaign(file.read(MAX_CAMPAIGN_FILE_BYTES + 1), request_id)
        station.catch_up()
        return
    with _refusing("is cut short or damaged"):
        archive = ZipFile(file)
    with _refusing("is damaged"):
        members = _members_by_name(archive)
        records = _read(archive, _records_among(members), MAX_CAMPAIGN_FILE_BYTES)
        check_version(records)
        stems = {named[1] for named in map(PICTURE_NAME.fullmatch, members) if named}
        packed = [
            _Packed(stem.partition("-")[2], members[f"{stem}.jpg"], members[f"{stem}.json"])
            for stem in sorted(stems)
        ]
        for each in packed:
            _unpack(archive, each)
    station.table.import_campaign(records, request_id)
    _keep_pictures(station, archive, packed)


@contextmanager
def _refusing(fault: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise RefusedError(f"That campaign file {fault}: {CURE}.") from error


def _members_by_name(archive: ZipFile) -> dict[str, ZipInfo]:
    """Without their folders, which change when someone unpacks the file and packs it again."""
    for member in archive.infolist():
        # Opening compares its two copies of the name, so a spoilt one is not just passed over.
        archive.open(member).close()
    return {PureWindowsPath(member.filename).name: member for member in archive.infolist()}


def _records_among(members: dict[str, ZipInfo]) -> ZipInfo:
    for name in (RECORDS_NAME, RECORDS_NAME.removesuffix(".gz")):
        if name in members:
            return members[name]
    if any(name.endswith(SUFFIX) for name in members):
        raise RefusedError(f"That is a ZIP file with a campaign in it: unzip the {SUFFIX} file.")
    raise RefusedError("That file is not a Charmtray campaign: choose one that Charmtray exported.")


def _read(archive: ZipFile, member: ZipInfo, most_bytes: int) -> bytes:
    if member.file_size > most_bytes:
        raise RefusedError("That file holds too much to be a campaign: choose an exported one.")
    with archive.open(member) as content:
        return content.read(most_bytes + 1)


def _unpack(archive: ZipFile, packed: _Packed) -> tuple[Picture, bytes]:
    picture = Picture.model_validate_json(_read(archive, packed.description, MAX_PICTURE_BYTES))
    jpeg = _read(archive, packed.jpeg, MAX_PICTURE_BYTES)
    if picture.roll != packed.roll or not jpeg.startswith(JPEG_MAGIC):
        raise ValueError("that is not the roll's picture")
    return picture, jpeg


def _keep_pictures(station: Station, archive: ZipFile, packed: list[_Packed]) -> None:
    """The newest that fit. The rest are still in the file, as the tray's own would not be."""
    here, room = set(station.pictures.rolls()), station.pictures.room_bytes()
    new = [each for each in packed if each.roll not in here]
    fitting = [each for each in reversed(new) if (room := room - each.size) >= 0]
    unpacked = (_unpack(archive, each) for each in reversed(fitting))
    kept = sum(station.run(station.pictures.keep, *each) for each in unpacked)
    left = counted(len(new) - kept, "picture")
    notice = f"The campaign was imported, but there was no room for {left} of its rolls."
    station.notify("pictures-left-out", notice if kept < len(new) else None, passing=True)
