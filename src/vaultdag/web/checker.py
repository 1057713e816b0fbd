"""Checking many addresses at once, with what earlier runs have learnt."""

import asyncio
import time
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import NamedTuple

from yarl import URL

from vaultdag.findings.web_check import Status, Verdict
from vaultdag.sources.workers import Workers
from vaultdag.web.fetcher import NO_SUCH_NAME, Fetcher, Policy, open_fetcher
from vaultdag.web.hosts import REQUESTS_PER_HOST
from vaultdag.web.memory import Memory
from vaultdag.web.urls import parse_address

_MOST_HOSTS_AT_ONCE = 60  # which keeps within the 256 open files that macOS allows a process
_MOST_SERVERS_PROBED = 5
_SECONDS_BETWEEN_PROGRESS = 0.1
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
        self._last_progress = 0.0

    async def run(self) -> CheckResult:
        """Check every address, starting with the hosts that have the most."""
        queues = iter(sorted(self._queue_by_host().values(), key=len, reverse=True))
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

    def _queue_by_host(self) -> dict[str, list[str]]:
        """Settle the addresses that need no request, and return the others by their hosts."""
        queues: dict[str, list[str]] = {}
        for address in self._addresses:
            try:
                url = parse_address(address)
            except ValueError:
                self._verdicts[address] = _MALFORMED
                continue
            host = url.raw_host or ""
            if refusal := self._fetcher.refuse(url):
                self._verdicts[address] = refusal
            elif remembered := self._memory.recall(address):
                self._verdicts[address] = remembered
                if remembered != NO_SUCH_NAME and len(self._known_servers) < _MOST_SERVERS_PROBED:
                    self._known_servers[host] = url
            else:
                queues.setdefault(host, []).append(address)
        return queues

    async def _work_through(self, queues: Iterator[list[str]]) -> None:
        """Take one host's addresses after another, until no host is left."""
        for queue in queues:
            addresses = iter(queue)
            await asyncio.gather(*(self._check_each(addresses) for _ in range(REQUESTS_PER_HOST)))

    async def _check_each(self, addresses: Iterator[str]) -> None:
        """Check addresses one at a time, and remember each verdict that is already certain."""
        for address in addresses:
            verdict = await self._fetcher.check(parse_address(address))
            self._verdicts[address] = verdict
            if verdict is not NO_SUCH_NAME:
                self._memory.remember(address, verdict)
            if time.monotonic() - self._last_progress > _SECONDS_BETWEEN_PROGRESS:
                self._report_progress(len(self._verdicts))

    def _report_progress(self, done: int) -> None:
        self._last_progress = time.monotonic()
        self._workers.report_progress(done, len(self._addresses), "Checking web links")

    async def _is_offline(self, *, has_dead: bool) -> bool:
        """Return whether servers were tried and none was reached.

        Where that matters and is in doubt, a few that answered in an earlier run are tried.
        """
        fetcher = self._fetcher
        if not fetcher.has_reached_server and (has_dead or fetcher.has_failed_to_reach):
            await asyncio.gather(*(fetcher.probe(url) for url in self._known_servers.values()))
        return fetcher.has_failed_to_reach and not fetcher.has_reached_server
