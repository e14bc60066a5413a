"""A thread that does jobs in the order given. What only its jobs change needs no lock."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial, wraps
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from station.listeners import Survivor

Given = ParamSpec("Given")
Result = TypeVar("Result")


def _nothing() -> None:
    """A job that only takes its turn."""


class Worker:
    def __init__(self, name: str, after_each: Callable[[], object] = _nothing) -> None:
        self._after_each = after_each
        self._executor = ThreadPoolExecutor(1, name)
        self._thread = self._executor.submit(threading.current_thread).result()
        self._survivor = Survivor()

    def run(self, job: Callable[Given, Result], *args: Given.args, **named: Given.kwargs) -> Result:
        """Wait for the job and for `after_each`. Within another job, it is a plain call."""
        if threading.current_thread() is self._thread:
            return job(*args, **named)
        return self._executor.submit(self._do, partial(job, *args, **named)).result()

    def post(self, job: Callable[Given, object], *args: Given.args, **named: Given.kwargs) -> None:
        """Return at once. A failure is logged, and a job that comes after `stop` is dropped."""
        with suppress(RuntimeError):
            self._executor.submit(self._survivor.call, self._do, partial(job, *args, **named))

    def wake(self) -> None:
        """Have `after_each` run soon."""
        self.post(_nothing)

    def catch_up(self) -> None:
        """Wait for all the jobs that it already has, and for `after_each`."""
        self.run(_nothing)

    def stop(self) -> None:
        """Waits for the jobs that it already has."""
        self._executor.shutdown()

    def _do(self, job: Callable[[], Result]) -> Result:
        try:
            return job()
        finally:
            self._after_each()


class OnTray(Protocol):
    @property
    def tray(self) -> Worker: ...


Owner = TypeVar("Owner", bound=OnTray)


def on_tray(
    action: Callable[Concatenate[Owner, Given], None],
) -> Callable[Concatenate[Owner, Given], None]:
    """Makes an action safe from any thread, by running it on its first argument's `tray`."""

    @wraps(action)
    def run(owner: Owner, /, *args: Given.args, **named: Given.kwargs) -> None:
        owner.tray.run(action, owner, *args, **named)

    return run
