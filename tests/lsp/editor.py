"""A stand-in for an editor: it talks to the server over stdio, and makes the edits that it gets."""

import json
import queue
import subprocess
import threading
from itertools import count
from urllib.parse import urlsplit
from urllib.request import url2pathname

from support import VAULTDAG

FULL_CAPABILITIES = {
    "workspace": {
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]}
    },
    "textDocument": {
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}},
        "hover": {"contentFormat": ["markdown", "plaintext"]},
        "rename": {"prepareSupport": True},
    },
}
HINT_SEVERITY = 4
BOM = "\ufeff"


class Editor:
    """Files are named by their paths in the vault."""

    def __init__(self, vault, capabilities=FULL_CAPABILITIES):
        self.vault = vault
        self.buffers = {}  # the text of each open file
        self.published = {}  # the latest diagnostics of each file
        self.messages = []  # what the server has shown to the user
        self.process = subprocess.Popen(
            [*VAULTDAG, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._inbox = queue.SimpleQueue()
        self._numbers = count(1)
        threading.Thread(target=self._listen, daemon=True).start()
        reply = self.ask("initialize", rootUri=vault.root.as_uri(), capabilities=capabilities)
        self.server_capabilities = reply["result"]["capabilities"]

    def send_bytes(self, *bodies):
        """Send these message bodies in one write."""
        frames = [b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies]
        self.process.stdin.write(b"".join(frames))
        self.process.stdin.flush()

    def tell(self, method, **params):
        """Send a notification."""
        self.send_bytes(json.dumps({"method": method, "params": params}).encode())

    def ask(self, method, **params):
        """Send a request, and return the whole reply."""
        number = next(self._numbers)
        self.send_bytes(json.dumps({"id": number, "method": method, "params": params}).encode())
        return self.wait(lambda message: message.get("id") == number and "method" not in message)

    def at(self, method, name, line, character, **more):
        """Ask about a position in a file, and return the result or the error's message."""
        position = {"line": line, "character": character}
        reply = self.ask(
            f"textDocument/{method}",
            textDocument={"uri": self.uri(name)},
            position=position,
            range={"start": position, "end": position},
            **more,
        )
        return reply["result"] if "result" in reply else reply["error"]["message"]

    def wait(self, is_wanted):
        """Take in the server's messages until one is wanted, and return that one."""
        while True:
            message = self._inbox.get(timeout=60)
            params = message.get("params")
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published[self.name(params["uri"])] = params["diagnostics"]
            elif message.get("method") == "window/showMessage":
                self.messages.append(params["message"])
            if is_wanted(message):
                return message

    def until(self, condition):
        """Take in the server's messages until a condition holds. It fails if none comes in time."""
        if not condition():
            self.wait(lambda _: condition())

    def uri(self, name):
        return (self.vault.root / name).as_uri()

    def name(self, uri):
        location = self.vault.root.joinpath(url2pathname(urlsplit(uri).path))
        return location.relative_to(self.vault.root).as_posix()

    def open(self, name, text=None):
        """Open a file, with `text` as its unsaved text if that is given."""
        self.buffers[name] = self.vault.read(name) if text is None else text
        document = {"uri": self.uri(name), "version": 1, "text": self.buffers[name]}
        self.tell("textDocument/didOpen", textDocument=document)
        return self

    def type(self, name, text):
        """Replace the whole text of an open file, without saving it."""
        self.buffers[name] = text
        document = {"uri": self.uri(name), "version": next(self._numbers)}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def codes(self, name):
        """Return the rule of each of a file's errors and warnings."""
        diagnostics = self.published.get(name, ())
        return [found["code"] for found in diagnostics if found["severity"] != HINT_SEVERITY]

    def apply(self, edit):
        """Make an edit, and save every file that it touches."""
        for change in edit["documentChanges"]:
            if change.get("kind") == "rename":
                self.vault.rename(self.name(change["oldUri"]), self.name(change["newUri"]))
            elif change.get("kind") == "create":
                self.vault.write({self.name(change["uri"]): ""})
            else:
                self._edit_and_save(self.name(change["textDocument"]["uri"]), change["edits"])

    def close(self):
        """Shut the server down if it is still running, and return its exit code."""
        if self.process.poll() is None:
            self.ask("shutdown")
            self.tell("exit")
        self.process.stdin.close()
        return self.process.wait(20)

    def _edit_and_save(self, name, edits):
        text = self.buffers[name] if name in self.buffers else self.vault.read(name)
        for edit in reversed(edits):
            start = index_of(text, edit["range"]["start"])
            end = index_of(text, edit["range"]["end"])
            text = text[:start] + edit["newText"] + text[end:]
        self.vault.write({name: text})
        if name in self.buffers:
            self.type(name, text)

    def _listen(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                _, length = header.split()
                stream.readline()
                message = json.loads(stream.read(int(length)))
                json.dumps(message, ensure_ascii=False).encode()  # as strict as Helix is
                self._inbox.put(message)


def index_of(text, position):
    """Return the index in a string of a position that is counted in UTF-16."""
    hidden = len(BOM) if text.startswith(BOM) else 0
    lines = [*text[hidden:].splitlines(keepends=True), ""]
    above = "".join(lines[: position["line"]])
    units = lines[position["line"]].encode("utf-16-le")
    before = units[: 2 * position["character"]].decode("utf-16-le")
    return hidden + len(above) + len(before)
