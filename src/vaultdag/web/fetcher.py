"""Asking a server whether an address is alive, with the safeguards applied at every redirect."""

import asyncio
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp.connector import Connection
from aiohttp.tracing import Trace
from yarl import URL

from vaultdag.findings.web_check import Status, Verdict
from vaultdag.web import hosts
from vaultdag.web.hosts import Host, parse_retry_after
from vaultdag.web.memory import Memory
from vaultdag.web.names import LookUp, PinnedResolver
from vaultdag.web.safeguards import could_act_for_user, is_local_name, is_private
from vaultdag.web.urls import is_ip_address, parse_address

_MOST_REDIRECTS = 10
_LONGEST_HEADER = 64 * 1024  # Some sites' security policies are far past aiohttp's default.
_HEADERS = {"User-Agent": "vaultdag (link checker)", "Accept": "text/html,*/*"}
_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_REDIRECTS = (301, 302, 303, 307, 308)
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)

# It is dead only if the network proves to work, since with none every name seems not to exist.
NO_SUCH_NAME = Verdict(Status.DEAD, "its host's name does not exist")
_ALIVE = Verdict(Status.ALIVE)
_PRIVATE = Verdict(Status.SKIPPED, "it is a private address")
TIMED_OUT = Verdict(Status.UNKNOWN, "it timed out")
_ASKED_TO_WAIT = Verdict(Status.UNKNOWN, "its host asked to be tried later")


class Policy(NamedTuple):
    """What may be fetched, and how names are resolved."""

    allow_private: bool
    is_excluded: Callable[[str], bool]
    look_up: LookUp


class _Connector(aiohttp.TCPConnector):
    """Makes connections, and notes whether one has been made to anything but a proxy."""

    has_connected = False

    async def connect(
        self, req: aiohttp.ClientRequest, traces: list[Trace], timeout: aiohttp.ClientTimeout
    ) -> Connection:
        """Return a connection for a request."""
        connection = await super().connect(req, traces, timeout)
        if req.proxy is None:
            self.has_connected = True
        return connection


