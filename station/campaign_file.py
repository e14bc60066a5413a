"""A campaign as one file: a ZIP of the table's own export and the pictures of its rolls.

The version in the table's export stands for the whole file.
"""

import io
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from station.archive import Member, zipped
from station.picture_notes import MAX_NOTE_BYTES, Picture, parse_note
from station.pictures import CAP_BYTES, PAGE, is_page_sized
from station.station import Station
from table.errors import RefusedError
from table.grammar import counted
from table.journal.transfer import CURE, TOO_MUCH, check_version
from table.limits import MAX_CAMPAIGN_FILE_BYTES, MAX_ID_LENGTH

SUFFIX = ".charmtray"
RECORDS_NAME = "campaign.jsonl.gz"
# The number keeps the pictures in order of age, however the file is packed again.
PICTURE_NAME = re.compile(rf"(\d+-\w{{1,{MAX_ID_LENGTH}}})\.(jpg|json)", re.ASCII)
ZIP_MAGIC = b"PK"

MAX_PICTURE_BYTES = 4 * 2**20
# The last term is for the archive's own headers.
MAX_FILE_BYTES = MAX_CAMPAIGN_FILE_BYTES + CAP_BYTES[PAGE] + 64 * 2**20
# An archive's list of its files: that of some 25,000 pictures.
MAX_DIRECTORY_BYTES = 4 * 2**20

# All that `zipfile` raises over spoilt bytes, and what a spoilt description raises.
DAMAGE = (
    BadZipFile,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    ValueError,
    OverflowError,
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


class _ShortReads:
    """`zipfile` reads an archive's whole list of files in one go, and makes an object of each."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        if size > MAX_DIRECTORY_BYTES:
            raise RefusedError(TOO_MUCH)
        return self._file.read(size)


def export_campaign(station: Station, campaign: int) -> Iterator[bytes]:
    """Raises `TableError` at once, and not while the file is being sent."""
    records = station.table.export_campaign(campaign)
    pictured = station.table.history.roll_ids(campaign)

    def members() -> Iterator[Member]:
        kept = station.pictures.each(filter(pictured.__contains__, station.pictures.rolls()))
        for number, (picture, jpeg) in enumerate(kept):
            stem = f"pictures/{number:06}-{picture.roll}"
            yield f"{stem}.jpg", jpeg
            yield f"{stem}.json", picture.model_dump_json(exclude={"campaign"})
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
        archive = ZipFile(_ShortReads(file))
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
    view = station.table.import_campaign(records, request_id)
    _keep_pictures(station, archive, packed, view.campaign.id)


@contextmanager
def _refusing(fault: str) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise RefusedError(f"That campaign file {fault}: {CURE}.") from error


def _members_by_name(archive: ZipFile) -> dict[str, ZipInfo]:
    """Without their folders, which change when someone unpacks the file and packs it again."""
    if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
        raise RefusedError(TOO_MUCH)
    for member in archive.infolist():
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            # The other methods are unpacked whole, whatever size they claim.
            raise RefusedError(f"That campaign file is packed in an unusual way: {CURE}.")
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
        raise RefusedError(TOO_MUCH)
    with archive.open(member) as packed, io.BytesIO() as content:
        shutil.copyfileobj(packed, content)
        return content.getvalue()


def _unpack(archive: ZipFile, packed: _Packed) -> tuple[Picture, bytes]:
    picture = parse_note(_read(archive, packed.description, MAX_NOTE_BYTES), packed.roll)
    jpeg = _read(archive, packed.jpeg, MAX_PICTURE_BYTES)
    if not is_page_sized(jpeg):
        raise ValueError("that is not the roll's picture")
    return picture, jpeg


def _keep_pictures(
    station: Station, archive: ZipFile, packed: list[_Packed], campaign: int
) -> None:
    """The newest that fit. The rest are still in the file, as the tray's own would not be."""
    here, room = set(station.pictures.rolls()), station.pictures.room_bytes()
    new = [each for each in packed if each.roll not in here]
    fitting = [each for each in reversed(new) if (room := room - each.size) >= 0]
    kept = 0
    for each in reversed(fitting):
        picture, jpeg = _unpack(archive, each)
        kept += station.pictures.keep(picture.model_copy(update={"campaign": campaign}), jpeg)
    left = counted(len(new) - kept, "picture")
    notice = f"The campaign was imported, but there was no room for {left} of its rolls."
    station.notify("pictures-left-out", notice if kept < len(new) else None, passing=True)
