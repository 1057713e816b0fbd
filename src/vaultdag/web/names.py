"""Resolving each name once, so that a connection goes to the very addresses that were judged."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress

from aiohttp.abc import AbstractResolver, ResolveResult

from vaultdag.web.urls import is_ip_address

# Returns a host's IP addresses, or raises `socket.gaierror`.
LookUp = Callable[[str], Awaitable[list[str]]]


async def look_up_in_system(host: str) -> list[str]:
    """Return a host's IP addresses, as this machine's own resolver gives them."""
    rows = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in rows))


class PinnedResolver(AbstractResolver):
    """Gives the same answer for a name throughout a run.

    Otherwise a name could lead to a public address when it is judged, and to a private one a moment
    later, when it is connected to.
    """

    def __init__(self, look_up: LookUp) -> None:
        self._look_up = look_up
        self._lookups: dict[str, asyncio.Future[list[str]]] = {}

    async def find_addresses(self, host: str) -> list[str]:
        """Return a host's IP addresses. Raise `socket.gaierror` if it has none."""
        if is_ip_address(host):
            return [host]
        if host not in self._lookups:
            self._lookups[host] = asyncio.ensure_future(self._look_up(host))
        # One caller's timeout must not cancel the lookup for the others.
        return await asyncio.shield(self._lookups[host])

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        """Return a host's addresses in the form that aiohttp connects to."""
        return [
            ResolveResult(
                hostname=host,
                host=address,
                port=port,
                family=socket.AF_INET6 if ":" in address else socket.AF_INET,
                proto=0,
                flags=socket.AI_NUMERICHOST,
            )
            for address in await self.find_addresses(host)
        ]

    async def connect_and_close(self, host: str, port: int) -> None:
        """Open a connection to a host, and close it unused. Raise OSError if that fails."""
        for address in await self.find_addresses(host):
            with suppress(OSError):
                _, writer = await asyncio.open_connection(address, port)
                writer.close()
                return
        raise ConnectionError(host)

    async def close(self) -> None:
        """Give up the lookups that have not finished."""
        for lookup in self._lookups.values():
            lookup.cancel()
        await asyncio.gather(*self._lookups.values(), return_exceptions=True)
