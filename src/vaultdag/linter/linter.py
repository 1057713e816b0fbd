"""A vault's findings. They are stored with the index, and only what a delta touches is checked again."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from vaultdag.errors import StateError
from vaultdag.findings.accepted import Accepted
from vaultdag.findings.finding import Finding, LintResult
from vaultdag.groups import by_key
from vaultdag.index.index import Index
from vaultdag.index.store import Cell, Table
from vaultdag.index.terms import Trait
from vaultdag.sources.config import OFF
from vaultdag.sources.shared_state import ACCEPTED, STATE_FOLDER, is_ledger, read_state
from vaultdag.syntax.file_names import is_note
from vaultdag.text import fold

if TYPE_CHECKING:
    from vaultdag.findings.rule import Context
    from vaultdag.sources.renames import Fates

Names = Collection[str]
Rows = list[tuple[Any, ...]]  # findings, as they are stored
_FILE_RULES, _VAULT_RULES = "file rules", "vault rules"


class Scope:
    """Which findings a run is about. Paths narrow what is reported, never what is resolved."""

    def __init__(self, paths: Names = (), select: Names = (), ignore: Names = ()) -> None:
        self.select, self.ignore = sorted(select), sorted(ignore)
        self._prefixes = () if "" in paths else tuple(f"{fold(path)}/" for path in paths)

    def has_path(self, path: str) -> bool:
        return not self._prefixes or f"{fold(path)}/".startswith(self._prefixes)

    def has_rule(self, name: str) -> bool:
        return name not in self.ignore and (not self.select or name in self.select)

    def narrowed(self, findings: list[Finding]) -> list[Finding]:
        if not (self._prefixes or self.select or self.ignore):
            return findings
        return [
            found for found in findings if self.has_path(found.path) and self.has_rule(found.rule)
        ]


class Linter:
    """The rules are imported only when something must be checked, which keeps an unchanged run quick."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self._by_file: Table[Rows] = index.store.table("findings")
        self._waiting: Table[bool] = index.store.table("files to check")
        # For each rule of the whole vault, by each path that it reported, even if that was then silenced.
        self._by_rule: Table[dict[str, Rows]] = index.store.table("vault findings")
        self._known_fates: Cell[dict[str, str]] = Cell(index.store, "fates", {})
        self._counts: Cell[tuple[int, int]] = Cell(
            index.store, "counts", (0, 0)
        )  # notes, and those excluded
        self._fates: Fates | None = None
        self._last_accepted: Accepted | None = None

    def lint(self, scope: Scope, *, show_accepted: bool = False) -> LintResult:
        findings = self.findings(scope)
        new, (notes, excluded) = self._accepted().without(findings), self._counts.get()
        counts = notes, self.index.node_count, excluded, len(findings) - len(new)
        return LintResult(findings if show_accepted else new, *counts, self.index.config.fail_on)

    def findings(self, scope: Scope) -> list[Finding]:
        """Accepted or not."""
        self.check_vault()
        due = self._newly_due().union(self._waiting)
        self._check_files(set(filter(scope.has_path, due)), due)
        by_path = self._by_file.whole().copy()  # whose rows are stored in order
        by_path |= {path: self._rows(path) for found in self._by_rule.values() for path in found}
        findings = [Finding._make(row) for path in sorted(by_path) for row in by_path[path]]
        selected = self._turned_off(scope)
        return scope.narrowed(sorted(findings + selected) if selected else findings)

    def findings_in(self, path: str) -> list[Finding]:
        """One file's that are not accepted. The rules of the whole vault stand as they last ran."""
        due = self._newly_due()
        self._check_files({path} if path in due or path in self._waiting else set(), due)
        return (
            self._accepted().without(list(map(Finding._make, rows)))
            if (rows := self._rows(path))
            else []
        )

    def _rows(self, path: str) -> Rows:
        return sorted(
            row for rows in (self._by_file, *self._by_rule.values()) for row in rows.get(path, ())
        )

    def _accepted(self) -> Accepted:
        """Read again only when the file has changed."""
        data = read_state(self.index.files, ACCEPTED)
        if self._last_accepted is None or self._last_accepted.data != data:
            self._last_accepted = Accepted(self.index.files)
        return self._last_accepted

    def context(self) -> "Context":
        from vaultdag.findings.rule import Context
        from vaultdag.sources.renames import Fates

        self._fates = self._fates or Fates(self._known_fates.get(), self.index.file_at)
        return Context(self.index, self._fates)

    def check_vault(self) -> None:
        index, delta = self.index, self.index.unseen_by(_VAULT_RULES)
        if delta is not None and not delta:
            return
        from vaultdag.linter.engine import check, enabled_rules, judged

        self._learn_fates()
        context = self.context()
        for rule in (rule for rule in enabled_rules(index.config) if not rule.traits):
            topics, reported = set(rule.needs(index)), self._by_rule.get(rule.name, {})
            if delta is None or topics & delta.topics or reported.keys() & delta.files:
                findings = list(check(context, rule))
                silenced: dict[str, Rows] = {found.path: [] for found in findings}
                self._by_rule[rule.name] = silenced | _by_path(judged(index, rule, findings))
        notes = len(index.filed.get(Trait.NOTE, ())) - len(index.reports)
        self._counts.set((notes, sum(map(is_note, index.filed.of(Trait.EXCLUDED)))))
        index.mark_seen(_VAULT_RULES)

    def _newly_due(self) -> set[str]:
        delta = self.index.unseen_by(_FILE_RULES)
        return {*self.index.signatures, *self._by_file} if delta is None else delta.files

    def _check_files(self, paths: set[str], due: set[str]) -> None:
        """The others that are due wait until someone asks about them."""
        self._waiting.update(dict.fromkeys(due - paths, True))
        if paths:
            self._check(paths)
        self.index.mark_seen(_FILE_RULES)

    def _check(self, paths: set[str]) -> None:
        from vaultdag.linter.engine import check, enabled_rules, judged

        index, context = self.index, self.context()
        rules = (rule for rule in enabled_rules(index.config) if rule.traits)
        by_path = _by_path(
            f for rule in rules for f in judged(index, rule, check(context, rule, paths))
        )
        for path in paths:
            self._by_file.put(path, sorted(by_path.get(path, ())))
            self._waiting.put(path, False)

    def _learn_fates(self) -> None:
        """Only what leads nowhere needs to know where files went."""
        index = self.index
        if not (dangling := index.filed.of(Trait.DANGLING) | index.filed.of(Trait.UNKNOWN)):
            return
        from vaultdag.index.git_moves import git_fates

        fates = git_fates(index)
        if any(map(is_ledger, index.probes.files_in(f"{STATE_FOLDER}/"))):
            from vaultdag.freshness.stamp_import import tracker_of

            with suppress(StateError):  # a damaged ledger is for `stale` to report
                fates |= tracker_of(index).fates
        if fates != self._known_fates.get():
            self._known_fates.set(fates)
            self._fates = None
            self._waiting.update(dict.fromkeys(dangling, True))

    def _turned_off(self, scope: Scope) -> list[Finding]:
        """Rules that are selected, though the configuration has turned them off."""
        if not scope.select and not scope.ignore:
            return []
        from vaultdag.linter.engine import check, judged
        from vaultdag.rules.table import rules_named

        index, config, context = self.index, self.index.config, self.context()
        off = (
            r
            for r in rules_named([*scope.select, *scope.ignore])
            if config.rules.get(r.name) == OFF
        )
        found = (
            f for rule in off for f in judged(index, rule, check(context, rule), is_selected=True)
        )
        return [
            f
            for f in found
            if not any(f.rule in folder.rules for folder in config.folders_over(f.path))
        ]


def _by_path(findings: Iterable[Finding]) -> dict[str, Rows]:
    return by_key((finding.path, tuple(finding)) for finding in findings)
