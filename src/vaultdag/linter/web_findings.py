"""Choosing the web addresses to check, and reporting those that proved dead. Nothing is fetched."""

import sys
from collections.abc import Callable, Iterator

from vaultdag.findings.finding import Finding
from vaultdag.findings.web_check import Status, WebCheck
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.linter.engine import apply_settings_in_scope
from vaultdag.linter.scope import Scope
from vaultdag.rules.dead_url import dead_url, report_dead_address
from vaultdag.syntax.file_names import is_canvas
from vaultdag.syntax.web_addresses import WebAddress, find_web_addresses


def list_addresses(
    index: Index, scope: Scope, is_wanted: Callable[[str], bool]
) -> dict[str, list[str]]:
    """Return the addresses that would be reported if they were dead, by the files that are wanted.

    So whatever silences the rule also keeps an address from being fetched.
    """
    if not scope.has_rule(dead_url.name):
        return {}
    addresses_by_path = {}
    files = {*index.files_with(Trait.NOTE), *filter(is_canvas, index.paths)}
    for path in sorted(files - dead_url.skipped_files(index)):
        if not scope.has_path(path) or not is_wanted(path):
            continue
        candidates = [
            Finding.at(path, address, "", subject=address.page)
            for address in _read_addresses(index, path)
        ]
        reportable = apply_settings_in_scope(index, dead_url, candidates, scope)
        # Interning keeps one copy of an address, however many notes and tables hold it.
        if addresses := {sys.intern(finding.subject) for finding in reportable}:
            addresses_by_path[path] = sorted(addresses)
    return addresses_by_path


def report_dead_links(index: Index, scope: Scope, web: WebCheck) -> list[Finding]:
    """Return a finding for each place where an address stands that a check found dead."""
    return list(apply_settings_in_scope(index, dead_url, _find_dead_links(index, web), scope))


def _find_dead_links(index: Index, web: WebCheck) -> Iterator[Finding]:
    """Yield the findings before any settings. Only the files with a dead address are read again."""
    for path in web.addresses_by_path:
        dead = set(web.list_addresses(path, Status.DEAD))
        if not dead or not index.has_file(path):
            continue
        for address in _read_addresses(index, path):
            if address.page in dead:
                yield report_dead_address(path, address, web.verdicts[address.page])


def _read_addresses(index: Index, path: str) -> list[WebAddress]:
    """Return the addresses in a file. One that cannot be read is left to `unreadable-file`."""
    try:
        return find_web_addresses(index.files.read(path), path)
    except OSError:
        return []
