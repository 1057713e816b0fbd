"""JSON-RPC over a pair of streams.

No protocol library is used, because importing one takes longer than reading a vault.
"""

import json
from collections import deque
from collections.abc import Callable, Mapping
from enum import IntEnum
from itertools import count
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, TypedDict, cast

_MAX_MESSAGE_BYTES = 256 * 1024 * 1024
_MAX_LENGTH_FIELD_BYTES = 20  # checked first, because `int` refuses thousands of digits

RequestId = int | str | None


class ErrorCode(IntEnum):
    """The error codes of JSON-RPC and of the Language Server Protocol."""

    PARSE_ERROR = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    INTERNAL_ERROR = -32603
    SERVER_NOT_INITIALIZED = -32002
    REQUEST_CANCELLED = -32800
    REQUEST_FAILED = -32803


class ResponseError(TypedDict):
    """Why a request failed."""

    code: ErrorCode
    message: str


class Message(TypedDict, total=False):
    """A request (`id` and `method`), a notification (`method` alone) or a response (`id` alone)."""

    id: RequestId
    method: str
    params: Mapping[str, object]
    result: object
    error: ResponseError


class ProtocolError(Exception):
    """A message that cannot be read or served, with the code to answer it with."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code


Task = Callable[[], object]  # work that another thread hands to the server's thread
Incoming = Message | Task | ProtocolError

_END_OF_INPUT: Message = {"method": "exit"}  # an editor that closes the stream has exited


class Connection:
    """The link to the editor. Its messages and other threads' tasks form one ordered queue."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming = incoming
        self._outgoing = outgoing
        self._inbox: SimpleQueue[Incoming] = SimpleQueue()
        self._peeked: deque[Incoming] = deque()  # taken from the inbox, but not yet received
        self._reader: Thread | None = None
        self._request_ids = count(1)

    def start_reader(self) -> None:
        """Read messages on a second thread from now on, unless that has already begun.

        Until then `receive` reads the stream itself. A process with threads cannot fork safely,
        and the first vault is parsed by forked workers.
        """
        if self._reader is None:
            self._reader = Thread(target=self._read_until_closed, daemon=True)
            self._reader.start()

    def post(self, task: Task) -> None:
        """Queue a task for the server's thread. Any thread may call this."""
        self._inbox.put(task)

    def receive(self, timeout: float | None) -> Incoming | None:
        """Return the next message or task, or None if none comes within `timeout` seconds.

        Before `start_reader` it waits for as long as it takes.
        """
        if self._reader is None:
            return self._read_message()
        if self._peeked:
            return self._peeked.popleft()
        try:
            return self._inbox.get(timeout=timeout)
        except Empty:
            return None

    @property
    def has_backlog(self) -> bool:
        """Whether any message or task is waiting to be received."""
        return bool(self._peeked) or not self._inbox.empty()

    def is_cancelled(self, request_id: RequestId) -> bool:
        """Return whether a message that is still waiting cancels this request."""
        while not self._inbox.empty():
            self._peeked.append(self._inbox.get())
        return any(
            isinstance(message, dict)
            and message.get("method") == "$/cancelRequest"
            and message.get("params") == {"id": request_id}
            for message in self._peeked
        )

    def send_notification(self, method: str, params: Mapping[str, object]) -> None:
        """Send a message that gets no answer."""
        self._send({"method": method, "params": params})

    def send_request(self, method: str, params: Mapping[str, object] | None = None) -> None:
        """Send a request, and do not wait for its answer."""
        request: Message = {"id": next(self._request_ids), "method": method}
        if params is not None:
            request["params"] = params
        self._send(request)

    def send_result(self, request_id: RequestId, result: object) -> None:
        """Answer a request that succeeded."""
        self._send({"id": request_id, "result": result})

    def send_error(self, request_id: RequestId, code: ErrorCode, message: str) -> None:
        """Answer a request that failed. The id is None if the request could not be read."""
        self._send({"id": request_id, "error": {"code": code, "message": message}})

    def _send(self, message: Message) -> None:
        """Write one message, with `?` for each byte of a file's name that is not UTF-8.

        JSON can escape such a byte, but a strict editor then drops the server.
        """
        text = json.dumps({"jsonrpc": "2.0", **message}, separators=(",", ":"), ensure_ascii=False)
        body = text.encode("utf-8", "replace")
        self._outgoing.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._outgoing.flush()

    def _read_until_closed(self) -> None:
        """Put each message in the inbox, until the stream ends."""
        while True:
            message = self._read_message()
            self._inbox.put(message)
            if message is _END_OF_INPUT:
                return

    def _read_message(self) -> Message | ProtocolError:
        """Read one message. An error is returned, not raised, so that it keeps its turn."""
        try:
            length = self._read_headers()
        except ProtocolError as error:
            return error
        if length is None:
            return _END_OF_INPUT
        try:
            message = json.loads(self._incoming.read(length))
        except (ValueError, RecursionError) as error:
            return ProtocolError(ErrorCode.PARSE_ERROR, f"the message is not JSON: {error}")
        if not isinstance(message, dict):
            return ProtocolError(ErrorCode.INVALID_REQUEST, "it is not an object")
        return cast(Message, message)

    def _read_headers(self) -> int | None:
        """Read up to a message's body and return its length, or None at the end of the stream."""
        length = None
        while line := self._incoming.readline():
            if length is not None and not line.strip():
                return length
            # After a body of the wrong length, the next header begins in the middle of a line.
            _, header, value = line.lower().rpartition(b"content-length:")
            if header:
                length = _parse_length(value)
        return None


def _parse_length(value: bytes) -> int:
    """Return the number in a Content-Length header. Raise if it is none, or is too large."""
    is_number = value.strip().isdigit() and len(value) <= _MAX_LENGTH_FIELD_BYTES
    if not is_number or int(value) > _MAX_MESSAGE_BYTES:
        raise ProtocolError(ErrorCode.PARSE_ERROR, "the Content-Length makes no sense")
    return int(value)
