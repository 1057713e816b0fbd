"""Checking the addresses of one vault, with its settings and what earlier runs have learnt."""

import os
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

from vaultdag import log
from vaultdag.errors import ConfigError
from vaultdag.expressions.errors import ExpressionError
from vaultdag.expressions.patterns import is_match
from vaultdag.expressions.values import Regex
from vaultdag.findings.web_check import Status, WebCheck
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.workers import Workers
from vaultdag.web import names
from vaultdag.web.checker import check_addresses
from vaultdag.web.fetcher import Policy

_NO_NETWORK = "no web server could be reached, so no link is reported as dead. Is there a network?"


def check_vault_addresses(
    addresses_by_path: Mapping[str, Collection[str]],
    *,
    exclude: Sequence[str],
    allow_private: bool,
    cache_folder: str | None,
    workers: Workers,
    notify: Callable[[str], None],
) -> WebCheck:
    """Return the verdicts on some notes' addresses. With no `cache_folder`, none is remembered."""
    addresses = dict.fromkeys(one for many in addresses_by_path.values() for one in many)
    policy = Policy(allow_private, partial(_is_excluded, exclude), names.look_up_in_system)
    # A private address may lie behind any name or redirect, so the two kinds of run share nothing.
    file_name = "web-private.sqlite" if allow_private else "web.sqlite"
    location = cache_folder and os.path.join(cache_folder, file_name)

    result = check_addresses(addresses, policy, location, workers)

    if result.is_offline:
        notify(_NO_NETWORK)
    web = WebCheck(addresses_by_path, result.verdicts)
    _log_doubts(web)
    return web


def _log_doubts(web: WebCheck) -> None:
    """Say why each address has no verdict, but not which it is, since it may hold a secret."""
    for path in web.addresses_by_path:
        for address in web.list_addresses(path, Status.UNKNOWN, Status.SKIPPED):
            status, reason = web.verdicts[address]
            outcome = "skipped" if status is Status.SKIPPED else "could not tell for"
            log.info("%s: %s an address: %s", path, outcome, reason)


def _is_excluded(patterns: Sequence[str], address: str) -> bool:
    """Return whether one of the `web-exclude` patterns is found in an address."""
    try:
        return any(is_match(Regex(pattern, ""), address) for pattern in patterns)
    except ExpressionError as error:
        raise ConfigError(f'{FILE_NAME}: "web-exclude": {error}') from None
