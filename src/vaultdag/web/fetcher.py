"""Asking a server whether an address is alive, with the safeguards applied at every redirect."""

import asyncio
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import NamedTuple
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from vaultdag import __version__
from vaultdag.web import hosts
from vaultdag.web.hosts import Host, parse_retry_after
from vaultdag.web.memory import Memory
from vaultdag.web.names import LookUp, PinnedResolver
from vaultdag.web.safeguards import could_act_for_user, is_local_name, is_private
from vaultdag.web.verdicts import ALIVE, NO_SUCH_NAME, Status, Verdict

_MOST_REDIRECTS = 10
_LONGEST_HEADER = 64 * 1024  # Some sites' security policies are far past aiohttp's default.
_HEADERS = {"User-Agent": f"vaultdag/{__version__} (link checker)", "Accept": "text/html,*/*"}
_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_REDIRECTS = (301, 302, 303, 307, 308)
_BUSY = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)

_PRIVATE = Verdict(Status.SKIPPED, "it is a private address")
_TIMED_OUT = Verdict(Status.UNKNOWN, "it timed out")
_ASKED_TO_WAIT = Verdict(Status.UNKNOWN, "its host asked to be tried later")


class Policy(NamedTuple):
    """What may be fetched, and how names are resolved."""

    allow_private: bool
    is_excluded: Callable[[str], bool]
    look_up: LookUp


class Fetcher:
    """Checks addresses during one run. Make one with `open_fetcher`."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        resolver: PinnedResolver,
        policy: Policy,
        memory: Memory,
    ) -> None:
        self._session = session
        self._resolver = resolver
        self._policy = policy
        self._memory = memory
        self._proxies = getproxies()
        self._hosts: dict[str, Host] = {}
        # By address: its verdict or where it redirects, or the request that will say so.
        self._outcomes: dict[str, Verdict | URL | asyncio.Task[Verdict | URL]] = {}
        self.has_had_answer = False
        self.has_tried = False

    async def check(self, url: URL) -> Verdict:
        """Return an address's verdict, following its redirects."""
        for _ in range(_MOST_REDIRECTS + 1):
            outcome = self.refuse(url) or await self._fetch_once(url)
            if isinstance(outcome, Verdict):
                return outcome
            url = outcome
        return Verdict(Status.UNKNOWN, "it redirects too often")

    def refuse(self, url: URL) -> Verdict | None:
        """Return why an address must not be fetched, if its text alone shows that."""
        if url.scheme not in ("http", "https") or not url.raw_host:
            return Verdict(Status.UNKNOWN, "it does not lead to a web address")
        if self._policy.is_excluded(str(url)):
            return Verdict(Status.SKIPPED, "web-exclude lists it")
        if could_act_for_user(url):
            return Verdict(Status.SKIPPED, "fetching it could act for you")
        if is_local_name(url.raw_host) and not self._policy.allow_private:
            return _PRIVATE
        return None

    async def can_resolve(self, host: str) -> bool:
        """Return whether a host's name resolves, which shows that there is a network."""
        try:
            async with asyncio.timeout(hosts.TIMEOUT_SECONDS):
                return bool(await self._resolver.find_addresses(host))
        except (OSError, ValueError):
            return False

    async def _fetch_once(self, url: URL) -> Verdict | URL:
        """Return an address's own outcome, fetching it only the first time that it is asked for."""
        key = str(url)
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
            return _TIMED_OUT
        try:
            async with asyncio.timeout(host.timeout):
                proxy = self._choose_proxy(url)
                refusal = await self._judge_host(url.raw_host or "", has_proxy=bool(proxy))
                return refusal or await self._request(url, host, proxy)
        except TimeoutError:
            self.has_tried = True
            host.record_timeout()
            return _TIMED_OUT
        except (aiohttp.ClientError, OSError, ValueError) as error:
            self.has_tried = True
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
            self.has_tried = True
            return NO_SUCH_NAME
        if not self._policy.allow_private and any(is_private(one) for one in addresses):
            return _PRIVATE
        return None

    async def _request(self, url: URL, host: Host, proxy: URL | None) -> Verdict | URL:
        """Send a GET, since many servers answer a HEAD wrongly, and read only its headers."""
        async with self._session.get(url, proxy=proxy, allow_redirects=False) as response:
            self.has_had_answer = True
            host.record_answer()
            status = response.status
            location = response.headers.get("Location")
            pause = parse_retry_after(response.headers.get("Retry-After", ""))
        if 200 <= status < 300:
            return ALIVE
        if status in _GONE:
            return Verdict(Status.DEAD, f"its server answers {status}")
        if status in _REDIRECTS and location:
            return url.join(URL(location)).with_fragment(None)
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
    session = aiohttp.ClientSession(
        # The fetcher sets its own limits. A connection is kept only while its host is being worked
        # through, or thousands of hosts would use up the process's files.
        connector=aiohttp.TCPConnector(resolver=resolver, limit=0, keepalive_timeout=1),
        timeout=aiohttp.ClientTimeout(),
        cookie_jar=aiohttp.DummyCookieJar(),
        headers=_HEADERS,
        auto_decompress=False,
        max_field_size=_LONGEST_HEADER,
    )
    try:
        async with session:
            yield Fetcher(session, resolver, policy, memory)
    finally:
        await resolver.close()
