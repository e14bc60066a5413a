"""Keeps the Pi within reach: on a network that it knows, or else as a hotspot of its own."""

import logging
import queue
import re
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from hardware.machine.bus import MachineError
from hardware.machine.radio import Login, Profile, Radio

log = logging.getLogger(__name__)

LOOK_EVERY_S = 5.0
# With no network for this long, the Pi makes its own.
SEARCH_S = 60.0
# With nobody on the hotspot for this long, it looks for a known network again.
ALONE_S = 120.0
# A guest network may let the Pi in and keep devices apart. So a new one is kept only if somebody
# opens the page there within this time.
TRIAL_S = 300.0
# The answer to a tap must get out before the Wi-Fi changes.
ANSWER_S = 1.0

UNFORESEEN = "The Pi's Wi-Fi cannot be managed at the moment: if this lasts, restart the Pi."

MOST_NAME_BYTES = 32
PASSWORD_BYTES = range(8, 64)
RAW_KEY = re.compile(r"[0-9a-fA-F]{64}")
NOT_TEXT = re.compile(r"[\x00-\x1f\ud800-\udfff]")


@dataclass(frozen=True)
class WifiState:
    network: str | None = None
    """The known network that the Pi is on."""
    on_hotspot: bool = False
    wired: bool = False
    changing: bool = False
    known: tuple[str, ...] = ()
    nearby: tuple[str, ...] = ()
    fault: str | None = None
    """Why the Wi-Fi cannot be managed at all."""
    failure: str | None = None
    """Why the last change that was asked for did not come about."""


@dataclass(frozen=True)
class _Trial:
    profile: Profile
    name: str
    came_from: Profile | None
    ends_at: float


