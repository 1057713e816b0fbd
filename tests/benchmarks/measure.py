"""Timing whole processes, and the interfaces that stay running."""

import asyncio
import json
import os
import pty
import select
import struct
import subprocess
import sys
import time
from contextlib import contextmanager
from fcntl import ioctl
from pathlib import Path
from termios import TIOCSWINSZ

VAULTDAG = str(Path(sys.executable).with_name("vaultdag"))
SETTLING_SECONDS = 2.1  # the cache distrusts younger files
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def run(command, cwd):
    """Seconds, and the peak memory of the largest process in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    complaint = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if command[0] == VAULTDAG and process.returncode not in (0, 1):
        raise RuntimeError(f"{command}: {complaint.decode()}")
    return time.perf_counter() - start, usage.ru_maxrss / (
        2**20 if sys.platform == "darwin" else 2**10
    )


def watch_update(root):
    """From saving a note to the line that tells of it."""
    command = [VAULTDAG, "watch", "--json"]
    with subprocess.Popen(
        command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as process:
        process.stdout.readline()
        start = time.perf_counter()
        (root / "Watched.md").write_text("[[Just appeared]]")
        assert json.loads(process.stdout.readline())["appeared"]["findings"]
        seconds, memory = time.perf_counter() - start, _peak(process.pid)
        process.terminate()
    (root / "Watched.md").unlink()
    return seconds, memory


def mcp_call(root, tool, **arguments):
    """The first call of a tool, on a server that is already running."""
    from mcp import Client, StdioServerParameters

    async def call():
        server = StdioServerParameters(
            command=VAULTDAG, args=["mcp", str(root)], env=dict(os.environ)
        )
        async with Client(server) as client:
            await client.list_tools()
            start = time.perf_counter()
            assert not (await client.call_tool(tool, arguments)).is_error
            return time.perf_counter() - start, 0

    return asyncio.run(call())


def editor_keystroke(root, note):
    """The median from a change of text to the diagnostic that it causes."""
    sys.path += [str(Path(__file__).parents[1]), str(Path(__file__).parents[1] / "lsp")]
    from editor import Editor
    from support import Folder

    editor, times = Editor(Folder(root)).open(note), []
    editor.until(lambda: note in editor.published)
    for number in range(9):
        start = time.perf_counter()
        editor.type(note, f"{editor.buffers[note]} [[Typed {number}]]")
        editor.until(lambda number=number: f"Typed {number}" in str(editor.published[note]))
        times.append(time.perf_counter() - start)
    memory = _peak(editor.process.pid)
    editor.close()
    return sorted(times)[4], memory


def api_call(root, method, *arguments):
    """One call of a workspace's method, from a program that has already imported vaultdag."""
    program = "import sys, time; from vaultdag import open_vault; start = time.perf_counter();"
    program += f"open_vault('.').{method}(*sys.argv[1:]); print(time.perf_counter() - start)"
    seconds = subprocess.check_output([sys.executable, "-c", program, *arguments], cwd=root)
    return float(seconds), 0


class Terminal:
    def __init__(self, descriptor, pid):
        self.descriptor, self.pid = descriptor, pid

    def wait_for(self, text):
        seen = b""
        while text not in seen:
            if not select.select([self.descriptor], [], [], 90)[0]:
                raise TimeoutError(text)
            seen = seen[-len(text) :] + os.read(self.descriptor, 65536)

    def drain(self, seconds):
        while select.select([self.descriptor], [], [], seconds)[0]:
            os.read(self.descriptor, 65536)

    def press(self, key):
        os.write(self.descriptor, key)


@contextmanager
def terminal(command, cwd):
    ours, theirs = pty.openpty()
    ioctl(theirs, TIOCSWINSZ, struct.pack("HHHH", 40, 140, 0, 0))
    environment = os.environ | {"TERM": "xterm-256color"}
    process = subprocess.Popen(
        command, cwd=cwd, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    )
    try:
        yield Terminal(ours, process.pid)
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


CURSOR = "▌".encode()  # drawn only on a row of a list


def first_frame(command, cwd, text=CURSOR):
    start = time.perf_counter()
    with terminal(command, cwd) as screen:
        screen.wait_for(text)
        return time.perf_counter() - start, _peak(screen.pid)


def _peak(pid):
    status = Path(f"/proc/{pid}/status")
    lines = status.read_text().splitlines() if status.exists() else []
    return sum(int(line.split()[1]) / 1024 for line in lines if line.startswith("VmHWM"))
