"""Servers on this machine, and a stand-in resolver. No test here can reach anything else."""

import asyncio
import os
import socket
import threading
import time
from collections import Counter
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

import pytest

from vaultdag.web import fetcher, names, safeguards

LOOPBACK = "127.0.0.1"


class Network:
    """The names that exist, and a record of each lookup and each attempt to connect."""

    def __init__(self):
        self.names = {"site.test": [LOOPBACK], "other.test": [LOOPBACK]}
        self.looked_up = []
        self.connected = []
        self.open_ports = set()

    async def look_up(self, host):
        self.looked_up.append(host)
        if host not in self.names:
            raise socket.gaierror(socket.EAI_NONAME, "unknown name")
        return self.names[host]

    def go_offline(self):
        self.names.clear()
        self.open_ports.clear()


@pytest.fixture(autouse=True)
def network(monkeypatch):
    """Replace the resolver, and refuse each connection that is not to a test's own server."""
    network = Network()
    real_connect = socket.socket.connect

    def connect(self, address):
        network.connected.append(address[0])
        if address[0] != LOOPBACK or address[1] not in network.open_ports:
            raise ConnectionRefusedError
        return real_connect(self, address)

    def refuse_lookup(*arguments, **options):
        pytest.fail(f"a real lookup was tried: {arguments}")

    async def connect_in_loop(self, sock, address):
        # Windows's event loop would connect without `socket.connect`.
        sock.setblocking(True)
        connect(sock, address)
        sock.setblocking(False)

    monkeypatch.setattr(
        "asyncio.selector_events.BaseSelectorEventLoop.sock_connect", connect_in_loop
    )
    monkeypatch.setattr(
        "asyncio.proactor_events.BaseProactorEventLoop.sock_connect", connect_in_loop
    )
    monkeypatch.setattr(socket, "getaddrinfo", refuse_lookup)
    monkeypatch.setattr(names, "look_up_in_system", network.look_up)
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "nothing.test")  # so that the system's settings are not read
    return network


@pytest.fixture
def short_timeout(monkeypatch):
    """Bring forward the timeout of each request that will never be answered, and of no other."""
    real_timeout = asyncio.timeout
    real_connect = fetcher._Connector.connect
    timeouts = {}  # by task

    def timeout(seconds):
        made = real_timeout(seconds)
        timeouts.setdefault(asyncio.current_task(), made)
        return made

    def time_out_soon():
        timeouts[asyncio.current_task()].reschedule(asyncio.get_running_loop().time() + 0.2)

    async def connect(self, request, *arguments, **options):
        if request.is_ssl():  # No server here speaks TLS.
            time_out_soon()
        connection = await real_connect(self, request, *arguments, **options)
        if request.url.path.startswith(("/hang", "/drip")):
            time_out_soon()
        return connection

    monkeypatch.setattr(asyncio, "timeout", timeout)
    monkeypatch.setattr(fetcher._Connector, "connect", connect)


@pytest.fixture
def public_loopback(monkeypatch):
    """Have the guard take the tests' own server for a public one."""

    def is_private(address):
        return address != LOOPBACK and safeguards.is_private(address)

    monkeypatch.setattr(fetcher, "is_private", is_private)


class Handler(BaseHTTPRequestHandler):
    """Answers `/404` with 404, `/to/X` with a redirect to X, and misbehaves at a few paths."""

    def do_GET(self):
        server = self.server
        server.asked[self.path] += 1
        server.requests.append((time.monotonic(), self.headers))
        path = self.path.removeprefix("http://site.test")  # as a proxy is asked
        _, action, *rest = server.replies.get(path, path).split("/", 2)
        with suppress(OSError):
            if action.isdigit():
                self.answer(int(action))
            else:
                getattr(self, f"do_{action}")(*rest)

    def answer(self, status, **headers):
        self.send_response(status)
        self.send_header("Set-Cookie", "visitor=1")
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()

    def do_to(self, name):
        self.answer(302, Location=self.server.targets.get(name) or f"/{unquote(name)}")

    def do_loop(self):
        self.answer(301, Location="/loop")

    def do_hang(self, name=""):
        self.server.is_over.wait()

    def do_stream(self):
        self.answer(200)
        while not self.server.is_over.is_set():
            self.wfile.write(b"x" * 65536)

    def do_drip(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nX: ")
        while not self.server.is_over.wait(0.05):
            self.wfile.write(b"x")

    def do_nonsense(self):
        self.wfile.write(b"\x00\xff not HTTP\r\n\r\n")

    def do_busy(self, seconds):
        if self.server.asked[self.path] == 1:
            self.answer(429, Retry_After=seconds)
        else:
            self.answer(200)

    def do_slow(self, name):
        self.server.running.add(name)
        self.server.counts_at_once.append(len(self.server.running))
        self.server.pair.wait()
        time.sleep(0.05)  # in which a third request would arrive, if one were allowed
        self.server.running.remove(name)
        self.answer(200)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(network):
    """A server at `site.url`. `replies` makes one path answer as another would."""
    with ThreadingHTTPServer((LOOPBACK, 0), Handler, bind_and_activate=False) as server:
        server.socket.bind((LOOPBACK, 0))  # `server_bind` would look up this machine's name
        server.server_activate()
        server.port = server.socket.getsockname()[1]
        server.url = f"http://site.test:{server.port}"
        server.asked, server.requests = Counter(), []
        server.replies, server.targets = {}, {}
        server.running, server.counts_at_once = set(), []
        server.pair = threading.Barrier(2, timeout=10)
        server.is_over = threading.Event()
        network.open_ports.add(server.port)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.is_over.set()
        server.shutdown()
