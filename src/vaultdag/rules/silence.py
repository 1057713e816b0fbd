"""Findings that a note has asked not to get, by a property or a comment."""

import re

from vaultdag.notes.facts import Role
from vaultdag.notes.properties import Name
from vaultdag.vault.vault import Vault

_WHOLE_NOTE = 0
_EVERY_RULE = "all"


class Silences:
    def __init__(self, vault: Vault) -> None:
        self._silenced: set[tuple[str, int, str]] = set()
        for path, values in vault.valued(Name.IGNORE).items():
            self._add(path, _WHOLE_NOTE, " ".join(value.text for value in values))
        for role in (Role.IGNORE_HERE, Role.IGNORE_BELOW):
            for path, markers in vault.marked(role).items():
                for marker in markers:
                    self._add(path, marker.line + (role == Role.IGNORE_BELOW), marker.text)
        self.paths = {path for path, _, _ in self._silenced}

    def _add(self, path: str, line: int, text: str) -> None:
        self._silenced.update(
            (path, line, rule) for rule in re.findall(r"[\w-]+", text.lower()) or [_EVERY_RULE]
        )

    def cover(self, path: str, line: int, rule: str) -> bool:
        return any(
            (path, at, name) in self._silenced for at in (line, _WHOLE_NOTE) for name in (rule, _EVERY_RULE)
        )
