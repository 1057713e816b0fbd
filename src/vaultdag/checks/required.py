"""Required properties, for both a check's `required` and a folder's `require`."""

from collections.abc import Iterable

from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings
from vaultdag.syntax.facts import FileFacts, MarkerRole
from vaultdag.syntax.properties import Properties


def has_unknown_properties(facts: FileFacts) -> bool:
    """Return whether a note's properties can only be guessed at. Another rule then says why.

    To Obsidian, a note whose block is never closed has no properties at all, which is no guess.
    """
    fault = facts.fault
    return fault is not None and fault.role is not MarkerRole.UNCLOSED


def find_missing_properties(path: str, properties: Properties, names: Iterable[str]) -> Findings:
    """Yield a finding for each of these properties that a note lacks, or leaves empty."""
    for name in names:
        lower_name = name.lower()
        if properties.has_entries(lower_name):
            continue
        message = f'the property "{name}" is required here'
        place = None
        if pairs := properties.find_pairs(lower_name):
            key, _ = pairs[0]
            place = properties.locate(key)
            message += ", and is empty"
        yield Finding.at(path, place, message, subject=lower_name, group=name)
