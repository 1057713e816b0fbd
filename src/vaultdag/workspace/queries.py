"""The methods of a workspace that only read.

Each imports the package that does its work, so that `lint` never pays for the others.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from vaultdag.errors import UsageError
from vaultdag.findings.finding import Finding, LintResult
from vaultdag.index.note_lookup import PathLike, find_note, find_target, parse_typed_path
from vaultdag.linter.scope import Scope
from vaultdag.sources.local_folders import cache_folder_of
from vaultdag.text import format_list
from vaultdag.workspace.base import Names, Paths, WorkspaceBase, as_list, retry_if_cache_is_damaged

if TYPE_CHECKING:
    from datetime import date

    from vaultdag.adoption.results import LateNote
    from vaultdag.diagrams.options import DiagramOptions
    from vaultdag.findings.web_check import WebCheck
    from vaultdag.impact import Dependent
    from vaultdag.index.links import LinkCounts, NoteLinks
    from vaultdag.linter.hotspots import Hotspots
    from vaultdag.queries.results import QueryResult
    from vaultdag.reviews.by_change import QueueChange
    from vaultdag.reviews.items import Explanation
    from vaultdag.since.base import Base
    from vaultdag.workspace.view import VaultView


class Queries(WorkspaceBase):
    """The questions that can be asked of a vault. None of them writes in it."""

    @retry_if_cache_is_damaged
    def lint(
        self,
        paths: Paths = (),
        *,
        select: Names = (),
        ignore: Names = (),
        show_accepted: bool = False,
        since: str | None = None,
        web: bool | WebCheck = False,
        web_private: bool = False,
    ) -> LintResult:
        """Return the findings in some notes or folders, or in the whole vault.

        `select` and `ignore` name rules. Accepted findings are left out unless `show_accepted`.
        With `since`, so are those that the merge base of that git ref and HEAD already had.
        `web=True` uses the network to find dead links, at private addresses too with
        `web_private`. It may also be the result of `check_web`, and then nothing is fetched.
        """
        scope = self._make_scope(paths, select, ignore)
        if web is True:
            web = self._check_web(scope, since, allow_private=web_private)
        with self._reading() as view:
            result = view.linter.lint(scope, show_accepted=show_accepted, web=web or None)
            if since is None:
                return result
            from vaultdag.since.findings import select_new_findings

            bases = self._find_bases(view, since)
            new = select_new_findings(
                view.linter, result, bases, scope, show_accepted=show_accepted
            )
            return result._replace(findings=new, since=since)

    @retry_if_cache_is_damaged
    def find_hotspots(self, result: LintResult, paths: Paths = ()) -> Hotspots:
        """Return the folders and notes that hold much of the damage that `lint(paths)` found."""
        from vaultdag.linter.hotspots import find_hotspots

        scope = self._make_scope(paths)
        with self._reading() as view:
            return find_hotspots(view.index, result.findings, scope)

    @retry_if_cache_is_damaged
    def check_web(
        self,
        paths: Paths = (),
        *,
        select: Names = (),
        ignore: Names = (),
        since: str | None = None,
        web_private: bool = False,
    ) -> WebCheck:
        """Fetch the addresses that `lint(web=True)` would, and return the verdict on each."""
        scope = self._make_scope(paths, select, ignore)
        return self._check_web(scope, since, allow_private=web_private)

    def _check_web(self, scope: Scope, since: str | None, *, allow_private: bool) -> WebCheck:
        """List a scope's addresses, and fetch them once the cache is saved and closed."""
        from vaultdag.linter.web_findings import list_addresses
        from vaultdag.web.added_addresses import is_changed, select_new_addresses
        from vaultdag.web.vault_check import check_vault_addresses

        with self._reading() as view:
            view.linter.lint(scope)  # so that a mistake, such as in a rule's name, shows at once
            bases = [] if since is None else self._find_bases(view, since)
            addresses = list_addresses(view.index, scope, lambda path: is_changed(path, bases))
            addresses = select_new_addresses(addresses, bases)
            exclude = view.index.config.web_exclude
        web = check_vault_addresses(
            addresses,
            exclude=exclude,
            allow_private=allow_private,
            cache_folder=cache_folder_of(self.root) if self._remembers_web else None,
            workers=self.workers,
            notify=self.notify,
        )
        return web._replace(is_partial=since is not None)

    def _find_bases(self, view: VaultView, ref: str) -> list[Base]:
        """Return the earlier states of the vault with which `since` compares a view."""
        from vaultdag.since.base import find_bases

        return find_bases(view.index, ref, self.notify, only_tracked=view.only_tracked)

    @retry_if_cache_is_damaged
    def links(self, path: PathLike = "") -> LinkCounts | NoteLinks:
        """Return one file's links and backlinks, or the link counts of a folder or the vault."""
        from vaultdag.index.links import NoteLinks, link_counts, links_in, links_to

        with self._reading() as view:
            index = view.index
            folder = parse_typed_path(self.root, path)
            if not folder or folder in index.folders:
                return link_counts(index, folder)
            file = find_note(index, path)
            return NoteLinks(file, links_in(index, file), links_to(index, [file]))

    @retry_if_cache_is_damaged
    def query(
        self,
        query: str,
        *,
        show: Names = (),
        this: PathLike | None = None,
        today: date | None = None,
        hide_secrets: bool = False,
    ) -> QueryResult:
        """Return the files that a filter selects, or the rows of a view such as `Books.base#Read`.

        Each expression in `show` adds a column. With `hide_secrets`, the query sees a mask in
        place of each password or key.
        """
        from vaultdag.queries.query import parse_query
        from vaultdag.queries.results import run_query
        from vaultdag.queries.vault import IndexedVault

        with self._reading() as view:
            index = view.index
            parsed = parse_query(index, query)
            for source in as_list(show):
                parsed = parsed.add_column(source)
            this_path = find_note(index, this) if this else None
            if not hide_secrets:
                return run_query(parsed, IndexedVault(index, today=today), this_path)

            from vaultdag.masking.queries import MaskedVault, mask_formulas

            return run_query(mask_formulas(parsed), MaskedVault(index, today=today), this_path)

    @retry_if_cache_is_damaged
    def mermaid(self, options: DiagramOptions | None = None) -> str:
        """Return the graph of inputs as the text of a Mermaid diagram."""
        from vaultdag.diagrams.drawing import Drawing
        from vaultdag.diagrams.options import DiagramOptions

        with self._reading() as view:
            return Drawing(view.index).draw(options or DiagramOptions(), fit=False)

    @retry_if_cache_is_damaged
    def history(self) -> list[LateNote]:
        """Return the never-reviewed notes that `init` would find late, furthest behind first."""
        from vaultdag.adoption.plan import find_late_notes
        from vaultdag.sources.git import Git

        with self._reading() as view:
            Git(self.root).resolve_commit(
                "HEAD"
            )  # Without a history to read, this raises the reason.
            result = find_late_notes(view.freshness())
        for cause, paths in result.unknown.items():
            self.notify(f"git cannot say for {format_list(paths)}: {cause}")
        return result.late

    @retry_if_cache_is_damaged
    def why(
        self, note: PathLike, *, budget: int | None = None, today: date | None = None
    ) -> Explanation:
        """Explain a note's state, with a diff of each change behind it.

        `budget` trims the diffs to about that many tokens. This machine remembers what was shown,
        so that a later `review` cannot approve a change that came afterwards.
        """
        from vaultdag.budget import fit_to_budget

        with self._reading() as view:
            freshness = view.freshness(today)
            path = freshness.find_note(note)
            explanation = freshness.explain(path)
            freshness.remember_shown(path)
        return explanation if budget is None else fit_to_budget(explanation, budget)

    @retry_if_cache_is_damaged
    def changes(
        self,
        paths: Paths = (),
        *,
        with_diffs: bool = False,
        with_commits: bool = True,
        remember: bool = True,
        today: date | None = None,
    ) -> list[QueueChange]:
        """Return each changed input once, with its commits and the notes that it made stale.

        With `remember`, this machine remembers that they were shown, as it does for `why`.
        """
        from vaultdag.reviews.by_change import list_changes, remember_changes_shown

        scope = self._make_scope(paths)
        with self._reading() as view:
            freshness = view.freshness(today)
            changes = list_changes(
                freshness, scope.has_path, with_diffs=with_diffs, with_commits=with_commits
            )
            if remember:
                remember_changes_shown(freshness, {found.input: found.notes for found in changes})
        return changes

    @retry_if_cache_is_damaged
    def impact(self, *paths: PathLike, since: str | None = None) -> list[Dependent]:
        """Return what depends on some files, or on those changed `since` leaving a git ref."""
        from vaultdag.impact import find_dependents, find_dependents_since

        if not paths and since is None:
            raise UsageError("name the files, or give --since")
        with self._reading() as view:
            targets = [find_target(view.index, path) for path in paths]
            if since is None:
                return find_dependents(view.index, targets)
            rows = find_dependents_since(view.index, since, self.notify)
        scope = Scope(targets)
        return [row for row in rows if scope.has_path(row.target)]

    @retry_if_cache_is_damaged
    def list_fixes(self, finding: Finding) -> list[str]:
        """Return the titles of a finding's fixes. If it is fixable, the first is the right one."""
        from vaultdag.linter.fixes import suggest_fixes
        from vaultdag.rules.table import find_rules

        with self._reading() as view:
            linter = view.linter
            [rule] = find_rules([finding.rule], linter.rules)
            return [fix.title for fix in suggest_fixes(rule, linter.make_context(), finding)]
