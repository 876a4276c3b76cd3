"""The state that pages show, as the newest value of each topic."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from amble.studio.messages import pack


class Topics:
    """Keeps one packet a topic, so a slow page skips values, and a page that connects gets the present state."""

    def __init__(self) -> None:
        self._newest: dict[str, tuple[int, bytes]] = {}
        self._count = 0
        self._listeners: list[Callable[[], None]] = []
        self._lock = threading.Lock()

    def publish(self, topic: str, value: Any) -> None:
        """Any thread may call this."""
        packet = pack({"topic": topic, "value": value})
        with self._lock:
            self._count += 1
            # Put last, so that pages get topics in the order of their latest change.
            self._newest.pop(topic, None)
            self._newest[topic] = (self._count, packet)
            for listener in self._listeners:
                listener()

    def since(self, seen: int) -> tuple[list[bytes], int]:
        """The packets of the topics that changed after the count `seen`, and the count now."""
        with self._lock:
            return [packet for count, packet in self._newest.values() if count > seen], self._count

    @contextmanager
    def listening(self, listener: Callable[[], None]) -> Iterator[None]:
        with self._lock:
            self._listeners.append(listener)
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)
