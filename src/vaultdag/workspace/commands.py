"""The methods of a workspace that write.

Each plans an edit inside a transaction and commits it, which makes it one step of `undo`. With
`dry_run`, it returns the same result and writes nothing. Each imports the package that does its
work, so that `lint` never pays for `mv`.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from vaultdag.errors import VaultdagError
from vaultdag.findings.finding import HINT, Finding
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import PathLike, find_note, find_notes, relative
from vaultdag.linter.linter import Linter, Scope
from vaultdag.workspace.base import Names, Paths, as_list, retry_if_cache_is_damaged
from vaultdag.workspace.queries import Queries

if TYPE_CHECKING:
    from datetime import date

    from vaultdag.adoption.plan import Adoption
    from vaultdag.checklist.ticks import IsQuiet, Ticked
    from vaultdag.diagrams.options import Options
    from vaultdag.diagrams.plan import DiagramRun
    from vaultdag.linter.fixes import Fixes
    from vaultdag.neuro.stamp import Comparison
    from vaultdag.refactor.checks import Moved
    from vaultdag.refactor.inputs import Listed
    from vaultdag.refactor.trash import Removed
    from vaultdag.reviews.queue import Queue
    from vaultdag.reviews.review import Review
    from vaultdag.write.edit import Edit


class Commands(Queries):
    """The changes that can be made to a vault."""

    # Reviews

    @retry_if_cache_is_damaged
    def init(
        self, *, properties: Names = (), dry_run: bool = False, today: date | None = None
    ) -> Adoption:
        """Take the inputs that notes already list, and work out their first reviews from git.

        `properties` names further properties to take as inputs. No note is edited.
        """
        from vaultdag.adoption.plan import plan_init

        def lint(index: Index) -> list[tuple[str, str]]:
            findings = Linter(index).lint(Scope()).findings
            return [(f.path, f.rule) for f in findings if f.severity != HINT]

        names = [name.lower() for name in as_list(properties)]
        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_init(transaction.view.freshness(today), names, lint)
            transaction.commit(edit)
        return result

    @retry_if_cache_is_damaged
    def stale(self, paths: Paths = (), *, update: bool = False, today: date | None = None) -> Queue:
        """Return the review queue, narrowed to `paths`.

        It writes only with `update`, which then records all that it returned as reviewed.
        """
        from vaultdag.reviews.review import Revision

        scope = self._make_scope(paths)
        if not update:
            with self._reading() as view:
                return view.freshness(today).queue.narrowed(scope.has_path)
        with self._transaction() as transaction:
            revision = Revision(transaction.view.freshness(today))
            queue = revision.update(scope.has_path)
            revision.commit(transaction.writer)
        return queue

    @retry_if_cache_is_damaged
    def review(
        self,
        *notes: PathLike,
        all: bool = False,
        only: Names = (),
        seen: str | Mapping[str, str] | None = None,
        today: date | None = None,
    ) -> Review:
        """Record that notes were checked against their inputs.

        `all` takes every note in the queue, and `only` those that are stale by nothing but the
        named classes of change. `seen` is one note's token from `why`, or a token for each note:
        the review is refused if the inputs have changed since the token was made.
        """
        from vaultdag.reviews.review import Revision, check_request

        classes = as_list(only)
        check_request(len(notes), all=all, only=classes, seen=seen)
        tokens = {os.fspath(notes[0]): seen} if isinstance(seen, str) else seen
        with self._transaction() as transaction:
            revision = Revision(transaction.view.freshness(today))
            review = revision.take(notes, tokens or {}, all=all, only=classes)
            revision.commit(transaction.writer)
        return review

    @retry_if_cache_is_damaged
    def checklist(
        self, *, today: date | None = None, is_quiet: IsQuiet | None = None, dry_run: bool = False
    ) -> Ticked:
        """Record the checklist's ticked lines as reviews, and add a line for each ready note."""
        from vaultdag.checklist.ticks import plan_checklist, remember

        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_checklist(transaction.view.freshness(today), is_quiet)
            transaction.commit(edit)
            if not dry_run:
                remember(self.root, result)
        return result

    @retry_if_cache_is_damaged
    def compare_stamp(self, *, update: bool = False) -> Comparison:
        """Compare the vault with neuro's stamp, and with `update` write a new stamp."""
        from vaultdag.neuro.stamp import compare_stamp

        with self._transaction(dry_run=not update) as transaction:
            edit, comparison = compare_stamp(transaction.index)
            transaction.commit(edit)
        return comparison

    # Findings

    @retry_if_cache_is_damaged
    def accept(self, paths: Paths = (), *, select: Names = (), ignore: Names = ()) -> int:
        """Accept today's findings, forget the fixed ones, and return how many are accepted."""
        from vaultdag.linter.acceptance import plan_accept

        scope = self._make_scope(paths, select, ignore)
        with self._transaction() as transaction:
            findings = transaction.view.linter.findings(scope)
            edit, count = plan_accept(transaction.index, findings, scope)
            transaction.commit(edit)
        return count

    @retry_if_cache_is_damaged
    def accept_findings(self, findings: list[Finding]) -> int:
        """Add these findings to the accepted ones, and return how many that accepted."""
        from vaultdag.linter.acceptance import plan_accept

        with self._transaction() as transaction:
            edit, count = plan_accept(transaction.index, findings)
            transaction.commit(edit)
        return count

    @retry_if_cache_is_damaged
    def fix(
        self,
        paths: Paths = (),
        *,
        select: Names = (),
        ignore: Names = (),
        accepted_too: bool = False,
        findings: Collection[Finding] | None = None,
        dry_run: bool = False,
    ) -> Fixes:
        """Apply every fix that has one right answer, or only those for some `findings`."""
        from vaultdag.linter.fixes import plan_fixes

        scope = self._make_scope(paths, select, ignore)
        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_fixes(transaction.view.linter, scope, accepted_too, findings)
            transaction.commit(edit)
        return result

    @retry_if_cache_is_damaged
    def apply_fix(self, findings: Finding | list[Finding], title: str) -> None:
        """Apply the fix with this title, from `list_fixes`, to one finding or to a whole group."""
        from vaultdag.linter.fixes import plan_remedy

        group = findings if isinstance(findings, list) else [findings]
        with self._transaction() as transaction:
            edit, _ = plan_remedy(transaction.view.linter, group, title)
            transaction.commit(edit)

    mend = apply_fix  # OLD-API

    # Notes and files

    @retry_if_cache_is_damaged
    def inputs(
        self, *notes: PathLike, add: Names = (), remove: Names = (), dry_run: bool = False
    ) -> Listed:
        """Add and remove entries in some notes or folders, and return their inputs afterwards."""
        from vaultdag.refactor.inputs import plan_inputs

        is_only_listing = not (add or remove)
        with self._transaction(dry_run=dry_run or is_only_listing) as transaction:
            index = transaction.index
            paths = dict.fromkeys(path for note in notes for path in find_notes(index, note))
            edit, result = plan_inputs(index, list(paths), as_list(add), as_list(remove))
            transaction.commit(edit)
        return result

    @retry_if_cache_is_damaged
    def add_input(self, note: Paths, target: PathLike, anchor: str = "") -> None:
        """Make a file, or the heading or block at `anchor`, an input of one or several notes."""
        from vaultdag.refactor.inputs import entry_for, plan_inputs

        with self._transaction() as transaction:
            index = transaction.index
            readers = [find_note(index, name) for name in as_list(note)]
            # An entry for several notes is spelled as it would be at the vault's root.
            spelled_from = readers[0] if len(readers) == 1 else ""
            entry = entry_for(index, spelled_from, find_note(index, target), anchor)
            edit, _ = plan_inputs(index, readers, [entry], [])
            transaction.commit(edit)

    @retry_if_cache_is_damaged
    def write_diagrams(
        self,
        file: PathLike | None = None,
        *,
        defaults: Options | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> DiagramRun:
        """Redraw the diagram blocks of one file, or of the whole vault.

        A block that was edited by hand is left alone unless `force` is given.
        """
        from vaultdag.diagrams.plan import plan_diagrams

        path = None if file is None else relative(self.root, file)
        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_diagrams(transaction.index, path, defaults, force=force)
            transaction.commit(edit)
        return result

    @retry_if_cache_is_damaged
    def move(self, old: Paths, new: PathLike, *, dry_run: bool = False) -> Moved:
        """Move files or folders, or rename a `Note#Heading` or a `#tag`.

        Links, inputs, reviews and accepted findings all follow.
        """
        from vaultdag.linter.acceptance import accepted_after_move
        from vaultdag.refactor.move import plan_move

        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_move(transaction.index, as_list(old), os.fspath(new))
            transaction.commit(edit.then(accepted_after_move(transaction.index, edit.moves)))
        return result

    @retry_if_cache_is_damaged
    def relink(
        self,
        old: PathLike,
        new: PathLike,
        *,
        within: Iterable[Finding] | None = None,
        dry_run: bool = False,
    ) -> Moved:
        """Point every link and input that reaches `old`, or spells it, at `new`.

        With `within`, only the links that those findings are about are changed.
        """
        from vaultdag.linter.acceptance import accepted_after_move
        from vaultdag.refactor.relink import plan_relink
        from vaultdag.write.edit import Moves

        places = None if within is None else {(found.path, found.start) for found in within}
        with self._transaction(dry_run=dry_run) as transaction:
            index = transaction.index
            edit, result = plan_relink(index, os.fspath(old), os.fspath(new), places)
            moves = Moves([(result.old, result.new)])
            transaction.commit(edit.then(accepted_after_move(index, moves, only_subjects=True)))
        return result

    @retry_if_cache_is_damaged
    def remove(self, *paths: PathLike, force: bool = False, dry_run: bool = False) -> Removed:
        """Put files and folders in the vault's trash.

        Raise `StillUsedError` if something still links to them or reads them, unless `force`.
        """
        from vaultdag.refactor.trash import plan_remove

        inside = [relative(self.root, path) for path in paths]
        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_remove(transaction.index, inside, force=force)
            transaction.commit(edit)
        return result

    def undo(self) -> str:
        """Take back the last write of any command, and return a line that says what it was."""
        with self._writing() as writer:
            undone = writer.undo()
        if undone.moves:
            with suppress(VaultdagError):
                self._warn_of_links_left(undone)
        return undone.summary

    def apply(self, edit: Edit) -> None:
        """Write an edit that was planned earlier. Refuse if its files have changed since."""
        with self._writing(dry_run=not edit) as writer:
            writer.commit(edit)

    @retry_if_cache_is_damaged
    def _warn_of_links_left(self, undone: Edit) -> None:
        """Name the links that were written after a move, and that undoing it has broken."""
        from vaultdag.refactor.mentions import links_left_by

        with self._reading_disk() as view:
            for file, link, _ in links_left_by(view.index, undone):
                self.notify(
                    f'{file}:{link.line} was written since, and still links to "{link.target}"'
                )
