"""The values that a vault's checks allow for a property, which an editor offers."""

from contextlib import suppress

from vaultdag.checks.conditions import Where
from vaultdag.errors import UsageError
from vaultdag.findings.recording_vault import RecordingVault
from vaultdag.index.index import Index
from vaultdag.index.store import Store
from vaultdag.sources.check_config import AllowedValue, CheckConfig


def list_allowed_values(index: Index, path: str, name: str) -> dict[AllowedValue, str]:
    """Return each value that a check allows for a note's property, with that check's name.

    `name` is in lower case. While a note's properties are half typed and invalid, nobody can tell
    which checks select it, so all of them count.
    """
    if path in index.unchecked:
        return {}
    allowed: dict[AllowedValue, str] = {}
    for check in index.config.checks:
        configs = [each for each in check.properties if each.name.lower() == name]
        values = [value for config in configs for value in config.values]
        if values and (path in index.broken or _selects(index, check, path)):
            for value in values:
                allowed.setdefault(value, check.name)
    return allowed


def _selects(index: Index, check: CheckConfig, path: str) -> bool:
    """Return whether a check selects a note. A faulty one does not, and `lint` says why."""
    if check.where is None:
        return True
    with suppress(UsageError):
        return Where(check.where).selects(RecordingVault(index, Store().relation("readers")), path)
    return False
