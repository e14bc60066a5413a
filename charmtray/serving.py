"""Constructs the running tray and its server, and says where to find them."""

import atexit
import gc
import logging
import os
import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import cv2

from charmtray.output import InputError, print_error, qr_code
from hardware.machine.wifi import WifiKeeper
from hardware.selection import PHONE, Device
from hardware.source import CameraError
from server import (
    activities,
    api,
    calibration,
    camera,
    demo,
    foundry,
    history,
    lesson,
    machine,
    my_dice,
    overlay,
    pairing,
    recovery,
    remote,
    roll_rules,
    trial,
    ui,
)
from server.access import Access, plain
from server.addresses import as_https, is_loopback, page_addresses, pairing_link, phone_link
from server.ports import ListenError, Ports
from server.run import Server
from server.running import announce
from server.site import BaseSite, Site
from station import memory
from station.camera import Camera, CameraStatus
from station.camera_controls import CameraControls
from station.choice import CameraChoice
from station.corrections import teach_corrections
from station.deletion import delete_pictures_with_campaigns
from station.lesson_file import keep_lesson
from station.recordings import record_throws
from station.rule_files import RuleFiles
from station.rule_keeper import RuleKeeper
from station.station import Station
from station.webhook.discord import Discord
from station.webhook.sender import Webhook
from station.webhook.target import Target
from table.errors import JournalInUseError, StorageError
from table.table import Table
from vision.reader import Reader

# A camera that is slower than this is reported when it has started, after the address.
CAMERA_WAIT_S = 3.0
# From the signal. Only a hung driver or a huge photo gets this far, and the journal is safe.
FORCED_EXIT_S = 1.5
# With fewer letters and digits, a patient guesser gets in within weeks.
SOUND_CODE_CHARACTERS = 6


@dataclass(frozen=True)
class Options:
    camera: str | Device
    host: str
    port: int
    data: Path
    code: str | None
    host_names: Sequence[str]
    webhook: Target | None
    origins: Sequence[str] = ()
    mirror: bool = False
    https_port: int | None = None
    wifi: WifiKeeper | None = None


def serve(options: Options) -> None:
    logging.basicConfig(format="%(message)s")
    memory.share_one_heap()
    with ExitStack() as stack:
        if options.wifi:
            # First, since the recovery page must be within reach too.
            stack.enter_context(options.wifi)
        while True:
            try:
                site = assemble(options, stack)
                break
            except StorageError as fault:
                options = _serve_recovery(options, fault)
        station, ports, choice = site.station, site.ports, site.station.camera.choice
        stack.enter_context(station.running())
        stack.enter_context(announce(options.data, options.host, site.port))
        _print_camera(station.camera.first_status(CAMERA_WAIT_S), choice.standing_in)
        station.camera.changed.add(_print_camera)
        _print_invitation(site, options.data)
        if choice.id == PHONE and ports.https:
            _print_phone_invitation(site)
        # All that exists by now stays. Searching it for garbage only delays rolls and exit.
        gc.freeze()
        Server(site, on_exit=_wind_down).run([ports.http])


def _serve_recovery(options: Options, fault: StorageError) -> Options:
    """A tray with no screen must not just look offline. Gives the options to try again with."""

    def restart() -> None:
        server.should_exit = True

    with ExitStack() as stack:
        try:
            access, ports = Access(options.data, options.code), _open_ports(options, stack)
        except (OSError, ListenError):
            raise InputError(str(fault)) from fault
        site = BaseSite(ports, access, options.host_names, options.origins)
        pairing.attach(site)
        recovery.attach(site, options.data, fault, restart)
        server = Server(site)
        print_error(str(fault))
        _print_invitation(site, options.data)
        server.run([ports.http])
    # Devices go on with the ports that they have, whichever those are.
    return replace(options, port=ports.port, https_port=ports.https_port)


