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

from vaultdag.errors import UsageError, VaultdagError
from vaultdag.findings.finding import Finding
from vaultdag.index.note_lookup import PathLike, find_note, find_notes, parse_typed_path
from vaultdag.workspace.base import Names, Paths, as_list, retry_if_cache_is_damaged
from vaultdag.workspace.queries import Queries

if TYPE_CHECKING:
    from datetime import date

    from vaultdag.adoption.results import InitResult
    from vaultdag.checklist.ticks import ChecklistResult, IsQuiet
    from vaultdag.diagrams.options import DiagramOptions
    from vaultdag.diagrams.plan import DiagramResult
    from vaultdag.findings.web_check import WebCheck
    from vaultdag.index.index import Index
    from vaultdag.linter.fixes import FixResult
    from vaultdag.neuro.stamp import Comparison
    from vaultdag.refactor.results import InputsResult, MoveResult, RemoveResult
    from vaultdag.reviews.items import Queue
    from vaultdag.reviews.review import Review
    from vaultdag.write.edit import Edit


class Commands(Queries):
    """The changes that can be made to a vault."""

    # Reviews

    @retry_if_cache_is_damaged
    def init(
        self,
        *,
        properties: Names = (),
        ignore_properties: Names = (),
        ignore_sections: Names = (),
        exclude: Names = (),
        allow_unwritten: bool = False,
        dry_run: bool = False,
        today: date | None = None,
    ) -> InitResult:
        """Take the inputs that notes already list, and work out their first reviews from git.

        `properties` names further properties to take as inputs. `ignore_properties` and
        `ignore_sections` are added to those settings, and no note goes stale for it. `exclude`
        and `allow_unwritten` take the settings that an earlier run offered. No note is edited.
        """
        from vaultdag.adoption.plan import plan_init

        names = [name.lower() for name in as_list(properties)]
        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_init(
                transaction.view.freshness(today),
                names,
                ignored_properties=[name.lower() for name in as_list(ignore_properties)],
                ignored_sections=as_list(ignore_sections),
                exclude=as_list(exclude),
                allow_unwritten=allow_unwritten,
            )
            transaction.commit(edit)
        return result

    @retry_if_cache_is_damaged
    def stale(
        self,
        paths: Paths = (),
        *,
        update: bool = False,
        since: str | None = None,
        today: date | None = None,
    ) -> Queue:
        """Return the review queue, narrowed to `paths`.

        It writes only with `update`, which then records all that it returned as reviewed.
        With `since`, it has only what is new since the merge base of that git ref and HEAD.
        """
        if update and since is not None:
            raise UsageError("--since cannot be used with --update")
        scope = self._make_scope(paths)
        if not update:
            with self._reading(with_digests=True) as view:
                freshness = view.freshness(today)
                queue = freshness.queue.narrow_to(scope.has_path)
                if since is not None:
                    from vaultdag.since.queue import select_new_items

                    bases = self._find_bases(view, since)
                    queue = select_new_items(freshness.assessment, queue, bases, since)
                return freshness.rank_queue(queue)

        from vaultdag.reviews.review import ReviewBatch

        with self._transaction() as transaction:
            batch = ReviewBatch(transaction.view.freshness(today))
            queue = batch.review_queue(scope.has_path)
            batch.commit(transaction.writer)
        return queue

    @retry_if_cache_is_damaged
    def review(
        self,
        *notes: PathLike,
        all: bool = False,
        only: Names = (),
        input: PathLike | None = None,
        commits: Names = (),
        seen: str | Mapping[str, str] | None = None,
        reason: str = "",
        by_agent: bool = False,
        today: date | None = None,
    ) -> Review:
        """Record that notes were checked against their inputs.

        `all` takes every note in the queue, and `only` those that are stale by nothing but the
        named classes of change. `input` records only that input, and `commits` only the changes
        that those commits alone made, for `notes` or else for every stale note.

        `seen` is one note's token from `why`, a token for each note, or the token of `input` from
        `changes`: the review is refused if the inputs have changed since the token was made.
        `reason` is stored with each review, and `by_agent` marks it as made by an agent.
        """
        from vaultdag.reviews.request import ReviewRequest
        from vaultdag.reviews.review import ReviewBatch

        request = ReviewRequest(
            notes, all=all, only=as_list(only), input=input, commits=as_list(commits), seen=seen
        )
        with self._transaction() as transaction:
            freshness = transaction.view.freshness(today)
            batch = ReviewBatch(freshness, reason=reason, by_agent=by_agent)
            review = batch.review(request)
            batch.commit(transaction.writer)
        return review

    @retry_if_cache_is_damaged
    def checklist(
        self, *, today: date | None = None, is_quiet: IsQuiet | None = None, dry_run: bool = False
    ) -> ChecklistResult:
        """Record the checklist's ticked lines as reviews, and add a line for each ready note."""
        from vaultdag.checklist.ticks import plan_checklist, save_spent_ticks

        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_checklist(transaction.view.freshness(today), is_quiet)
            transaction.commit(edit)
            if not dry_run:
                save_spent_ticks(self.root, result)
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
    def accept(
        self,
        paths: Paths = (),
        *,
        select: Names = (),
        ignore: Names = (),
        web: WebCheck | None = None,
    ) -> int:
        """Accept today's findings, forget the fixed ones, and return how many are accepted.

        Dead links are accepted, or forgotten, only as far as `web`, from `check_web`, can tell.
        """
        from vaultdag.linter.acceptance import plan_accept_all

        scope = self._make_scope(paths, select, ignore)
        with self._transaction() as transaction:
            edit, count = plan_accept_all(transaction.view.linter, scope, web)
            transaction.commit(edit)
        return count

    @retry_if_cache_is_damaged
    def accept_findings(self, findings: list[Finding]) -> int:
        """Add these findings to the accepted ones, and return how many that accepted."""
        from vaultdag.linter.acceptance import plan_accept_findings

        with self._transaction() as transaction:
            edit, count = plan_accept_findings(transaction.index, findings)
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
    ) -> FixResult:
        """Apply every fix that has one right answer, or only those for some `findings`."""
        from vaultdag.linter.fixes import plan_all_fixes

        scope = self._make_scope(paths, select, ignore)
        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_all_fixes(
                transaction.view.linter, scope, accepted_too=accepted_too, only=findings
            )
            transaction.commit(edit)
        return result

    @retry_if_cache_is_damaged
    def apply_fix(self, findings: Finding | list[Finding], title: str) -> None:
        """Apply the fix with this title, from `list_fixes`, to one finding or to a whole group."""
        from vaultdag.linter.fixes import plan_chosen_fix

        group = findings if isinstance(findings, list) else [findings]
        with self._transaction() as transaction:
            transaction.commit(plan_chosen_fix(transaction.view.linter, group, title))

    # Notes and files

    @retry_if_cache_is_damaged
    def inputs(
        self, *notes: PathLike, add: Names = (), remove: Names = (), dry_run: bool = False
    ) -> InputsResult:
        """Add and remove entries in some notes or folders, and return their inputs afterwards."""
        from vaultdag.refactor.inputs import plan_inputs

        is_only_listing = not (add or remove)
        with self._transaction(dry_run=dry_run or is_only_listing) as transaction:
            index = transaction.index
            paths = dict.fromkeys(path for note in notes for path in find_notes(index, note))
            edit, result = plan_inputs(index, list(paths), as_list(add), as_list(remove))
            transaction.commit(_with_ledger(edit, index) if add else edit)
        return result

    @retry_if_cache_is_damaged
    def add_input(self, note: Paths, target: PathLike, anchor: str = "") -> None:
        """Make a file, or the heading or block at `anchor`, an input of one or several notes."""
        from vaultdag.refactor.inputs import plan_inputs, spell_entry

        with self._transaction() as transaction:
            index = transaction.index
            readers = [find_note(index, name) for name in as_list(note)]
            only_reader = readers[0] if len(readers) == 1 else None
            entry = spell_entry(index, only_reader, find_note(index, target), anchor)
            edit, _ = plan_inputs(index, readers, [entry], [])
            transaction.commit(_with_ledger(edit, index))

    @retry_if_cache_is_damaged
    def write_diagrams(
        self,
        file: PathLike | None = None,
        *,
        defaults: DiagramOptions | None = None,
        force: bool = False,
        unattended: bool = False,
        dry_run: bool = False,
    ) -> DiagramResult:
        """Redraw the diagram blocks of one file, or of the whole vault.

        A block that was edited by hand is left alone unless `force` is given. An `unattended`
        run replaces only the blocks that are empty or match their checksum.
        """
        from vaultdag.diagrams.plan import plan_diagrams

        path = None if file is None else parse_typed_path(self.root, file)
        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_diagrams(
                transaction.index, path, defaults, force=force, unattended=unattended
            )
            transaction.commit(edit)
        return result

    @retry_if_cache_is_damaged
    def move(self, old: Paths, new: PathLike, *, dry_run: bool = False) -> MoveResult:
        """Move files or folders, or rename a `Note#Heading` or a `#tag`.

        Links, inputs, reviews and accepted findings all follow.
        """
        from vaultdag.linter.acceptance import plan_accepted_after_move
        from vaultdag.refactor.move import plan_move

        with self._transaction(dry_run=dry_run) as transaction:
            edit, result = plan_move(transaction.index, as_list(old), os.fspath(new))
            accepted = plan_accepted_after_move(transaction.index, edit.moves)
            transaction.commit(edit.then(accepted))
        return result

    @retry_if_cache_is_damaged
    def relink(
        self,
        old: PathLike,
        new: PathLike,
        *,
        within: Iterable[Finding] | None = None,
        dry_run: bool = False,
    ) -> MoveResult:
        """Point every link and input that reaches `old`, or spells it, at `new`.

        With `within`, only the links that those findings are about are changed.
        """
        from vaultdag.linter.acceptance import plan_accepted_after_relink
        from vaultdag.refactor.relink import plan_relink
        from vaultdag.write.edit import Moves

        places = None if within is None else {(found.path, found.start) for found in within}
        with self._transaction(dry_run=dry_run) as transaction:
            index = transaction.index
            edit, result = plan_relink(index, os.fspath(old), os.fspath(new), places)
            accepted = plan_accepted_after_relink(index, Moves([(result.old, result.new)]))
            transaction.commit(edit.then(accepted))
        return result

    @retry_if_cache_is_damaged
    def remove(self, *paths: PathLike, force: bool = False, dry_run: bool = False) -> RemoveResult:
        """Put files and folders in the vault's trash.

        Raise `StillUsedError` if something still links to them or reads them, unless `force`.
        """
        from vaultdag.refactor.trash import plan_remove

        inside = [parse_typed_path(self.root, path) for path in paths]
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
        from vaultdag.refactor.loose_ends import find_links_broken_by_undo

        with self._reading_disk() as view:
            for file, link, _ in find_links_broken_by_undo(view.index, undone):
                self.notify(
                    f'{file}:{link.line} was written since, and still links to "{link.target}"'
                )


def _with_ledger(edit: Edit, index: Index) -> Edit:
    """Return an edit that adds inputs, made to start a ledger too if the vault has none.

    Without a ledger there is no queue, so a note with its first input would not be listed as new.
    """
    from vaultdag.freshness.loader import plan_empty_ledger

    return edit.then(plan_empty_ledger(index)) if edit else edit
