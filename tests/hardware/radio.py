"""A stand-in for NetworkManager, behind `Radio`. scripts/try-installer tries the real one."""

from hardware.machine.bus import MachineError
from hardware.machine.radio import Login

HOTSPOT = Login("Charmtray-K7QM", "3xpd-w9ha-c2fn")


class FakeRadio:
    def __init__(self, air=None, **saved):
        self.air = air or {}
        """The password of each network that is in range."""
        self.profiles = {name: Login(name, password) for name, password in saved.items()}
        self.saved = set(self.profiles)
        self.active = None
        self.guests = self.wired = False
        self.fault = None
        self.scans = 0

    def in_use(self):
        if self.fault:
            raise MachineError(self.fault)
        if self.active != "hotspot" and not self._lets_in(self.active):
            self.active = None
        return self.active

    def is_wired(self):
        return self.wired

    def known(self):
        return {profile: login.name for profile, login in self.profiles.items()}

    def nearby(self):
        return [] if self.active == "hotspot" else list(self.air)

    def hotspot(self):
        return "hotspot", HOTSPOT

    def add(self, login, *, hidden):
        profile = f"added {self.scans}"
        self.profiles[profile] = login
        return profile

    def save(self, profile):
        self.saved.add(profile)

    def delete(self, profile):
        del self.profiles[profile]
        self.saved.discard(profile)

    def connect(self, profile):
        self.active = profile if profile == "hotspot" or self._lets_in(profile) else None
        return self.active is not None

    def scan(self):
        self.active = None
        self.scans += 1

    def has_guests(self):
        return self.guests

    def _lets_in(self, profile):
        login = self.profiles.get(profile)
        return login is not None and self.air.get(login.name) == login.password
