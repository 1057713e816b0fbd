"""What `open_vault` returns: the one interface beneath the command line, the TUI and the MCP server.

Methods import what they need, so that `lint` never pays for `mv`.
"""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import wraps
from typing import TYPE_CHECKING, ParamSpec, TypeVar, cast

from vaultdag.errors import RefusedError, StateError, UsageError
from vaultdag.notes.kinds import is_note
from vaultdag.rules.linting import Scope, lint
from vaultdag.text import listed
from vaultdag.vault.cache import Cache
from vaultdag.vault.config import FILE_NAME, Config, load_config
from vaultdag.vault.discovery import existing_folder, find_vault, is_outside, is_under, vault_path
from vaultdag.vault.files import Files
from vaultdag.vault.local import cache_folder, has_unfinished_step
from vaultdag.vault.obsidian import Obsidian, load_obsidian
from vaultdag.vault.vault import Vault
from vaultdag.vault.workers import Workers

if TYPE_CHECKING:
    from datetime import date

    from vaultdag.diagrams.options import Options
    from vaultdag.diagrams.writing import DiagramRun
    from vaultdag.edits.writer import Writer
    from vaultdag.freshness.impact import Dependent
    from vaultdag.freshness.queue import Explanation, Freshness, Queue
    from vaultdag.freshness.review import Review, Revision
    from vaultdag.freshness.stamp import Comparison
    from vaultdag.freshness.starting import Adoption, Lag
    from vaultdag.move.listing import Listed
    from vaultdag.move.planning import Moved
    from vaultdag.rules.finding import Finding, LintResult
    from vaultdag.rules.fixing import Fixes
    from vaultdag.vault.links import LinkCounts, NoteLinks

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
PathLike = str | os.PathLike[str]


def open_vault(path: PathLike = ".", *, cache: bool = True) -> Workspace:
    """The vault that holds `path`."""
    return Workspace(find_vault(os.fspath(path)), cache=cache)


