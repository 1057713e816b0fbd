"""What `open_vault` returns: the one interface beneath every front end.

Each method imports the part that does its work, so that `lint` never pays for `mv`.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from vaultdag.errors import UsageError, VaultdagError
from vaultdag.findings.finding import HINT, Finding, LintResult
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import PathLike, find_note, find_notes, find_target, relative
from vaultdag.linter.linter import Linter, Scope
from vaultdag.session import Session, reading
from vaultdag.sources.discovery import find_vault, is_outside
from vaultdag.text import listed

if TYPE_CHECKING:
    from datetime import date

    from vaultdag.adoption.plan import Adoption, Lag
    from vaultdag.checklist.ticks import IsQuiet, Ticked
    from vaultdag.diagrams.options import Options
    from vaultdag.diagrams.plan import DiagramRun
    from vaultdag.impact import Dependent
    from vaultdag.index.links import LinkCounts, NoteLinks
    from vaultdag.linter.fixes import Fixes
    from vaultdag.neuro.stamp import Comparison
    from vaultdag.refactor.checks import Moved
    from vaultdag.refactor.inputs import Listed
    from vaultdag.refactor.trash import Removed
    from vaultdag.reviews.queue import Explanation, Queue
    from vaultdag.reviews.review import Review, Revision
    from vaultdag.write.edit import Edit
    from vaultdag.write.writer import Writer

Item = TypeVar("Item")
Paths = PathLike | Iterable[PathLike]
Names = Iterable[str]


def open_vault(path: PathLike = ".", *, cache: bool = True) -> Workspace:
    """The vault that holds `path`."""
    return Workspace(find_vault(os.fspath(path)), cache=cache)


def _several(given: Paths) -> list[str]:
    """One name or path is a list of one."""
    return [
        os.fspath(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)
    ]


class Workspace(Session):
    """Each call sees the disk as it is then. Paths start at the vault's root, unless they are absolute."""

    # Reading

    @reading
    def lint(
        self,
        paths: Paths = (),
        *,
        select: Names = (),
        ignore: Names = (),
        show_accepted: bool = False,
    ) -> LintResult:
        return self.linter.lint(self._scope(paths, select, ignore), show_accepted=show_accepted)

    @reading
    def links(self, path: PathLike = "") -> LinkCounts | NoteLinks:
        """The link counts of the vault or a folder, or one file's links and backlinks."""
        from vaultdag.index.links import NoteLinks, link_counts, links_in, links_to

        folder = relative(self.root, path)
        if not folder or folder in self.index.folders:
            return link_counts(self.index, folder)
        file = find_note(self.index, path)
        return NoteLinks(file, links_in(self.index, file), links_to(self.index, [file]))

    @reading
    def mermaid(self, options: Options | None = None) -> str:
        from vaultdag.diagrams.drawing import Drawing
        from vaultdag.diagrams.options import Options

        return Drawing(self.index).diagram(options or Options(), fit=False)

    def stale(self, paths: Paths = (), *, update: bool = False, today: date | None = None) -> Queue:
        """The review queue, narrowed to `paths`. With `update`, it is then recorded as reviewed."""
        has_path = self._scope(paths).has_path
        if update:
            return self._revise(lambda revision: revision.update(has_path), today)
        return self._queue(today).narrowed(has_path)

    @reading
    def history(self) -> list[Lag]:
        """The never-reviewed notes that `init` would find late, by the commits to their inputs."""
        from vaultdag.adoption.plan import plan_init
        from vaultdag.sources.git import Git

        Git(self.root).commit("HEAD")
        adoption = plan_init(self.freshness(), [], lambda _: [])[1]
        for cause, paths in adoption.unknown.items():
            self.notify(f"git cannot say for {listed(paths)}: {cause}")
        return adoption.late

    @reading
    def why(
        self, note: PathLike, *, budget: int | None = None, today: date | None = None
    ) -> Explanation:
        from vaultdag.budget import within_budget

        freshness = self.freshness(today)
        explanation = freshness.explain(path := freshness.find(note))
        freshness.note_as_shown(path)
        return explanation if budget is None else within_budget(explanation, budget)

    @reading
    def impact(self, *paths: PathLike, since: str | None = None) -> list[Dependent]:
        from vaultdag.impact import impact_of, impact_since

        if not paths and since is None:
            raise UsageError("name the files, or give --since")
        targets = [find_target(self.index, path) for path in paths]
        if since is None:
            return impact_of(self.index, targets)
        has_path = Scope(targets).has_path
        return [row for row in impact_since(self.index, since, self.notify) if has_path(row.target)]

    @reading
    def remedies(self, finding: Finding) -> list[str]:
        """The titles of the ways to mend a finding. If it is fixable, the first is the right one."""
        from vaultdag.linter.fixes import remedies

        return [remedy.title for remedy in remedies(self.linter.context(), finding)]

    # Writing

    def init(
        self, *, properties: Names = (), dry_run: bool = False, today: date | None = None
    ) -> Adoption:
        """Take the inputs that notes already state, and record from git what each note last saw of them."""
        from vaultdag.adoption.plan import plan_init

        def lint(index: Index) -> list[tuple[str, str]]:
            return [
                (f.path, f.rule) for f in Linter(index).lint(Scope()).findings if f.severity != HINT
            ]

        asked = [name.lower() for name in _several(properties)]
        return self._commit(lambda view: plan_init(view.freshness(today), asked, lint), dry_run)

    def review(
        self,
        *notes: PathLike,
        all: bool = False,
        only: Names = (),
        seen: str | Mapping[str, str] | None = None,
        today: date | None = None,
    ) -> Review:
        """`seen` is one note's token from `why`, or a token for each note."""
        from vaultdag.reviews.review import check_request

        check_request(len(notes), all=all, only=(classes := _several(only)), seen=seen)
        tokens = {os.fspath(notes[0]): seen} if isinstance(seen, str) else seen or {}
        return self._revise(
            lambda revision: revision.take(notes, tokens, all=all, only=classes), today
        )

    def accept(self, paths: Paths = (), *, select: Names = (), ignore: Names = ()) -> int:
        """Accept today's findings, forget those that are fixed, and return how many are accepted."""
        from vaultdag.linter.acceptance import plan_accept

        scope = self._scope(paths, select, ignore)
        return self._commit(
            lambda view: plan_accept(view.index, view.linter.findings(scope), scope)
        )

    def accept_findings(self, findings: list[Finding]) -> int:
        from vaultdag.linter.acceptance import plan_accept

        return self._commit(lambda view: plan_accept(view.index, findings))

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

        scope = self._scope(paths, select, ignore)
        return self._commit(
            lambda view: plan_fixes(view.linter, scope, accepted_too, findings), dry_run
        )

    def mend(self, findings: Finding | list[Finding], title: str) -> None:
        """Apply the remedy of that title to one finding, or to all that share a cause."""
        from vaultdag.linter.fixes import plan_remedy

        several = findings if isinstance(findings, list) else [findings]
        self._commit(lambda view: plan_remedy(view.linter, several, title))

    def inputs(
        self, *notes: PathLike, add: Names = (), remove: Names = (), dry_run: bool = False
    ) -> Listed:
        """The inputs of some notes or folders, once these entries are added and removed."""
        from vaultdag.refactor.inputs import plan_inputs

        def plan(view: Workspace) -> tuple[Edit, Listed]:
            paths = dict.fromkeys(path for note in notes for path in find_notes(view.index, note))
            return plan_inputs(view.index, list(paths), _several(add), _several(remove))

        return self._commit(plan, dry_run or not (add or remove))

    def add_input(self, note: Paths, target: PathLike, anchor: str = "") -> None:
        from vaultdag.refactor.inputs import entry_for, plan_inputs

        notes = _several(note)

        def plan(view: Workspace) -> tuple[Edit, Listed]:
            paths = [find_note(view.index, name) for name in notes]
            entry = entry_for(
                view.index, paths[0] * (len(paths) == 1), find_note(view.index, target), anchor
            )
            return plan_inputs(view.index, paths, [entry], [])

        self._commit(plan)

    def write_diagrams(
        self,
        file: PathLike | None = None,
        *,
        defaults: Options | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> DiagramRun:
        """Rewrite the marker blocks of one file, or of the whole vault."""
        from vaultdag.diagrams.plan import plan_diagrams

        path = None if file is None else relative(self.root, file)
        return self._commit(
            lambda view: plan_diagrams(view.index, path, defaults, force=force), dry_run
        )

    def move(self, old: Paths, new: PathLike, *, dry_run: bool = False) -> Moved:
        """Move one file or folder, or several into a folder. Or rename `Note#Heading`, or `#tag`."""
        from vaultdag.linter.acceptance import accepted_after_move
        from vaultdag.refactor.move import plan_move

        olds = _several(old)

        def plan(view: Workspace) -> tuple[Edit, Moved]:
            edit, moved = plan_move(view.index, olds, os.fspath(new))
            return edit.then(accepted_after_move(view.index, edit.moves)), moved

        return self._commit(plan, dry_run)

    def relink(
        self,
        old: PathLike,
        new: PathLike,
        *,
        within: Iterable[Finding] | None = None,
        dry_run: bool = False,
    ) -> Moved:
        """Point every link and input that reaches `old`, or spells it, at `new`, or only some."""
        from vaultdag.linter.acceptance import accepted_after_move
        from vaultdag.refactor.relink import plan_relink
        from vaultdag.write.edit import Moves

        def plan(view: Workspace) -> tuple[Edit, Moved]:
            only = None if within is None else {(finding.path, finding.start) for finding in within}
            edit, moved = plan_relink(view.index, os.fspath(old), os.fspath(new), only)
            followed = accepted_after_move(
                view.index, Moves([(moved.old, moved.new)]), only_subjects=True
            )
            return edit.then(followed), moved

        return self._commit(plan, dry_run)

    def remove(self, *paths: PathLike, force: bool = False, dry_run: bool = False) -> Removed:
        """Put files and folders in the vault's trash. What is still linked to or read needs `force`."""
        from vaultdag.refactor.trash import plan_remove

        inside = [relative(self.root, path) for path in paths]
        return self._commit(lambda view: plan_remove(view.index, inside, force=force), dry_run)

    def checklist(
        self, *, today: date | None = None, is_quiet: IsQuiet | None = None, dry_run: bool = False
    ) -> Ticked:
        """Record the ticked lines as reviews, and add a line for each note that is ready for one."""
        from vaultdag.checklist.ticks import plan_checklist, remember

        def commit(view: Workspace, writer: Writer) -> Ticked:
            edit, ticked = plan_checklist(view.freshness(today), is_quiet)
            writer.commit(edit)
            if not dry_run:
                remember(self.root, ticked)
            return ticked

        return self.write(commit, dry_run=dry_run)

    def undo(self) -> str:
        """Take back the last write, and say what it was."""
        from vaultdag.refactor.mentions import links_left_by
        from vaultdag.write.writer import writing

        with writing(self.root, self.notify) as writer:
            step = writer.undo()
            self._written |= writer.touched
        if step.moves:
            with suppress(VaultdagError):
                for file, link, _ in self.write(
                    lambda v, _: links_left_by(v.index, step), dry_run=True
                ):
                    self.notify(
                        f'{file}:{link.line} was written since, and still links to "{link.target}"'
                    )
        return step.summary

    def compare_stamp(self, *, update: bool = False) -> Comparison:
        """neuro's `stale`."""
        from vaultdag.neuro.stamp import compare_stamp

        return self._commit(lambda view: compare_stamp(view.index), not update)

    # Plumbing

    @reading
    def _queue(self, today: date | None) -> Queue:
        return self.freshness(today).queue

    def _commit(
        self, plan: Callable[[Workspace], tuple[Edit, Item]], dry_run: bool = False
    ) -> Item:
        def commit(view: Workspace, writer: Writer) -> Item:
            edit, result = plan(view)
            writer.commit(edit)
            return result

        return self.write(commit, dry_run=dry_run)

    def _revise(self, revise: Callable[[Revision], Item], today: date | None) -> Item:
        from vaultdag.reviews.review import Revision

        def commit(view: Workspace, writer: Writer) -> Item:
            result = revise(revision := Revision(view.freshness(today)))
            revision.commit(writer)
            return result

        return self.write(commit)

    def _scope(self, paths: Paths, select: Names = (), ignore: Names = ()) -> Scope:
        inside = [relative(self.root, path) for path in _several(paths)]
        for path in inside:
            if is_outside(path) or any(part.startswith(".") for part in path.split("/")[:-1]):
                raise UsageError(f"{path} is outside the vault {self.root}, or in a hidden folder")
            if not os.path.lexists(os.path.join(self.root, path)):
                raise UsageError(f"{path}: no such file or folder")
        return Scope(inside, _several(select), _several(ignore))