def assemble(options: Options, stack: ExitStack, reader: Reader | None = None) -> Site:
    """Construct all the parts, and start neither the camera nor the server.

    Raises `StorageError` for a journal that cannot be opened.
    """
    try:
        choice = CameraChoice(options.camera, options.data, mirror=options.mirror)
        # The table locks the data folder, so it comes before all else that is kept there.
        table = stack.enter_context(Table(options.data))
        ports = _open_ports(options, stack, for_phone=choice.id == PHONE)
    except (CameraError, JournalInUseError, ListenError) as error:
        raise InputError(str(error)) from error
    _delete_drafts(options.data)
    # Its pictures are small, and on a busy machine OpenCV's threads only wait for one another.
    cv2.setNumThreads(1)
    station = Station(table, Camera(choice), reader or Reader(), options.data)
    stack.enter_context(station)
    access = Access(options.data, options.code)
    site = Site(station, ports, access, options.host_names, options.origins)
    record_throws(station)
    teach_corrections(station)
    keep_lesson(station, options.data)
    delete_pictures_with_campaigns(station)
    if options.webhook:
        stack.callback(Webhook(station, options.data, "webhook", options.webhook).close)
    pairing.attach(site)
    api.attach(site)
    demo.attach(site)
    roll_rules.attach(RuleKeeper(station, RuleFiles(options.data / "rules")), site)
    history.attach(site)
    overlay.attach(site)
    foundry.attach(site)
    remote.attach(options.data, stack.enter_context(closing(Discord(station, options.data))), site)
    activities.attach(site)
    calibration.attach(site)
    lesson.attach(site)
    trial.attach(site)
    my_dice.attach(site)
    machine.attach(options.wifi, site)
    camera.attach(CameraControls(station), site)
    ui.attach_pictures(site)
    ui.attach_campaigns(site)
    ui.attach_table(site)
    return site


def _delete_drafts(data: Path) -> None:
    """Each is a write that a kill or a power cut ended, and none is ever finished."""
    for draft in chain(*(data.glob(f"{folder}/*.draft") for folder in (".", "pictures", "rules"))):
        with suppress(OSError):
            draft.unlink()


def _open_ports(options: Options, stack: ExitStack, *, for_phone: bool = False) -> Ports:
    ports = Ports(options.data, options.host, options.port, options.https_port)
    stack.callback(ports.close)
    if options.https_port is not None:
        ports.open_https()
    elif for_phone or ports.https_was_used:
        try:
            ports.open_https()
        except ListenError as error:
            print_error(str(error))
    return ports


def _wind_down() -> None:
    deadline = threading.Timer(FORCED_EXIT_S, os._exit, [0])
    deadline.daemon = True
    deadline.start()
    atexit.register(_abandon_if_reading)


def _abandon_if_reading() -> None:
    """All is saved by now, and Python aborts if it ends while a thread is inside OpenCV."""
    if any(thread.name in ("frames", "reads") for thread in threading.enumerate()):
        os._exit(0)


def _print_camera(status: CameraStatus, standing_in: bool = False) -> None:
    if status.state == "failed":
        print_error(f"{status.message}")
    remarks = {
        "starting": " (starting)",
        "failed": " (not working; it is tried again, and dice can be typed in meanwhile)",
        "ended": " (ended)",
        "none": " (dice are typed in or photographed)",
        "ok": " (simulated, since no camera was found)" if standing_in else "",
    }
    print(f"Camera: {status.name}{remarks[status.state]}", flush=True)


def _print_invitation(site: BaseSite, data: Path) -> None:
    code = site.access.code
    best, *others = page_addresses(site.ports.host, site.port)
    link = pairing_link(best, code)
    if site.access.refused_code:
        print_error(
            "The code that --code gives has been revoked, so it is not used: "
            "pair with the code below, or give --code a new one."
        )
    if len(plain(code)) < SOUND_CODE_CHARACTERS:
        print_error(f"This table code is easy to guess: give it {SOUND_CODE_CHARACTERS} letters.")
    device = "this machine" if is_loopback(site.ports.host) else "a tablet on the same network"
    lines = [f"Data: {data}", qr_code(link), f"Scan this, or open on {device}:", f"  {link}"]
    lines += [f"  or {address}" for address in others]
    print(*lines, f"Table code: {code}", sep="\n", flush=True)


def _print_phone_invitation(site: Site) -> None:
    address = as_https(page_addresses(site.ports.host, site.port)[0], site.ports.open_https())
    link = phone_link(address, site.access.code)
    lines = [
        qr_code(link),
        "Scan this with the Camera app of the phone that is to be the camera, or open:",
        f"  {link}",
        "The browser warns, because Charmtray made its own certificate. To go on,",
        "  in Chrome, tap Advanced, then Proceed;",
        "  in Safari, tap Show Details, then visit this website.",
    ]
    print("", *lines, sep="\n", flush=True)