def uncollected(method: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Reading a vault makes millions of objects and no garbage; collecting would double its time."""

    @wraps(method)
    def paused(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            return method(*arguments, **keywords)
        finally:
            if was_enabled:
                gc.enable()

    return paused


def _several(given: Iterable[Result]) -> list[Result]:
    """One name or path is a list of one."""
    return cast("list[Result]", [given]) if isinstance(given, str | os.PathLike) else list(given)


class Workspace:
    """Each call sees the disk as it is then. Paths start at the vault's root, unless they are absolute."""

    def __init__(
        self,
        root: PathLike,
        *,
        cache: bool = True,
        workers: Workers | None = None,
        notify: Callable[[str], None] = lambda message: None,
    ) -> None:
        self.root = existing_folder(os.fspath(root))
        self.name = os.path.basename(self.root) or self.root
        self.workers = workers or Workers()
        self.notify = notify
        self._cache = Cache(cache_folder(self.root) if cache else None)
        self._pinned: Vault | None = None

    @uncollected
    def pinned(self) -> Workspace:
        """A workspace whose answers all come from one look at the disk. Its writes still look again."""
        import copy

        view = copy.copy(self)
        view._pinned = self._scan()
        return view

    @property
    def vault(self) -> Vault:
        return self._pinned or self._scan()

    def is_current(self) -> bool:
        """Whether the notes on disk are surely still those that a pinned workspace sees."""
        known = self.vault.files.fingerprint()
        return known is not None and known == Files.walk(self.root).fingerprint()

    def neuro_vault(self) -> Vault:
        return Vault(
            Files.walk(self.root), Config(), Obsidian(), self._cache, self.workers, declared_only=True
        )

    # Reading

    @uncollected
    def lint(
        self,
        paths: Iterable[PathLike] = (),
        *,
        select: Collection[str] = (),
        ignore: Collection[str] = (),
        show_accepted: bool = False,
    ) -> LintResult:
        return lint(self.vault, self._scope(paths, select, ignore), show_accepted=show_accepted)

    @uncollected
    def links(self, path: PathLike = "") -> LinkCounts | NoteLinks:
        """The link counts of the vault or a folder, or one file's links and backlinks."""
        from vaultdag.vault.links import link_counts, note_links

        vault, relative = self.vault, self._relative(path)
        if not relative or relative in vault.files.folders:
            return link_counts(vault, relative)
        return note_links(vault, self._note(vault, path))

    @uncollected
    def mermaid(self, options: Options | None = None) -> str:
        from vaultdag.diagrams.drawing import diagram
        from vaultdag.diagrams.options import Options

        return diagram(self.vault, options or Options(), fit=False)

    @uncollected
    def stale(
        self, paths: Iterable[PathLike] = (), *, update: bool = False, today: date | None = None
    ) -> Queue:
        """The review queue, narrowed to `paths`. With `update`, it is then recorded as reviewed."""
        from dataclasses import replace

        scope = self._scope(paths, (), ())
        if not update:
            return self.freshness(today).queue.narrowed(scope.has_path)
        with self._revising(today) as (freshness, revision):
            queue = freshness.queue_for_update(scope.has_path)
            revision.review_all(scope.has_path)
        return replace(queue, updated=True, skipped=revision.review.skipped)

    @uncollected
    def history(self) -> list[Lag]:
        """The never-reviewed notes that `init` would find late, by the commits to their inputs."""
        from vaultdag.freshness.starting import plan_init
        from vaultdag.vault.git import Git

        Git(self.root).commit("HEAD")
        adoption = plan_init(self.freshness(), [])[1]
        for cause, paths in adoption.unknown.items():
            self.notify(f"git cannot say for {listed(paths)}: {cause}")
        return adoption.late

    @uncollected
    def why(self, note: PathLike, *, budget: int | None = None, today: date | None = None) -> Explanation:
        from vaultdag.freshness.budget import within_budget

        freshness = self.freshness(today)
        explanation = freshness.explain(path := self._node(freshness, note))
        freshness.note_as_shown(path)
        return explanation if budget is None else within_budget(explanation, budget)

    @uncollected
    def impact(self, *paths: PathLike, since: str | None = None) -> list[Dependent]:
        from vaultdag.freshness.impact import impact_of, impact_since

        if not paths and since is None:
            raise UsageError("name the files, or give --since")
        vault = self.vault
        targets = [self._target(vault, path) for path in paths]
        if since is None:
            return impact_of(vault, targets)
        scope = Scope(targets)
        return [row for row in impact_since(vault, since) if scope.has_path(row.target)]

    @uncollected
    def freshness(self, today: date | None = None) -> Freshness:
        vault = self.vault
        if ("freshness", today) not in vault.derived:
            vault.derived["freshness", today] = self._freshness(vault, today)
        freshness: Freshness = vault.derived["freshness", today]
        return freshness

    # Writing

    @uncollected
    def init(
        self, *, properties: Iterable[str] = (), dry_run: bool = False, today: date | None = None
    ) -> Adoption:
        """Take the inputs that notes already state, and record from git what each note last saw of them."""
        from dataclasses import replace

        from vaultdag.freshness.adoption import raw_folder
        from vaultdag.freshness.starting import plan_init

        with self._writing(dry_run) as writer:
            asked = [name.lower() for name in _several(properties)]
            plan, adoption, after = plan_init(self._freshness(self._scan(), today), asked)
            writer.commit(plan)
        after.texts.keep(after.assessment.ledger.records)
        faulty = [f.path for f in lint(after.survey.vault, Scope()).findings if f.severity != "hint"]
        return replace(adoption, exclude=raw_folder(after.survey.vault, faulty))

    @uncollected
    def review(
        self,
        *notes: PathLike,
        all: bool = False,
        only: Collection[str] = (),
        seen: str | Mapping[str, str] | None = None,
        today: date | None = None,
    ) -> Review:
        """`seen` is one note's token from `why`, or a token for each note."""
        from vaultdag.freshness.review import check_request

        only = _several(only)
        check_request(len(notes), all=all, only=only, seen=seen)
        tokens = {os.fspath(notes[0]): seen} if isinstance(seen, str) else seen or {}
        with self._revising(today) as (freshness, revision):
            paths = [self._node(freshness, note) for note in notes]
            revision.refuse_unseen({self._node(freshness, note): token for note, token in tokens.items()})
            if only:
                revision.review_only(only, paths)
            elif all:
                revision.review_all()
            else:
                revision.refuse_if_moved_since_why([] if tokens else paths)
                revision.review_notes(paths)
        return revision.review

    @uncollected
    def record_baseline(self) -> Review:
        """The first review of everything. It refuses where there are reviews, whose drift it would bless."""
        with self._revising(None) as (freshness, revision):
            if not freshness.assessment.is_baseline:
                raise RefusedError("this vault has reviews already")
            revision.review_all()
        return revision.review

    @uncollected
    def accept(
        self, paths: Iterable[PathLike] = (), *, select: Collection[str] = (), ignore: Collection[str] = ()
    ) -> int:
        """Accept today's findings, forget those that are fixed, and return how many are accepted."""
        from vaultdag.rules.accepting import plan_accept

        scope = self._scope(paths, select, ignore)
        with self._writing() as writer:
            vault = self._scan()
            findings = lint(vault, scope, show_accepted=True).findings
            writer.commit(plan_accept(vault, findings, scope))
        return len(findings)

    def accept_findings(self, findings: list[Finding]) -> None:
        from vaultdag.rules.accepting import plan_accept

        with self._writing() as writer:
            writer.commit(plan_accept(self.vault, findings))

    @uncollected
    def fix(
        self,
        paths: Iterable[PathLike] = (),
        *,
        select: Collection[str] = (),
        ignore: Collection[str] = (),
        accepted_too: bool = False,
        findings: Collection[Finding] | None = None,
        dry_run: bool = False,
    ) -> Fixes:
        """Apply every fix that has one right answer, or only those for some `findings`."""
        from vaultdag.rules.fixing import plan_fixes

        scope = self._scope(paths, select, ignore)
        with self._writing(dry_run) as writer:
            fixes = plan_fixes(self._scan(), scope, accepted_too=accepted_too, only=findings)
            writer.commit(fixes.plan)
        return fixes

    def remedies(self, finding: Finding) -> list[str]:
        """The titles of the ways to mend a finding. If it is fixable, the first is the right one."""
        from vaultdag.rules.fixing import remedies

        return [remedy.title for remedy in remedies(self.vault, finding)]

    @uncollected
    def mend(self, finding: Finding, title: str) -> None:
        from vaultdag.rules.fixing import plan_remedy

        with self._writing() as writer:
            writer.commit(plan_remedy(self._scan(), finding, title))

    @uncollected
    def inputs(
        self, *notes: PathLike, add: Iterable[str] = (), remove: Iterable[str] = (), dry_run: bool = False
    ) -> Listed:
        """The inputs of some notes or folders, once these entries are added and removed."""
        from vaultdag.move.listing import plan_inputs

        add, remove = _several(add), _several(remove)
        with self._writing(dry_run or not (add or remove)) as writer:
            vault = self._scan()
            paths = [path for note in notes for path in self._notes(vault, note)]
            plan, listed = plan_inputs(vault, list(dict.fromkeys(paths)), add, remove)
            writer.commit(plan)
        return listed

    def add_input(self, note: PathLike, target: PathLike, anchor: str = "") -> None:
        from vaultdag.move.listing import entry_for

        vault = self._scan()
        self.inputs(note, add=entry_for(vault, self._note(vault, note), self._note(vault, target), anchor))

    @uncollected
    def write_diagrams(
        self,
        file: PathLike | None = None,
        *,
        defaults: Options | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> DiagramRun:
        """Rewrite the marker blocks of one file, or of the whole vault."""
        from vaultdag.diagrams.writing import plan_diagrams

        path = None if file is None else self._relative(file)
        with self._writing(dry_run) as writer:
            plan, run = plan_diagrams(self._scan(), path, defaults, force=force)
            writer.commit(plan)
        return run

    @uncollected
    def move(self, old: PathLike, new: PathLike, *, dry_run: bool = False) -> Moved:
        from dataclasses import replace

        from vaultdag.move.planning import plan_move
        from vaultdag.rules.accepting import accepted_after_move

        into = "/" if os.fspath(new).endswith(("/", os.sep)) else ""
        with self._writing(dry_run) as writer:
            plan, moved = plan_move(self._scan(), self._relative(old), self._relative(new) + into)
            accepted = accepted_after_move(self.root, plan.moves)
            writer.commit(replace(plan, changes=(*plan.changes, accepted)))
        return moved

    def undo(self) -> str:
        """Take back the last write, and say what it was."""
        with self._writing() as writer:
            from vaultdag.vault.links import links_to

            step = writer.journal.steps()[-1:]
            back = writer.journal.read(step[0])[0].moves.reversed() if step else None
            vault = self._scan() if back else None
            edges = links_to(vault, [p for p in vault.files.paths if back(p) != p]) if vault and back else []
            plan = writer.undo()
            restored = {change.path for change in plan.changes}
            resolve = self._scan().resolver.resolve if edges else None
            for source, link, path in edges:
                if (
                    back
                    and resolve
                    and back(source) not in restored
                    and resolve(link.target, back(source)) != back(path or "")
                ):
                    self.notify(
                        f'{back(source)}:{link.line} was written since, and still links to "{link.target}"'
                    )
        return plan.summary

    @uncollected
    def compare_stamp(self, *, update: bool = False) -> Comparison:
        """neuro's `stale`."""
        from vaultdag.freshness.stamp import compare_stamp

        with self._writing(dry_run=not update) as writer:
            comparison, plan = compare_stamp(self.neuro_vault())
            writer.commit(plan)
        return comparison

    # Plumbing

    def _scan(self) -> Vault:
        config = load_config(self.root)
        if config.rules or any(folder.rules for folder in config.folders):
            from vaultdag.rules.engine import check_rule_names

            check_rule_names(config, os.path.join(self.root, FILE_NAME))
        if has_unfinished_step(self.root):
            from vaultdag.edits.writer import interrupted

            if summary := interrupted(self.root):
                self.notify(
                    f"a write was interrupted ({summary}); the next command that writes rolls it back"
                )
        vault = Vault(Files.walk(self.root), config, load_obsidian(self.root), self._cache, self.workers)
        vault.check_folders()
        return vault

    def _freshness(self, vault: Vault, today: date | None) -> Freshness:
        from datetime import date

        from vaultdag.freshness.queue import Freshness

        freshness = Freshness(vault, today or date.today())
        records = freshness.assessment.ledger.records
        if records and not vault.notes:
            raise StateError(f"{self.root} has reviews but no notes; is it mounted and synced?")
        if records:
            freshness.texts.keep(records)
        return freshness

    @contextmanager
    def _writing(self, dry_run: bool = False) -> Iterator[Writer]:
        from vaultdag.edits.writer import DryWriter, writing

        if dry_run:
            yield DryWriter(self.root, self.notify)
            return
        with writing(self.root, self.notify) as writer:
            yield writer

    @contextmanager
    def _revising(self, today: date | None) -> Iterator[tuple[Freshness, Revision]]:
        from vaultdag.freshness.review import Revision

        with self._writing() as writer:
            freshness = self._freshness(self._scan(), today)
            revision = Revision(freshness)
            yield freshness, revision
            revision.commit(writer)

    def _relative(self, path: PathLike) -> str:
        return vault_path(self.root, os.path.join(self.root, path))

    def _scope(self, paths: Iterable[PathLike], select: Collection[str], ignore: Collection[str]) -> Scope:
        relative = [self._relative(path) for path in _several(paths)]
        for path in relative:
            if is_outside(path) or any(part.startswith(".") for part in path.split("/")[:-1]):
                raise UsageError(f"{path} is outside the vault {self.root}, or in a hidden folder")
            if not os.path.lexists(os.path.join(self.root, path)):
                raise UsageError(f"{path}: no such file or folder")
        return Scope(relative, _several(select), _several(ignore))

    def _note(self, vault: Vault, note: PathLike) -> str:
        from vaultdag.vault.names import find_note

        if not os.path.isabs(note):
            return find_note(vault, os.fspath(note))
        path = self._relative(note)
        return path if path in vault.known else find_note(vault, path)

    def _notes(self, vault: Vault, name: PathLike) -> list[str]:
        """One note, or those of a folder."""
        folder = self._relative(name)
        is_note_too = not os.fspath(name).endswith("/") and f"{folder}.md" in vault.known
        if (folder and folder not in vault.files.folders) or is_note_too:
            return [self._note(vault, f"{folder}.md" if is_note_too else name)]
        return [p for p in vault.notes if is_note(p) and is_under(p, folder) and p not in vault.unchecked]

    def _node(self, freshness: Freshness, note: PathLike) -> str:
        """An unreadable note still answers to the key in its record."""
        survey = freshness.survey
        held = next((path for path in survey.unreadable if survey.keys[path] == note), None)
        return held or self._note(survey.vault, note)

    def _target(self, vault: Vault, path: PathLike) -> str:
        """A path, which need not exist, or else a note's key or name."""
        from vaultdag.vault.names import find_target

        return find_target(vault, self._relative(path))