class Fetcher:
    """Checks addresses during one run. Make one with `open_fetcher`."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        connector: _Connector,
        resolver: PinnedResolver,
        policy: Policy,
        memory: Memory,
    ) -> None:
        self._session = session
        self._connector = connector
        self._resolver = resolver
        self._policy = policy
        self._memory = memory
        self._proxies = getproxies()
        self._hosts: dict[str, Host] = {}
        # By address: its verdict or where it redirects, or the request that will say so.
        self._outcomes: dict[str, Verdict | URL | asyncio.Task[Verdict | URL]] = {}
        self._has_sign_of_network = False
        self.has_failed_to_reach = False

    @property
    def has_reached_server(self) -> bool:
        """Whether any server has taken a connection, even one that then said nothing."""
        return self._has_sign_of_network or self._connector.has_connected

    async def check(self, url: URL) -> Verdict:
        """Return the verdict of an address that `refuse` has passed, following its redirects."""
        for _ in range(_MOST_REDIRECTS + 1):
            outcome = await self._fetch_once(url)
            if isinstance(outcome, Verdict):
                return outcome
            url = outcome
            if refusal := self.refuse(url):
                return refusal
        return Verdict(Status.UNKNOWN, "it redirects too often")

    def refuse(self, url: URL) -> Verdict | None:
        """Return why an address must not be fetched, if its text alone shows that."""
        readable = f"{url.scheme}://{url.authority}{unquote(url.raw_path_qs)}"
        if self._policy.is_excluded(str(url)) or self._policy.is_excluded(readable):
            return Verdict(Status.SKIPPED, "web-exclude lists it")
        if could_act_for_user(url):
            return Verdict(Status.SKIPPED, "fetching it could act for you")
        host = url.raw_host or ""
        is_local = is_private(host) if is_ip_address(host) else is_local_name(host)
        return _PRIVATE if is_local and not self._policy.allow_private else None

    async def probe(self, url: URL) -> None:
        """Learn whether there is a network by connecting to an address's server, asking nothing.

        Behind a proxy, which must not be gone round, the host's name is only resolved.
        """
        name = url.raw_host or ""
        with suppress(OSError, ValueError):
            async with asyncio.timeout(hosts.TIMEOUT_SECONDS):
                if await self._judge_host(name, has_proxy=False) is None:
                    if self._choose_proxy(url) is None:
                        await self._resolver.connect_and_close(name, url.port or 0)
                    self._has_sign_of_network = True
                    return
        self.has_failed_to_reach = True

    async def _fetch_once(self, url: URL) -> Verdict | URL:
        """Return an address's own outcome, fetching it only the first time that it is asked for."""
        key = sys.intern(str(url))
        if key not in self._outcomes:
            self._outcomes[key] = asyncio.create_task(self._fetch_politely(url))
        outcome = self._outcomes[key]
        if isinstance(outcome, asyncio.Task):
            outcome = self._outcomes[key] = await outcome
        return outcome

    async def _fetch_politely(self, url: URL) -> Verdict | URL:
        """Fetch an address when its host has a free slot, and once more if it asks for a pause."""
        name = url.raw_host or ""
        if name not in self._hosts:
            self._hosts[name] = Host(is_paused=self._memory.is_paused(name))
        host = self._hosts[name]
        async with host.slots:
            outcome = await self._fetch_in_time(url, host)
            return await self._fetch_in_time(url, host) if outcome is _ASKED_TO_WAIT else outcome

    async def _fetch_in_time(self, url: URL, host: Host) -> Verdict | URL:
        """Make one request, and turn any failure of it into a verdict."""
        await host.wait_out_pause()
        if host.is_paused_for_long:
            return _ASKED_TO_WAIT
        if host.is_hanging:
            return TIMED_OUT
        try:
            async with asyncio.timeout(host.timeout):
                proxy = self._choose_proxy(url)
                refusal = await self._judge_host(url.raw_host or "", has_proxy=bool(proxy))
                return refusal or await self._request(url, host, proxy)
        except TimeoutError:
            self.has_failed_to_reach = True
            host.record_timeout()
            return TIMED_OUT
        except (aiohttp.ClientError, OSError, ValueError) as error:
            self.has_failed_to_reach = True
            if isinstance(error, aiohttp.ClientSSLError):  # which only a connection can give
                self._has_sign_of_network = True
            return Verdict(Status.UNKNOWN, f"the request failed ({type(error).__name__})")

    def _choose_proxy(self, url: URL) -> URL | None:
        """Return the proxy that the environment names for an address, if any.

        aiohttp's own support for those variables would also send the passwords in `.netrc`.
        """
        setting = self._proxies.get(url.scheme) or self._proxies.get("all")
        if not setting or proxy_bypass(url.raw_authority):
            return None
        proxy = URL(setting if "://" in setting else f"http://{setting}")
        if proxy.scheme not in ("http", "https"):  # Going round it would not be what was asked.
            raise ValueError(f"a {proxy.scheme} proxy cannot be used")
        return proxy

    async def _judge_host(self, name: str, *, has_proxy: bool) -> Verdict | None:
        """Resolve a host's name, and return a verdict if it must not or cannot be connected to."""
        if has_proxy and self._policy.allow_private:
            return None
        try:
            addresses = await self._resolver.find_addresses(name)
        except socket.gaierror as error:
            # A proxy, or another network, may know a name that this machine does not.
            if error.errno != socket.EAI_NONAME or has_proxy or is_local_name(name):
                raise
            self.has_failed_to_reach = True
            return NO_SUCH_NAME
        if not self._policy.allow_private and any(is_private(one) for one in addresses):
            return _PRIVATE
        return None

    async def _request(self, url: URL, host: Host, proxy: URL | None) -> Verdict | URL:
        """Send a GET, since many servers answer a HEAD wrongly, and read only its headers."""
        async with self._session.get(url, proxy=proxy, allow_redirects=False) as response:
            # A proxy that has no network answers with an error of its own.
            if response.status < HTTPStatus.INTERNAL_SERVER_ERROR:
                self._has_sign_of_network = True
            host.record_answer()
            status = response.status
            location = response.headers.get("Location")
            pause = parse_retry_after(response.headers.get("Retry-After", ""))
        if 200 <= status < 300:
            return _ALIVE
        if status in _GONE:
            return Verdict(Status.DEAD, f"its server answers {status}")
        if status in _REDIRECTS and location:
            return parse_address(location, base=url)
        if status in _BUSY and pause is not None:
            host.pause(pause)
            if host.is_paused_for_long:
                self._memory.remember_pause(url.raw_host or "", pause)
            return _ASKED_TO_WAIT
        return Verdict(Status.UNKNOWN, f"its server answers {status}")


@asynccontextmanager
async def open_fetcher(policy: Policy, memory: Memory) -> AsyncIterator[Fetcher]:
    """Give a fetcher that sends no cookies, and close its connections afterwards."""
    resolver = PinnedResolver(policy.look_up)
    # The fetcher sets its own limits. A connection is kept only while its host is being worked
    # through, or thousands of hosts would use up the process's files.
    connector = _Connector(resolver=resolver, limit=0, keepalive_timeout=1)
    session = aiohttp.ClientSession(
        connector=connector,
        timeout=aiohttp.ClientTimeout(),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers=_HEADERS,
        auto_decompress=False,
        max_field_size=_LONGEST_HEADER,
    )
    try:
        async with session:
            yield Fetcher(session, connector, resolver, policy, memory)
    finally:
        await resolver.close()
