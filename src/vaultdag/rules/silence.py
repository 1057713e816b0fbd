"""Findings that a note has asked not to get, by a property or a comment."""

import re

from vaultdag.notes.facts import Role
from vaultdag.vault.vault import Vault

_WHOLE_NOTE = 0
_EVERY_RULE = "all"


class Silences:
    def __init__(self, vault: Vault) -> None:
        self._silenced: set[tuple[str, int, str]] = set()
        for role in (Role.IGNORE, Role.IGNORE_HERE, Role.IGNORE_BELOW):
            for path, marks in vault.marked(role).items():
                for mark in marks:
                    line = _WHOLE_NOTE if role == Role.IGNORE else mark.line + (role == Role.IGNORE_BELOW)
                    rules = re.findall(r"[\w-]+", mark.text.lower()) or [_EVERY_RULE]
                    self._silenced.update((path, line, rule) for rule in rules)
        self.paths = {path for path, _, _ in self._silenced}

    def cover(self, path: str, line: int, rule: str) -> bool:
        return any(
            (path, at, name) in self._silenced for at in (line, _WHOLE_NOTE) for name in (rule, _EVERY_RULE)
        )
