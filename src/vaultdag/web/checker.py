"""Checking many addresses at once, with what earlier runs have learnt."""

import asyncio
import re
import time
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

from yarl import URL

from vaultdag.findings.web_check import Status, Verdict
from vaultdag.garbage_collector import collect_if_due
from vaultdag.groups import group_by_key
from vaultdag.sources.workers import Workers
from vaultdag.web.fetcher import NO_SUCH_NAME, TIMED_OUT, Fetcher, Policy, open_fetcher
from vaultdag.web.hosts import REQUESTS_PER_HOST
from vaultdag.web.memory import Memory
from vaultdag.web.urls import parse_address

_MOST_HOSTS_AT_ONCE = 60  # which keeps within the 256 open files that macOS allows a process
_MOST_SERVERS_PROBED = 5
_SECONDS_BETWEEN_PROGRESS = 0.1
_AFTER_HOST = re.compile("[:/?]")
_NO_NETWORK = Verdict(Status.UNKNOWN, "there seems to be no network")
_MALFORMED = Verdict(Status.SKIPPED, "it is not a valid address")


class CheckResult(NamedTuple):
    """The verdict of each address, and whether every attempt to reach a server failed."""

    verdicts: dict[str, Verdict]
    is_offline: bool


def check_addresses(
    addresses: Collection[str], policy: Policy, memory_location: str | None, workers: Workers
) -> CheckResult:
    """Return the verdict of each address. None of them may have a fragment."""

    async def check() -> CheckResult:
        # A lookup that waited for a free thread would use up its request's time.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_MOST_HOSTS_AT_ONCE))
        with closing(Memory(memory_location)) as memory:
            async with open_fetcher(policy, memory) as fetcher:
                return await _Check(addresses, fetcher, memory, workers).run()

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass
    else:
        with ThreadPoolExecutor(1) as thread:  # The caller's own loop cannot be entered again.
            return thread.submit(asyncio.run, check()).result()
    return asyncio.run(check())


def _guess_host(address: str) -> str:
    """Return an address's host as it is written, which is quick, and enough to share out work."""
    return _AFTER_HOST.split(address.partition("://")[2], maxsplit=1)[0]


def _keep_for_probing(servers: dict[str, URL], url: URL) -> None:
    """Add an address under its host, unless enough hosts are there already."""
    if len(servers) < _MOST_SERVERS_PROBED:
        servers[url.raw_host or ""] = url


class _Check:
    """One run over some addresses."""

    def __init__(
        self, addresses: Collection[str], fetcher: Fetcher, memory: Memory, workers: Workers
    ) -> None:
        self._addresses = addresses
        self._fetcher = fetcher
        self._memory = memory
        self._workers = workers
        self._verdicts: dict[str, Verdict] = {}
        self._known_servers: dict[str, URL] = {}  # by host, some that answered in an earlier run
        self._silent_servers: dict[str, URL] = {}  # and some that timed out, perhaps during TLS
        self._last_progress = 0.0

    async def run(self) -> CheckResult:
        """Check every address, starting with the hosts that have the most."""
        by_host = group_by_key((_guess_host(address), address) for address in self._addresses)
        queues = iter(sorted(by_host.values(), key=len, reverse=True))
        try:
            await asyncio.gather(*(self._work_through(queues) for _ in range(_MOST_HOSTS_AT_ONCE)))
        finally:
            self._report_progress(len(self._addresses))  # which clears the bar, on Ctrl-C too

        dead = [key for key, verdict in self._verdicts.items() if verdict.status is Status.DEAD]
        is_offline = await self._is_offline(has_dead=bool(dead))
        for address in dead:
            if is_offline:
                self._verdicts[address] = _NO_NETWORK
            elif self._verdicts[address] is NO_SUCH_NAME:
                self._memory.remember(address, NO_SUCH_NAME)
        return CheckResult(self._verdicts, is_offline)

    async def _work_through(self, queues: Iterator[list[str]]) -> None:
        """Take one host's addresses after another, until no host is left."""
        for queue in queues:
            addresses = iter(queue)
            await asyncio.gather(*(self._check_each(addresses) for _ in range(REQUESTS_PER_HOST)))

    async def _check_each(self, addresses: Iterator[str]) -> None:
        """Check addresses one at a time, and show how far the run has got."""
        for address in addresses:
            self._verdicts[address] = await self._check(address)
            if time.monotonic() - self._last_progress > _SECONDS_BETWEEN_PROGRESS:
                self._report_progress(len(self._verdicts))
                collect_if_due(is_at_rest=True)  # A command pauses it, but requests leave garbage.

    async def _check(self, address: str) -> Verdict:
        """Return an address's verdict, and remember it if it is new and already certain."""
        try:
            url = parse_address(address)
        except ValueError:
            return _MALFORMED
        if refusal := self._fetcher.refuse(url):
            return refusal
        if remembered := self._memory.recall(address):
            if remembered != NO_SUCH_NAME:
                _keep_for_probing(self._known_servers, url)
            return remembered
        verdict = await self._fetcher.check(url)
        if verdict is TIMED_OUT and url.scheme == "https":
            _keep_for_probing(self._silent_servers, url)
        if verdict is not NO_SUCH_NAME:
            self._memory.remember(address, verdict)
        return verdict

    def _report_progress(self, done: int) -> None:
        self._last_progress = time.monotonic()
        self._workers.report_progress(done, len(self._addresses), "Checking web links")

    async def _is_offline(self, *, has_dead: bool) -> bool:
        """Return whether servers were tried and none was reached.

        Where that matters and is in doubt, a few that may take a connection are tried.
        """
        fetcher = self._fetcher
        if not fetcher.has_reached_server and (has_dead or fetcher.has_failed_to_reach):
            servers = self._known_servers | self._silent_servers
            await asyncio.gather(*(fetcher.probe(url) for url in servers.values()))
        return fetcher.has_failed_to_reach and not fetcher.has_reached_server
