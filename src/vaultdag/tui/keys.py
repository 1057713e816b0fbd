"""The key queue. Keys are handled in order, so that none is lost or acts on an old screen."""

import asyncio
from collections import deque
from contextlib import suppress
from time import monotonic, sleep

from textual import events
from textual.app import App
from textual.dom import DOMNode

REVIEW_KEY = "r"

_ANSWER_SECONDS = 0.1  # Within this time a key has been drawn, and its row's detail too.
_WORK_SECONDS = 0.01  # that a background thread may go without a rest
_REST_SECONDS = 0.001
_POLL_SECONDS = 0.005  # between checks of whether the app is ready for a waiting key
_CLOSING_CHECK_SECONDS = 0.05  # between checks of whether a widget has closed without answering


class KeyQueueApp(App[None]):
    """An app that holds each key until the one before has had its effect, and it is ready."""

    def __init__(self) -> None:
        super().__init__()
        self._waiting_keys: deque[events.Key] = deque()
        self._key_task: asyncio.Task[None] | None = None
        self._last_key_time = 0.0
        self._last_rest_time = 0.0

    @property
    def is_handling_keys(self) -> bool:
        """Whether any key is waiting, or has not yet had its effect."""
        return self._key_task is not None and not self._key_task.done()

    @property
    def seconds_since_key(self) -> float:
        """The time since the last key arrived."""
        return monotonic() - self._last_key_time

    def is_ready_for(self, key: str) -> bool:
        """Return whether a key may be handled now. If not, it waits, and so do those after it."""
        raise NotImplementedError

    def sleep_while_keys_are_answered(self) -> None:
        """Block the calling thread until the last key has had time to be drawn.

        Only a background thread may call this. If no key came lately, it takes a millisecond's
        rest at most.
        """
        # A thread that reads many small files drops and retakes Python's lock so fast that other
        # threads get no turn. Without these rests, a key would not even be noticed.
        if monotonic() - self._last_rest_time > _WORK_SECONDS:
            sleep(_REST_SECONDS)
            self._last_rest_time = monotonic()
        while True:
            remaining = _ANSWER_SECONDS - self.seconds_since_key
            if remaining <= 0:
                return
            sleep(remaining)

    def drop_waiting_reviews(self) -> None:
        """Drop the presses of the review key that are at the front of the queue."""
        while self._waiting_keys and self._waiting_keys[0].key == REVIEW_KEY:
            self._waiting_keys.popleft()

    async def on_event(self, event: events.Event) -> None:
        """Put a new key in the queue. Ctrl-C, and every other event, is handled at once."""
        if not isinstance(event, events.Key) or event.is_forwarded or event.key == "ctrl+c":
            await super().on_event(event)
            return
        if event.key == "escape" and all(key.key == REVIEW_KEY for key in self._waiting_keys):
            self.drop_waiting_reviews()  # The key was held down for too long.
        self._waiting_keys.append(event)
        self._last_key_time = monotonic()
        if not self.is_handling_keys:
            self._key_task = asyncio.create_task(self._handle_waiting_keys())

    async def _handle_waiting_keys(self) -> None:
        """Handle the keys one by one, until none is left."""
        while self._waiting_keys and self.is_running:
            if not self.is_ready_for(self._waiting_keys[0].key):
                await asyncio.sleep(_POLL_SECONDS)
                continue
            receiver = self.focused or self.screen
            route = receiver.ancestors_with_self
            await super().on_event(self._waiting_keys.popleft())
            await self._wait_for_messages(route)  # for the key to bubble up
            await self._wait_for_messages(route)  # for the messages that it set off

    async def _wait_for_messages(self, nodes: list[DOMNode]) -> None:
        """Wait until each node in turn has handled the messages that it has now, or has closed."""
        for node in nodes:
            reached = asyncio.Event()
            is_open = node.call_later(reached.set)
            while is_open and not reached.is_set():
                with suppress(TimeoutError):
                    await asyncio.wait_for(reached.wait(), _CLOSING_CHECK_SECONDS)
                is_open = node.is_running
