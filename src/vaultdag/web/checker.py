"""Checking many addresses at once, with what earlier runs have learnt."""

import asyncio
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from ipaddress import ip_address
from typing import NamedTuple

from yarl import URL

from vaultdag.sources.workers import Workers
from vaultdag.web.fetcher import Fetcher, Policy, open_fetcher
from vaultdag.web.hosts import REQUESTS_PER_HOST
from vaultdag.web.memory import Memory
from vaultdag.web.verdicts import NO_SUCH_NAME, Status, Verdict

_MOST_HOSTS_AT_ONCE = 60  # which keeps within the 256 open files that macOS allows a process
_MOST_NAMES_TRIED = 3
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
        return asyncio.run(check())
    with ThreadPoolExecutor(1) as thread:  # The caller's own loop cannot be entered again.
        return thread.submit(asyncio.run, check()).result()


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
        self._names_known_alive: set[str] = set()

    async def run(self) -> CheckResult:
        """Check every address, starting with the hosts that have the most."""
        queues = iter(sorted(self._queue_by_host().values(), key=len, reverse=True))
        await asyncio.gather(*(self._work_through(queues) for _ in range(_MOST_HOSTS_AT_ONCE)))

        is_offline = self._fetcher.has_tried and not await self._has_network()
        for address, verdict in self._verdicts.items():
            if verdict is NO_SUCH_NAME and is_offline:
                self._verdicts[address] = _NO_NETWORK
            elif verdict is NO_SUCH_NAME:
                self._memory.remember(address, verdict)
        return CheckResult(self._verdicts, is_offline)

    def _queue_by_host(self) -> dict[str, list[str]]:
        """Settle the addresses that need no request, and return the others by their hosts."""
        queues: dict[str, list[str]] = {}
        for address in self._addresses:
            try:
                url = URL(address)
                host = url.raw_host or ""
                verdict = self._fetcher.refuse(url) or self._memory.recall(address)
            except ValueError:
                self._verdicts[address] = _MALFORMED
                continue
            if verdict is None:
                queues.setdefault(host, []).append(address)
                continue
            self._verdicts[address] = verdict
            if verdict.status is Status.ALIVE:
                self._names_known_alive.add(host)
        return queues

    async def _work_through(self, queues: Iterator[list[str]]) -> None:
        """Take one host's addresses after another, until no host is left."""
        for queue in queues:
            addresses = iter(queue)
            await asyncio.gather(*(self._check_each(addresses) for _ in range(REQUESTS_PER_HOST)))

    async def _check_each(self, addresses: Iterator[str]) -> None:
        """Check addresses one at a time, and remember each verdict that is already certain."""
        for address in addresses:
            verdict = await self._fetcher.check(URL(address))
            self._verdicts[address] = verdict
            if verdict is not NO_SUCH_NAME:
                self._memory.remember(address, verdict)
            self._workers.report_progress(
                len(self._verdicts), len(self._addresses), "Checking web links"
            )

    async def _has_network(self) -> bool:
        """Return whether a server has answered, or else a name that was lately alive resolves."""
        if self._fetcher.has_had_answer:
            return True
        names = [name for name in sorted(self._names_known_alive) if not _is_ip_address(name)]
        attempts = (self._fetcher.can_resolve(name) for name in names[:_MOST_NAMES_TRIED])
        return any(await asyncio.gather(*attempts))


def _is_ip_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
