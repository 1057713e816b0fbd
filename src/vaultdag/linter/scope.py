"""Which files and rules a lint run reports on."""

from collections.abc import Collection

from vaultdag.findings.finding import Finding
from vaultdag.text import fold


class Scope:
    """A choice of files and rules. It narrows what is reported, never what links resolve to.

    Args:
        paths: Files and folders, from the vault's root. None at all, or the root's own path,
            which is empty, means the whole vault.
        select: The only rules to report. None at all means every rule that is turned on.
        ignore: Rules not to report.
    """

    def __init__(
        self,
        paths: Collection[str] = (),
        select: Collection[str] = (),
        ignore: Collection[str] = (),
    ) -> None:
        self.select = sorted(set(select))
        self.ignore = sorted(set(ignore))
        self._prefixes = () if "" in paths else tuple(f"{fold(path)}/" for path in paths)

    @property
    def names_rules(self) -> bool:
        """Whether it selects or ignores any rule."""
        return bool(self.select or self.ignore)

    def has_path(self, path: str) -> bool:
        """Return whether a file is one of the paths or lies under one, in any letter case."""
        return not self._prefixes or f"{fold(path)}/".startswith(self._prefixes)

    def has_rule(self, name: str) -> bool:
        """Return whether a rule's findings are reported."""
        if name in self.ignore:
            return False
        return not self.select or name in self.select

    def filter(self, findings: list[Finding]) -> list[Finding]:
        """Return those of the findings that lie in this scope."""
        if not self._prefixes and not self.names_rules:
            return findings
        return [
            finding
            for finding in findings
            if self.has_path(finding.path) and self.has_rule(finding.rule)
        ]
