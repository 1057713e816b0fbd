"""JSON-RPC over a pair of streams. A protocol library would take longer to import than a vault to read."""

import json
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any

Json = dict[str, Any]
Task = Callable[[], object]

_LONGEST_MESSAGE = 256 * 1024 * 1024
_EXIT: Json = {"method": "exit"}


class Code:
    PARSE_ERROR, INVALID_REQUEST, UNKNOWN_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
    INTERNAL_ERROR, NOT_INITIALIZED, CANCELLED, FAILED = -32603, -32002, -32800, -32803


class ProtocolError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


Incoming = Json | Task | ProtocolError


class Connection:
    """Messages, and tasks from other threads, are taken in order on one thread."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._inbox: SimpleQueue[Incoming] = SimpleQueue()
        self._waiting: deque[Incoming] = deque()
        self._reader: Thread | None = None
        self._ids = count(1)

    def read_ahead(self) -> None:
        """Until this there is no second thread, so that the first vault can be parsed by forked workers."""
        if self._reader is None:
            self._reader = Thread(target=self._read_all, daemon=True)
            self._reader.start()

    def post(self, task: Task) -> None:
        self._inbox.put(task)

    def take(self, timeout: float | None) -> Incoming | None:
        """None if nothing comes in time."""
        if self._reader is None:
            return self._read()
        with suppress(Empty):
            return self._waiting.popleft() if self._waiting else self._inbox.get(timeout=timeout)
        return None

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting) or not self._inbox.empty()

    def is_cancelled(self, request: object) -> bool:
        while not self._inbox.empty():
            self._waiting.append(self._inbox.get())
        cancels = (
            m for m in self._waiting if isinstance(m, dict) and m.get("method") == "$/cancelRequest"
        )
        return any(message.get("params") == {"id": request} for message in cancels)

    def notify(self, method: str, params: object) -> None:
        self.send({"method": method, "params": params})

    def ask(self, method: str) -> None:
        """A request whose answer does not matter."""
        self.send({"id": next(self._ids), "method": method})

    def send(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}, separators=(",", ":")).encode()
        self._outgoing.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._outgoing.flush()

    def _read_all(self) -> None:
        message: Incoming = {}
        while message is not _EXIT:
            self._inbox.put(message := self._read())

    def _read(self) -> Incoming:
        length = None
        while (line := self._incoming.readline()).strip() or (line and length is None):
            # After a body of the wrong length, the next header begins in the middle of a line.
            _, is_length, digits = line.lower().rpartition(b"content-length:")
            if is_length:
                if (
                    not digits.strip().isdigit()
                    or len(digits) > 20
                    or int(digits) > _LONGEST_MESSAGE
                ):
                    return ProtocolError(Code.PARSE_ERROR, "the Content-Length makes no sense")
                length = int(digits)
        if not line or length is None:
            return _EXIT
        try:
            message = json.loads(self._incoming.read(length))
        except (ValueError, RecursionError) as error:
            return ProtocolError(Code.PARSE_ERROR, f"the message is not JSON: {error}")
        if not isinstance(message, dict):
            return ProtocolError(Code.INVALID_REQUEST, "it is not an object")
        return message
