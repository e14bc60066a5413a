"""How the station tells parts that it knows nothing about."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

log = logging.getLogger(__name__)

News = TypeVar("News")


class Survivor:
    """Logs only the first of a run of failures: at thirty frames a second, the log would fill."""

    def __init__(self) -> None:
        self._failing = False

    def call(self, work: Callable[..., object], *arguments: object) -> bool:
        """False if it failed."""
        try:
            work(*arguments)
        except Exception:
            if not self._failing:
                log.exception("%r failed; play goes on without it.", work)
            self._failing = True
        else:
            self._failing = False
        return not self._failing


class Listeners(Generic[News]):
    """Called in order on the teller's thread, so each must be quick. One that fails stops none."""

    def __init__(self) -> None:
        self._listeners: tuple[tuple[Callable[[News], object], Survivor], ...] = ()

    def add(self, listener: Callable[[News], object]) -> None:
        self._listeners += ((listener, Survivor()),)

    def remove(self, listener: Callable[[News], object]) -> None:
        self._listeners = tuple(each for each in self._listeners if each[0] != listener)

    def tell(self, news: News) -> None:
        for listener, survivor in self._listeners:
            survivor.call(listener, news)
