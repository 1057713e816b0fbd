"""The type of rule that a vault's checks and plugins are."""

from collections.abc import Callable

from vaultdag.findings.context import Context
from vaultdag.findings.recording_vault import RecordingVault
from vaultdag.findings.rule import Findings, Rule, RuleOptions
from vaultdag.index.store import Store
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity

NoteCheck = Callable[[RecordingVault, str], Findings]


class NoteRule(Rule):
    """A rule that looks at one note at a time, and again whenever something that it read changes.

    It may read any part of the vault, but reports only on the note that it was given. `identity`
    is any text that changes when the rule does, such as a checksum of its source.
    """

    def __init__(
        self,
        name: str,
        severity: Severity,
        check: NoteCheck,
        *,
        docstring: str | None,
        identity: str,
        options: RuleOptions | None = None,
    ) -> None:
        super().__init__(name, severity, docstring, options or {})
        self.check = check
        self.identity = identity

    def check_all(self, context: Context) -> Findings:
        """Yield the rule's findings in every note, without using or changing what is stored."""
        index = context.index
        notes = index.checked_files_with(Trait.NOTE)
        readers = Store().relation("readers")
        vault = RecordingVault(index, readers, today=context.today)
        for path in notes:  # This pass only learns what each note claims.
            list(self.check(vault, path))
            readers.refile(path, set(), vault.take_reads())
        vault = RecordingVault(index, readers, today=context.today)
        for path in notes:
            yield from self.check(vault, path)
