"""Choosing the web addresses that a change has added to a note."""

from collections.abc import Collection, Mapping

from vaultdag.since.base import Base
from vaultdag.syntax.web_addresses import find_web_addresses


def is_changed(path: str, bases: list[Base]) -> bool:
    """Return whether a file differs from what each of the bases had at its path."""
    return all(path in base.versions for base in bases)


def select_new_addresses(
    addresses_by_path: Mapping[str, Collection[str]], bases: list[Base]
) -> dict[str, list[str]]:
    """Return the addresses of changed notes that no base had in that note, following renames."""
    new = {}
    for path, addresses in addresses_by_path.items():
        earlier_texts = [base.versions.get(base.path_then(path)) or b"" for base in bases]
        earlier = {each.page for text in earlier_texts for each in find_web_addresses(text, path)}
        new[path] = [address for address in addresses if address not in earlier]
    return new
