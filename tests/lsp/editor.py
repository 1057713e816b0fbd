"""An editor, as far as the server can tell: it talks over stdio and makes the edits that it is given."""

import json
import queue
import subprocess
import threading
from itertools import count
from urllib.parse import urlsplit
from urllib.request import url2pathname

from support import VAULTDAG

ABLE = {
    "workspace": {
        "workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]}
    }
}


class Editor:
    def __init__(self, vault, capabilities=ABLE, command=VAULTDAG):
        self.vault, self.buffers, self.published, self.messages = vault, {}, {}, []
        self.process = subprocess.Popen(
            [*command, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._inbox, self._numbers = queue.SimpleQueue(), count(1)
        threading.Thread(target=self._listen, daemon=True).start()
        self.offered = self.ask(
            "initialize", rootUri=vault.root.as_uri(), capabilities=capabilities
        )["result"]

    def _listen(self):
        with self.process.stdout as stream:
            while header := stream.readline():
                stream.readline()
                self._inbox.put(json.loads(stream.read(int(header.split()[1]))))

    def send_bytes(self, *bodies):
        self.process.stdin.write(
            b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) for body in bodies)
        )
        self.process.stdin.flush()

    def tell(self, method, **params):
        self.send_bytes(json.dumps({"method": method, "params": params}).encode())

    def wait(self, is_wanted):
        while True:
            message = self._inbox.get(timeout=60)
            if message.get("method") == "textDocument/publishDiagnostics":
                self.published[self.name(message["params"]["uri"])] = message["params"][
                    "diagnostics"
                ]
            elif message.get("method") == "window/showMessage":
                self.messages.append(message["params"]["message"])
            if is_wanted(message):
                return message

    def until(self, condition):
        if not condition():
            self.wait(lambda _: condition())

    def ask(self, method, **params):
        number = next(self._numbers)
        self.send_bytes(json.dumps({"id": number, "method": method, "params": params}).encode())
        return self.wait(lambda message: message.get("id") == number and "method" not in message)

    def at(self, method, name, line, character, **more):
        position = {"line": line, "character": character}
        params = {"position": position, "range": {"start": position, "end": position}, **more}
        reply = self.ask(f"textDocument/{method}", textDocument={"uri": self.uri(name)}, **params)
        return reply["result"] if "result" in reply else reply["error"]["message"]

    def uri(self, name):
        return (self.vault.root / name).as_uri()

    def name(self, uri):
        return (
            self.vault.root.joinpath(url2pathname(urlsplit(uri).path))
            .relative_to(self.vault.root)
            .as_posix()
        )

    def open(self, name, text=None):
        self.buffers[name] = self.vault.read(name) if text is None else text
        self.tell(
            "textDocument/didOpen",
            textDocument={"uri": self.uri(name), "version": 1, "text": self.buffers[name]},
        )
        return self

    def type(self, name, text):
        self.buffers[name] = text
        document = {"uri": self.uri(name), "version": next(self._numbers)}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])

    def codes(self, name):
        return [found["code"] for found in self.published.get(name, ()) if found["severity"] < 4]

    def apply(self, edit):
        """Make an edit, and save every file that it touches."""
        for change in edit["documentChanges"]:
            if change.get("kind") == "rename":
                self.vault.rename(self.name(change["oldUri"]), self.name(change["newUri"]))
            elif change.get("kind") == "create":
                self.vault.write({self.name(change["uri"]): ""})
            else:
                name = self.name(change["textDocument"]["uri"])
                text = self.buffers[name] if name in self.buffers else self.vault.read(name)
                for found in reversed(change["edits"]):
                    start, end = (index_of(text, found["range"][side]) for side in ("start", "end"))
                    text = text[:start] + found["newText"] + text[end:]
                self.vault.write({name: text})
                if name in self.buffers:
                    self.type(name, text)

    def close(self):
        if self.process.poll() is None:
            self.ask("shutdown")
            self.tell("exit")
        self.process.stdin.close()
        return self.process.wait(20)


def index_of(text, position):
    hidden = text.startswith("\ufeff")
    lines = [*text[hidden:].splitlines(keepends=True), ""]
    before = (
        lines[position["line"]].encode("utf-16-le")[: 2 * position["character"]].decode("utf-16-le")
    )
    return hidden + len("".join(lines[: position["line"]]) + before)
