"""What the server does with messages that are all waiting before it takes the first."""

import io
import json
import re
from threading import Event

from vaultdag.lsp.protocol import Connection
from vaultdag.lsp.server import Server

REQUEST_CANCELLED = -32800


class Backlog(io.BytesIO):
    """A stream of messages, which tells when it has been read to its end."""

    def __init__(self, messages):
        bodies = [json.dumps(message).encode() for message in messages]
        frames = [b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies]
        super().__init__(b"".join(frames))
        self.is_read = Event()

    def readline(self):
        line = super().readline()
        if not line:
            self.is_read.set()
        return line


def serve(*messages):
    """Return the server's replies by their ids."""
    incoming, outgoing = Backlog(messages), io.BytesIO()
    connection = Connection(incoming, outgoing)
    connection.start_reader()
    assert incoming.is_read.wait(60)
    Server(connection).serve()
    bodies = re.split(rb"Content-Length: \d+\r\n\r\n", outgoing.getvalue())[1:]
    return {reply.get("id"): reply for reply in map(json.loads, bodies)}


def test_a_cancelled_request_is_not_worked_on():
    search = {"method": "workspace/symbol", "params": {"query": "none"}}

    replies = serve(
        {"id": "first", "method": "initialize", "params": {"capabilities": {}}},
        search | {"id": "cancelled"},
        search | {"id": "wanted"},
        {"method": "$/cancelRequest", "params": {"id": "cancelled"}},
    )

    assert replies["cancelled"]["error"]["code"] == REQUEST_CANCELLED
    assert replies["wanted"]["result"] == []