class WifiKeeper:
    """Works on a thread of its own while it is entered. Any thread may read it and give orders.

    An order returns at once, or raises `MachineError`. `state` tells what came of it.
    """

    def __init__(self, radio: Radio, clock: Callable[[], float] = time.monotonic) -> None:
        self.state = WifiState()
        self.hotspot: Login | None = None
        self._radio, self._clock = radio, clock
        self._hotspot_profile: Profile = ""
        self._orders: queue.SimpleQueue[Callable[[], str | None]] = queue.SimpleQueue()
        self._in_use_at = clock()
        """When the Pi last had a network, or the hotspot a guest."""
        self._trial: _Trial | None = None
        self._visited = threading.Event()
        self._stopping = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._run, name="wifi", daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        """The Wi-Fi stays as it is, so that restarting Charmtray disconnects nobody."""
        self._stopping.set()

    def add(self, name: str, password: str) -> None:
        # Keyboards add a space after a word, but a name that is on the air is right as it is.
        name = name if name in self.state.nearby else name.strip()
        _check(name, password)
        self._order(partial(self._add, Login(name, password)))

    def join(self, name: str) -> None:
        self._order(partial(self._join, name))

    def forget(self, name: str) -> None:
        self._order(partial(self._forget, name))

    def start_hotspot(self) -> None:
        self._order(self._start_hotspot)

    def note_visit(self) -> None:
        """A device has reached the page."""
        self._visited.set()

    def step(self) -> None:
        """Carry out an order if there is one, and otherwise do what is due."""
        try:
            # Each time, since the profile's path changes when NetworkManager is restarted.
            self._hotspot_profile, self.hotspot = self._radio.hotspot()
            if self._trial:
                self._judge(self._trial)
            if self._orders.empty():
                self._do_what_is_due()
            else:
                self._carry_out(self._orders.get())
            self._look()
        except Exception as error:
            # Whatever it was, the thread must go on: without it the Pi may be out of reach.
            is_foreseen = isinstance(error, MachineError)
            fault = str(error) if is_foreseen else UNFORESEEN
            if self.state.fault != fault:
                log.warning("%s", fault, exc_info=not is_foreseen)
            self.state = replace(self.state, fault=fault)

    def _run(self) -> None:
        looked_at = -LOOK_EVERY_S
        while not self._stopping.is_set():
            is_due = not self._orders.empty() or self._clock() - looked_at >= LOOK_EVERY_S
            self._stopping.wait(ANSWER_S)
            if is_due:
                self.step()
                looked_at = self._clock()

    def _order(self, order: Callable[[], str | None]) -> None:
        if self.state.fault or self.state.changing:
            raise MachineError(self.state.fault or "The Pi is changing its Wi-Fi: wait a moment.")
        self.state = replace(self.state, changing=True, failure=None)
        self._orders.put(order)

    def _carry_out(self, order: Callable[[], str | None]) -> None:
        try:
            failure = order()
        except MachineError as error:
            failure = str(error)
        self.state = replace(self.state, changing=False, failure=failure)

    def _look(self) -> None:
        in_use, wired, known = self._radio.in_use(), self._radio.is_wired(), self._radio.known()
        on_hotspot = in_use == self._hotspot_profile
        if not on_hotspot:
            self._listen()
        self.state = replace(
            self.state,
            network=known.get(in_use or ""),
            on_hotspot=on_hotspot,
            wired=wired,
            changing=not self._orders.empty(),
            known=tuple(sorted(set(known.values()))),
            fault=None,
        )

    def _listen(self) -> tuple[str, ...]:
        """A hotspot hears no other network, so what was heard before it began is kept."""
        own = self.hotspot and self.hotspot.name
        nearby = tuple(name for name in self._radio.nearby() if name != own)
        self.state = replace(self.state, nearby=nearby)
        return nearby

    def _do_what_is_due(self) -> None:
        in_use, wired = self._radio.in_use(), self._radio.is_wired()
        on_hotspot = in_use == self._hotspot_profile
        if self._radio.has_guests() if on_hotspot else in_use or wired:
            self._in_use_at = self._clock()
        unused_s = self._clock() - self._in_use_at
        if not on_hotspot and unused_s >= SEARCH_S:
            self._start_hotspot()
        elif on_hotspot and unused_s >= ALONE_S and (self._radio.known() or wired):
            self._leave_hotspot(wired)

    def _leave_hotspot(self, wired: bool) -> None:
        self._radio.scan()
        nearby = self._listen()
        in_range = (profile for profile, name in self._radio.known().items() if name in nearby)
        if not any(map(self._connect, in_range)) and not wired:
            self._start_hotspot()

    def _add(self, login: Login) -> str | None:
        came_from = self._radio.in_use()
        self._radio.scan()
        is_heard = login.name in self._listen()
        profile = self._radio.add(login, hidden=not is_heard)
        if self._connect(profile):
            self._visited.clear()
            self._trial = _Trial(profile, login.name, came_from, self._clock() + TRIAL_S)
            return None
        self._radio.delete(profile)
        self._go_back(came_from)
        cure = "check its password" if is_heard else "check its name, and that it is in range"
        return f"The Pi could not join “{login.name}”: {cure}."

    def _judge(self, trial: _Trial) -> None:
        is_on_it = self._radio.in_use() == trial.profile
        if is_on_it and (self._visited.is_set() or self._radio.is_wired()):
            self._trial = None
            self._radio.save(trial.profile)
            self._forget(trial.name, but=trial.profile)
        elif not is_on_it or self._clock() >= trial.ends_at:
            self._trial = None
            self._radio.delete(trial.profile)
            self._go_back(trial.came_from)
            failure = (
                f"Nobody opened the page on “{trial.name}”, so the Pi left it. "
                "A guest network may keep devices apart: use another, or the Pi's own."
            )
            self.state = replace(self.state, failure=failure)

    def _join(self, name: str) -> str | None:
        came_from = self._radio.in_use()
        self._radio.scan()
        self._listen()
        if any(map(self._connect, self._profiles_of(name))):
            return None
        self._go_back(came_from)
        return f"The Pi could not join “{name}”: it is out of range, or has a new password."

    def _forget(self, name: str, but: Profile | None = None) -> None:
        in_use = self._radio.in_use()
        forgotten = [profile for profile in self._profiles_of(name) if profile != but]
        for profile in forgotten:
            self._radio.delete(profile)
        if in_use in forgotten:
            self._start_hotspot()

    def _profiles_of(self, name: str) -> list[Profile]:
        return [profile for profile, each in self._radio.known().items() if each == name]

    def _go_back(self, profile: Profile | None) -> None:
        """To where the players' tablets still are."""
        with suppress(MachineError):
            if profile and self._connect(profile):
                return
        self._start_hotspot()

    def _start_hotspot(self) -> str | None:
        if self._connect(self._hotspot_profile):
            return None
        log.warning("The hotspot did not start; `journalctl -u NetworkManager` says why.")
        return "The Pi's own Wi-Fi did not start: restart the Pi."

    def _connect(self, profile: Profile) -> bool:
        connected = self._radio.connect(profile)
        self._in_use_at = self._clock()
        return connected


def _check(name: str, password: str) -> None:
    if NOT_TEXT.search(name + password):
        raise MachineError("A network's name and its password are one line each: type them again.")
    if not 0 < len(name.encode()) <= MOST_NAME_BYTES:
        raise MachineError(f"A network's name has 1 to {MOST_NAME_BYTES} letters: check it.")
    if password and not (len(password.encode()) in PASSWORD_BYTES or RAW_KEY.fullmatch(password)):
        raise MachineError(
            "A Wi-Fi password has 8 to 63 characters: check it. An open network needs none."
        )
