"""How the station tells parts that it knows nothing about."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVar

log = logging.getLogger(__name__)

News = TypeVar("News")


class Listeners(Generic[News]):
    """Called in order on the teller's thread, so each must be quick. One that fails stops none."""

    def __init__(self) -> None:
        self._listeners: tuple[Callable[[News], object], ...] = ()
        self._failed: set[int] = set()

    def add(self, listener: Callable[[News], object]) -> None:
        self._listeners += (listener,)

    def tell(self, news: News) -> None:
        for position, listener in enumerate(self._listeners):
            try:
                listener(news)
            except Exception:
                # Once for each run of failures: at thirty frames a second, the log would fill.
                if position not in self._failed:
                    log.exception("%r failed; play goes on without it.", listener)
                self._failed.add(position)
            else:
                self._failed.discard(position)
