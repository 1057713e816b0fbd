"""A vault's findings, which are stored with its index and checked again only where it changed.

The rules, and what they need, are slow to import. So they are imported inside the methods that
run them, and a run in which nothing has changed never pays for them.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from itertools import chain
from typing import TYPE_CHECKING

from vaultdag.errors import StateError
from vaultdag.findings.finding import Finding, LintResult
from vaultdag.index.delta import Delta, Subscriber, Topic, make_key
from vaultdag.index.index import Index
from vaultdag.index.schema import LinterTables, NoteRuleTables, Row
from vaultdag.index.terms import Trait
from vaultdag.linter.scope import Scope
from vaultdag.linter.stored_findings import pack_by_path, unpack_rows
from vaultdag.sources.shared_state import ACCEPTED, STATE_FOLDER, is_ledger, read_state
from vaultdag.syntax.file_names import TRASH, is_note

if TYPE_CHECKING:
    from vaultdag.findings.accepted import Accepted
    from vaultdag.findings.context import Context
    from vaultdag.findings.note_rule import NoteRule
    from vaultdag.findings.rule import Rule, VaultRule
    from vaultdag.findings.web_check import WebCheck
    from vaultdag.sources.config import Config
    from vaultdag.sources.renames import FileMoves, MoveHistory


class Linter:
    """Answers for one index's findings, and brings those that it has stored up to date first.

    A file rule's findings are stored by file. A file that a change has touched is checked when
    somebody asks about it, and is marked as waiting until then. A vault rule's findings are stored
    by rule, and the rule runs again when a change affects something that it depends on. Those
    of the vault's checks and of `plugins` are kept by `note_findings.py`, and `today` sets their
    clock.
    """

    def __init__(
        self, index: Index, *, plugins: Sequence["NoteRule"] = (), today: date | None = None
    ) -> None:
        self.index = index
        self._plugins = plugins
        self._today = today
        self._rules: Mapping[str, Rule] = {}
        self._config_of_rules: Config | None = None
        self._tables = index.open_tables(LinterTables)
        self._move_history: MoveHistory | None = None
        self._accepted: Accepted | None = None

    @property
    def rules(self) -> Mapping[str, "Rule"]:
        """The vault's rules by name: those that are built in, its checks, and the plugins."""
        if self._config_of_rules is not self.index.config:
            from vaultdag.rules.table import build_rule_table

            self._rules = build_rule_table(self.index.config, self._plugins)
            self._config_of_rules = self.index.config
        return self._rules

    def for_index(self, index: Index) -> "Linter":
        """Return a linter for another index, such as a preview, with the same plugins and clock."""
        return Linter(index, plugins=self._plugins, today=self._today)

    def lint(
        self, scope: Scope, *, show_accepted: bool = False, web: "WebCheck | None" = None
    ) -> LintResult:
        """Return the findings in a scope that are not accepted, or all of them, with the counts."""
        findings = self.findings(scope, web)
        new = self._select_new(findings)
        checks = [check.name for check in self.index.config.checks]
        return LintResult(
            findings=findings if show_accepted else new,
            note_count=self._tables.note_count.get(),
            node_count=self.index.node_count,
            excluded=self._tables.excluded_count.get(),
            accepted=len(findings) - len(new),
            fail_on=self.index.config.fail_on,
            web=None if web is None else web.counts,
            own_rules=frozenset(checks + [plugin.name for plugin in self._plugins]),
        )

    def findings(self, scope: Scope, web: "WebCheck | None" = None) -> list[Finding]:
        """Return every finding in a scope, accepted or not, sorted by file and line.

        Dead links are among them only if `web` has their verdicts. Those are never stored here.
        """
        self.check_vault()
        due = self._find_touched_files().union(self._tables.waiting_files)
        wanted = {path for path in due if scope.has_path(path)}
        self._catch_up_files(check_now=wanted, check_later=due - wanted)
        findings = self._read_all_stored()
        if scope.names_rules:
            from vaultdag.linter.engine import run_disabled_rules

            if more := list(run_disabled_rules(self.make_context(), scope, self.rules)):
                findings = sorted(findings + more)
        if web is not None:
            from vaultdag.linter.web_findings import report_dead_links

            findings = sorted(findings + report_dead_links(self.index, scope, web))
        return scope.filter(findings)

    def findings_in(self, path: str) -> list[Finding]:
        """Return one file's findings that are not accepted.

        This is quick enough for each keystroke, because the vault rules do not run: their findings
        stand as `check_vault` last left them.
        """
        touched = self._find_touched_files()
        is_due = path in touched or path in self._tables.waiting_files
        wanted = {path} if is_due else set()
        self._catch_up_files(check_now=wanted, check_later=touched - wanted)
        self._catch_up_notes(only=path)
        findings = unpack_rows(self._read_rows(path))
        return self._select_new(findings) if findings else []

    def check_vault(self) -> None:
        """Run the vault rules, checks and plugins that any changes may have affected."""
        has_checked_notes = self._catch_up_notes()
        delta = self.index.pending_delta(Subscriber.VAULT_RULES)
        if delta is not None and has_checked_notes:
            delta = delta.merge(Delta.empty())  # a copy, since what is stored must not change
            delta.add_subjects(Topic.CHECKED_NOTES)
        if delta is not None and not delta:
            return
        self._update_moves()
        if delta is None or self._may_affect_vault_rules(delta):
            self._catch_up_vault_rules(delta)
            self._update_counts()
        self.index.mark_caught_up(Subscriber.VAULT_RULES)

    def make_context(self) -> "Context":
        """Return a context for running rules, or asking them for fixes, on the index as it is."""
        from vaultdag.findings.context import Context
        from vaultdag.sources.renames import MoveHistory

        if self._move_history is None:
            self._move_history = MoveHistory(self._tables.moves.get(), self.index.file_at)
        return Context(self.index, self._move_history, self._today)

    def load_accepted(self) -> "Accepted":
        """Return the accepted findings, under the paths that their files have now."""
        from vaultdag.findings.accepted import decode_accepted
        from vaultdag.linter.renames import follow_renames

        data = read_state(self.index.files, ACCEPTED)
        if self._accepted is None or self._accepted.data != data:
            self._accepted = decode_accepted(data)
        return follow_renames(self.index, self._accepted, self._tables.moves.get)

    def find_links_to_deleted(self, paths: Iterable[str]) -> list[Finding]:
        """Return the new `broken-link` findings, if just these files are known to be deleted.

        Nothing is stored, since the caller knows of deletions that the vault does not show.
        """
        from vaultdag.findings.context import Context
        from vaultdag.linter.engine import apply_settings
        from vaultdag.rules.broken_link import broken_link
        from vaultdag.sources.renames import MoveHistory

        context = Context(self.index, MoveHistory(dict.fromkeys(paths), self.index.file_at))
        findings = apply_settings(self.index, broken_link, broken_link.check_all(context))
        return self._select_new(sorted(findings))

    def _select_new(self, findings: list[Finding]) -> list[Finding]:
        """Return those of some findings that are not accepted."""
        if read_state(self.index.files, ACCEPTED) is None:
            return findings
        return self.load_accepted().select_new(findings)

    # Reading what is stored

    def _read_all_stored(self) -> list[Finding]:
        """Return all the stored findings, sorted."""
        # Each file's rows are stored sorted, so only those that other rules add to need sorting.
        rows_by_path = self._tables.file_findings.whole().copy()
        others = [self._note_findings, *self._tables.vault_findings.whole().values()]
        for path in set(chain.from_iterable(others)):
            rows_by_path[path] = self._read_rows(path)
        return unpack_rows(chain.from_iterable(rows_by_path[path] for path in sorted(rows_by_path)))

    def _read_rows(self, path: str) -> list[Row]:
        """Return one file's stored findings, of every type of rule, sorted."""
        rows = [*self._tables.file_findings.get(path, ()), *self._note_findings.get(path, ())]
        for rows_by_path in self._tables.vault_findings.whole().values():
            rows.extend(rows_by_path.get(path, ()))
        return sorted(rows)

    # File rules

    def _find_touched_files(self) -> set[str]:
        """Return the files that changes have touched since the file rules last caught up."""
        delta = self.index.pending_delta(Subscriber.FILE_RULES)
        if delta is None:  # nothing that is stored can be trusted
            return {*self.index.all_paths, *self._tables.file_findings}
        return delta.files | self._find_files_affected_through_queries(delta)

    def _find_files_affected_through_queries(self, delta: Delta) -> set[str]:
        """Return the queries that may match anew, and the notes that one may have come to name."""
        index = self.index
        affected: set[str] = set()
        if delta.affects(Topic.NAMES, Topic.VOCABULARY):
            affected |= index.files_with(Trait.HAS_QUERY)
        elif delta.affects(Topic.BROKEN_LINKS) and index.count_files_with(Trait.HAS_QUERY):
            from vaultdag.references.in_vault import find_queries_of_linked_names

            affected |= find_queries_of_linked_names(index, delta)
        if delta.affects(Topic.QUERIES):
            affected |= index.files_with(Trait.LINKS_TO_NO_FILE)
        return affected

    def _catch_up_files(self, *, check_now: set[str], check_later: set[str]) -> None:
        """Check some of the touched files, and mark the others as waiting to be checked."""
        self._mark_as_waiting(check_later)
        if check_now:
            self._run_file_rules(check_now)
        self.index.mark_caught_up(Subscriber.FILE_RULES)

    def _mark_as_waiting(self, paths: Iterable[str]) -> None:
        """Have these files checked the next time that somebody asks about them."""
        self._tables.waiting_files.update(dict.fromkeys(paths, True))

    def _run_file_rules(self, paths: set[str]) -> None:
        """Run every file rule on these files, and store what they find."""
        from vaultdag.findings.rule import FileRule
        from vaultdag.linter.engine import apply_settings, list_enabled_rules

        context = self.make_context()
        findings = (
            apply_settings(self.index, rule, rule.check_files(context, paths))
            for rule in list_enabled_rules(self.index.config, self.rules)
            if isinstance(rule, FileRule)
        )
        rows_by_path = pack_by_path(chain.from_iterable(findings))
        for path in paths:
            self._tables.file_findings.put(path, sorted(rows_by_path.get(path, ())))
            self._tables.waiting_files.put(path, value=False)

    # Checks and plugins

    @property
    def _has_note_rules(self) -> bool:
        return bool(self.index.config.checks or self._plugins)

    @property
    def _note_findings(self) -> Mapping[str, list[Row]]:
        """Their stored findings by path. Those that an earlier run's plugins left do not count."""
        return self.index.open_tables(NoteRuleTables).findings if self._has_note_rules else {}

    def _catch_up_notes(self, *, only: str | None = None) -> bool:
        """Check the notes that changes have affected, or just one. Return whether any were."""
        if not self._has_note_rules:
            return False
        from vaultdag.linter.note_findings import NoteFindings

        note_findings = NoteFindings(self.index, self._today)
        waiting = note_findings.mark_waiting_notes(self._plugins)
        if only is not None:
            waiting = waiting & {only}
        if waiting:
            note_findings.check(waiting, self.rules)
        return bool(waiting)

    # Vault rules

    def _may_affect_vault_rules(self, delta: Delta) -> bool:
        """Return False if no rule need even be imported, as when files were only touched."""
        if delta.files or delta.nodes:
            return True
        return not delta.subject_keys.isdisjoint(self._tables.vault_dependencies.get())

    def _catch_up_vault_rules(self, delta: Delta | None) -> None:
        """Run the vault rules that a delta has made out of date. None means all of them."""
        from vaultdag.findings.rule import VaultRule
        from vaultdag.linter.engine import list_enabled_rules

        context = self.make_context()
        dependency_keys: set[str] = set()
        for rule in list_enabled_rules(self.index.config, self.rules):
            if not isinstance(rule, VaultRule):
                continue
            dependencies = rule.watch_dependencies(self.index)
            dependency_keys.update(make_key(subject) for subject in dependencies)
            if delta is None or delta.affects(*dependencies) or self._has_reported(rule, delta):
                self._run_vault_rule(rule, context)
        self._tables.vault_dependencies.set(dependency_keys)

    def _has_reported(self, rule: "VaultRule", delta: Delta) -> bool:
        """Return whether a vault rule has findings in a file that a delta has changed."""
        reported = self._tables.vault_findings.get(rule.name, {})
        return not reported.keys().isdisjoint(delta.files)

    def _run_vault_rule(self, rule: "VaultRule", context: "Context") -> None:
        """Run one vault rule, and store what it finds."""
        from vaultdag.linter.engine import apply_settings

        findings = list(rule.check_all(context))
        # A file whose findings are all silenced is stored too, with no rows. An edit to it may
        # remove the silence, and must then make the rule run again.
        rows_by_path: dict[str, list[Row]] = {finding.path: [] for finding in findings}
        rows_by_path.update(pack_by_path(apply_settings(self.index, rule, findings)))
        self._tables.vault_findings[rule.name] = rows_by_path

    def _update_counts(self) -> None:
        """Store how many notes there are, and how many of them are excluded."""
        index = self.index
        self._tables.note_count.set(index.count_files_with(Trait.NOTE) - len(index.reports))
        excluded = [path for path in index.files_with(Trait.EXCLUDED) if is_note(path)]
        self._tables.excluded_count.set(len(excluded))

    # Moves

    def _update_moves(self) -> None:
        """Store where files have gone. If that is news, mark the files that it may concern.

        Only a link or an input that leads nowhere needs to know, or a query or an accepted finding,
        so without one nothing is asked.
        """
        unresolved = self.index.files_with(
            Trait.HAS_BROKEN_LINK, Trait.HAS_UNKNOWN_INPUT, Trait.HAS_QUERY
        )
        if not unresolved and ACCEPTED not in self.index.hidden_files_in(f"{STATE_FOLDER}/"):
            return
        moves = find_moves(self.index)
        if moves != self._tables.moves.get():
            self._tables.moves.set(moves)
            self._move_history = None
            self._mark_as_waiting(unresolved)


def find_moves(index: Index) -> "FileMoves":
    """Return the moves and deletions that git, the review ledger or the trash shows."""
    from vaultdag.index.git_moves import find_git_moves

    moves = _find_trashed_notes(index) | find_git_moves(index)
    if any(is_ledger(path) for path in index.hidden_files_in(f"{STATE_FOLDER}/")):
        from vaultdag.freshness.loader import load_tracker

        with suppress(StateError):  # a damaged ledger is for `stale` to report
            moves |= load_tracker(index).moves
    return moves


def _find_trashed_notes(index: Index) -> "FileMoves":
    """Return the notes in the vault's trash as deletions, so that none is taken for unwritten."""
    trashed = index.hidden_files_in(f"{TRASH}/")
    return {path.removeprefix(f"{TRASH}/"): None for path in trashed if is_note(path)}
