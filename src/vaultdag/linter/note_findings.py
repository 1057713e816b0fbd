"""The findings of a vault's own rules, each note's filed under all that was read to find them.

As in `linter.py`, whatever runs a rule is imported only once there is a note to check.
"""

import time
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from datetime import date
from typing import TYPE_CHECKING

from vaultdag.findings.finding import Finding
from vaultdag.index.delta import Delta, Subscriber
from vaultdag.index.index import Index
from vaultdag.index.schema import NoteRuleTables
from vaultdag.index.terms import Trait
from vaultdag.linter.stored_findings import pack_by_path, unpack_rows
from vaultdag.queries import reads
from vaultdag.syntax.file_names import is_note

if TYPE_CHECKING:
    from vaultdag.findings.note_rule import NoteRule
    from vaultdag.findings.recording_vault import RecordingVault
    from vaultdag.findings.rule import Rule


class NoteFindings:
    """Brings the stored findings of the `NoteRule`s up to date with the index and the clock."""

    def __init__(self, index: Index, today: date | None) -> None:
        self._index = index
        self._tables = index.open_tables(NoteRuleTables)
        self._today = today

    def mark_waiting_notes(self, plugins: Iterable["NoteRule"]) -> AbstractSet[str]:
        """Mark the notes whose findings may be out of date, and return all that are marked."""
        tables = self._tables
        # A check is one of the settings, and a change to those empties every table.
        identities = [(plugin.name, plugin.severity.value, plugin.identity) for plugin in plugins]
        basis = repr((identities, time.tzname, time.timezone))
        delta = self._index.pending_delta(Subscriber.NOTE_RULES)
        if delta is None or basis != tables.basis.get():
            self._mark_as_waiting(self._index.files_with(Trait.NOTE))
            self._mark_as_waiting({*tables.reads, *tables.findings})
        else:
            self._mark_as_waiting(self._find_affected_notes(delta))
        self._mark_as_waiting(self._find_notes_behind_the_clock())
        tables.basis.set(basis)
        self._index.mark_caught_up(Subscriber.NOTE_RULES)
        return set(tables.waiting_notes)

    def check(self, paths: AbstractSet[str], rules: Mapping[str, "Rule"]) -> None:
        """Check some notes, and then any that share, or shared, a claim with one of them."""
        from vaultdag.findings.note_rule import NoteRule
        from vaultdag.linter.engine import list_enabled_rules

        enabled = list_enabled_rules(self._index.config, rules)
        note_rules = [rule for rule in enabled if isinstance(rule, NoteRule)]
        rivals = self._run_pass(paths, note_rules)
        self._run_pass(rivals, note_rules)

    def _mark_as_waiting(self, paths: Iterable[str]) -> None:
        self._tables.waiting_notes.update(dict.fromkeys(paths, True))

    def _find_affected_notes(self, delta: Delta) -> set[str]:
        """Return the notes that a delta edited, and those that read anything it changed."""
        affected = self._tables.readers.of_any(reads.list_changed_keys(delta))
        affected.update(path for path in delta.edited if is_note(path))
        for path in delta.files - affected:
            # A finding carries its note's key, which another note can take away or give back.
            findings = unpack_rows(self._tables.findings.get(path, ()))
            if findings and findings[0].node != self._index.node_name(path):
                affected.add(path)
        return affected

    def _find_notes_behind_the_clock(self) -> set[str]:
        """Return the notes that read the time of day, or a date that is no longer today's."""
        today_key = reads.today_key(self._today or date.today())
        keys = {reads.NOW_KEY, *self._tables.clock_keys.get()} - {today_key}
        return self._tables.readers.of_any(keys)

    def _run_pass(self, paths: AbstractSet[str], rules: list["NoteRule"]) -> set[str]:
        """Check some notes, store what was found and read, and return the notes to check again.

        Nothing is stored until every note is checked, so a rule that raises leaves them waiting.
        """
        from vaultdag.findings.recording_vault import RecordingVault
        from vaultdag.linter.engine import apply_settings

        index = self._index
        vault = RecordingVault(index, self._tables.readers, today=self._today)
        reads_by_path: dict[str, set[str]] = {path: set() for path in paths}
        found: dict[NoteRule, list[Finding]] = {rule: [] for rule in rules}
        for path in sorted(index.files_with(Trait.NOTE, among=paths) - index.unchecked):
            for rule in rules:
                found[rule].extend(rule.check(vault, path))
            reads_by_path[path] = vault.take_reads_beyond(path)

        rows_by_path = pack_by_path(
            finding for rule in rules for finding in apply_settings(index, rule, found[rule])
        )
        for path in paths:
            self._tables.findings.put(path, sorted(rows_by_path.get(path, ())))
            self._tables.waiting_notes.put(path, value=False)
        self._record_day(vault)
        rivals = self._file_reads(reads_by_path)
        self._mark_as_waiting(rivals)
        return rivals

    def _record_day(self, vault: "RecordingVault") -> None:
        """Note the date that a pass went by, and forget each that no note is filed under."""
        tables = self._tables
        in_use = {key for key in tables.clock_keys.get() if key in tables.readers}
        tables.clock_keys.set(in_use | {reads.today_key(vault.today().date())})

    def _file_reads(self, reads_by_path: Mapping[str, set[str]]) -> set[str]:
        """File notes under what they read. Return those whose claims gained or lost a rival."""
        from vaultdag.findings.recording_vault import CLAIM_PREFIX

        readers = self._tables.readers
        changers: dict[str, set[str]] = {}  # by claim, the notes that made it or gave it up
        for path, new in reads_by_path.items():
            old = set(self._tables.reads.get(path, ()))
            if old == new:
                continue
            readers.refile(path, old, new)
            self._tables.reads.put(path, tuple(new))
            for key in old ^ new:
                if key.startswith(CLAIM_PREFIX):
                    changers.setdefault(key, set()).add(path)
        contested = [key for key, paths in changers.items() if len(paths | readers.of(key)) > 1]
        return readers.of_any(contested)
