"""Keys are taken one at a time and in order, so that none is lost and none acts on what it has not seen."""

import asyncio
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic, sleep

from textual import events
from textual.app import App

from vaultdag.garbage_collector import collect_if_due

_TICK_SECONDS = 0.005
_REST_SECONDS = 3
_ANSWER_SECONDS = 0.1  # within which a key has been drawn, and its detail too


class OrderlyApp(App[None]):
    def __init__(self) -> None:
        super().__init__()
        self._held_keys: deque[events.Key] = deque()
        self._taker: asyncio.Task[None] | None = None
        self._last_key = 0.0  # when it came

    def on_mount(self) -> None:
        self.set_interval(_REST_SECONDS, self._tidy)

    def _tidy(self) -> None:
        collect_if_due(is_at_rest=monotonic() - self._last_key > _REST_SECONDS)

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """Another thread stands still while a key is answered. Sharing the interpreter would treble that."""

        def wait(*_: object) -> None:
            if (left := self._last_key + _ANSWER_SECONDS - monotonic()) > 0:
                sleep(left)

        earlier = sys.gettrace()
        sys.settrace(wait)  # which Python calls as each function begins
        try:
            yield
        finally:
            sys.settrace(earlier)

    def is_ready_for(self, key: str) -> bool:
        raise NotImplementedError

    @property
    def is_taking_keys(self) -> bool:
        return self._taker is not None and not self._taker.done()

    def drop_held(self, key: str) -> None:
        while self._held_keys and self._held_keys[0].key == key:
            self._held_keys.popleft()

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key) or event.is_forwarded or event.key == "ctrl+c":
            return await super().on_event(event)
        if event.key == "escape" and all(held.key == "r" for held in self._held_keys):
            self.drop_held("r")  # it was held down for too long
        self._held_keys.append(event)
        self._last_key = monotonic()
        if not self.is_taking_keys:
            self._taker = asyncio.create_task(self._take_keys())
        return None

    async def _take_keys(self) -> None:
        while self._held_keys and self.is_running:
            if self.is_ready_for(self._held_keys[0].key):
                path = (self.focused or self.screen).ancestors_with_self
                await super().on_event(self._held_keys.popleft())
                for node in (
                    *path,
                    *path,
                ):  # once for the key to bubble up, and once for what it set off
                    with suppress(TimeoutError):  # the node may be closing
                        if node.call_later((done := asyncio.Event()).set):
                            await asyncio.wait_for(done.wait(), None if node is self else 0.2)
            else:
                await asyncio.sleep(_TICK_SECONDS)
