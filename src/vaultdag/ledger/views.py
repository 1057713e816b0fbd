"""The rows of each view that is an input, which are stored and kept up to date file by file."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from vaultdag.errors import UsageError
from vaultdag.index.delta import Delta, Topic
from vaultdag.index.index import Index
from vaultdag.index.schema import ViewTables
from vaultdag.ledger.view_records import PlainFilter, ViewPlan, ViewResult, ViewRun
from vaultdag.queries.reads import list_changed_keys
from vaultdag.syntax.content import Content

if TYPE_CHECKING:
    from vaultdag.ledger.view_rows import Outcome, ViewRunner

# When more files than this have read one thing, a change to it tests every file again.
_MAX_DEPENDENTS = 100


class Views:
    """The rows of views as they are now: a cache in the index's store.

    A view is named by its base's path and its own name. A reader is never one of its rows, or
    editing that note could make it stale.
    """

    def __init__(self, index: Index) -> None:
        self._index = index
        tables = index.open_tables(ViewTables)
        self._plans = tables.plans
        self._results = tables.results
        # For each digest that has been given out, a view and a reader that have it.
        self._sources: dict[str, tuple[str, str, str]] = {}
        self._sifted: dict[tuple[PlainFilter, ...], ViewResult] = {}

    def plan_of(self, path: str, name: str) -> ViewPlan:
        """Return how a view is tracked."""
        key = ViewRun(path, name).key
        if key not in self._plans:
            self._plans[key] = tuple(self._runner.make_plan(path, name))
        return ViewPlan._make(self._plans[key])

    def digest_rows(self, path: str, name: str, reader: str) -> str:
        """Return the digest of a view's rows. Raise UsageError if the view cannot be run."""
        run, result = self._load(path, name, reader)
        left_out = reader if reader in result.lines else ""
        digest = result.digests.get(left_out)
        if digest is None:
            digest = self.read_content(path, name, reader).digest
            digests = result.digests | {left_out: digest}
            self._results[run.key] = tuple(result._replace(digests=digests))
        self._sources[digest] = (path, name, reader)
        return digest

    def list_rows(self, path: str, name: str, reader: str) -> dict[str, str]:
        """Return the line of each row, by its path. Raise UsageError if the view cannot be run."""
        run, result = self._load(path, name, reader)
        files = [file for file in result.lines if file != reader]
        plan = self.plan_of(path, name)
        if plan.is_cut:
            files = self._runner.cut_rows(run, plan, files)
        return {file: result.lines[file] for file in files}

    def read_content(self, path: str, name: str, reader: str) -> Content:
        """Return a view's rows as text. Raise UsageError if the view cannot be run.

        The lines are sorted, since it is no change if the same rows come in another order.
        """
        lines = sorted(self.list_rows(path, name, reader).values())
        return Content(properties="", body="".join(f"{line}\n" for line in lines))

    def has_given(self, digest: str) -> bool:
        """Return whether `digest_rows` has given a digest."""
        return digest in self._sources

    def find_content(self, digest: str) -> Content | None:
        """Return the text behind a digest, if `digest_rows` has given it."""
        source = self._sources.get(digest)
        return self.read_content(*source) if source else None

    def catch_up(self, delta: Delta) -> set[str]:
        """Test again the files that a delta touches. Return the bases whose rows may differ."""
        if not delta.edited:
            return set()
        self._drop_outdated(delta)
        changed_keys = list_changed_keys(delta)
        touched = set(delta.edited)
        if self._results and delta.affects(Topic.NAMES):
            touched |= self._runner.find_relinked(delta.files, changed_keys)

        changed_bases = set()
        for key, row in list(self._results.items()):
            run = ViewRun.from_key(key)
            old = ViewResult._make(row)
            dependents = _find_dependents(old, changed_keys)
            if dependents is None or old.fault:
                new = self._run_whole(run)
            else:
                new = self._run_on(run, old, touched | dependents)
            if new != old:
                self._results[key] = tuple(new)
            if not new.digests:
                changed_bases.add(run.path)
        return changed_bases

    @cached_property
    def _runner(self) -> "ViewRunner":
        from vaultdag.ledger.view_rows import ViewRunner  # the language is slow to import

        return ViewRunner(self._index)

    def _load(self, path: str, name: str, reader: str) -> tuple[ViewRun, ViewResult]:
        """Return the run that serves a reader, and its result. Raise UsageError if it has none."""
        plan = self.plan_of(path, name)
        if plan.fault:
            raise UsageError(plan.fault)
        run = ViewRun(path, name, "" if plan.is_shared else reader)
        if run.key not in self._results:
            self._results[run.key] = tuple(self._run_whole(run))
        result = ViewResult._make(self._results[run.key])
        if result.fault:
            raise UsageError(result.fault)
        return run, result

    def _drop_outdated(self, delta: Delta) -> None:
        """Forget the views whose bases were edited, and those that are no longer read."""
        for table in (self._plans, self._results):
            for key in list(table):
                run = ViewRun.from_key(key)
                if run.path in delta.edited or not self._is_read(run, delta):
                    del table[key]

    def _is_read(self, run: ViewRun, delta: Delta) -> bool:
        """Return whether a run may still have a reader."""
        if run.path not in delta.nodes:
            return True
        readers = self._index.readers(run.path)
        if not run.this:
            return bool(readers)
        return run.this in readers or run.this not in delta.nodes

    def _run_whole(self, run: ViewRun) -> ViewResult:
        """Return the result of testing every file."""
        plan = self.plan_of(run.path, run.name)
        common, rest = self._runner.split_filter(plan)
        sifted = self._sift(common)
        outcomes = self._runner.read_lines(run, plan._replace(filter=rest), sifted.lines)
        return _apply_outcomes(sifted._replace(lines={}), outcomes)

    def _sift(self, conditions: tuple[PlainFilter, ...]) -> ViewResult:
        """Return a result with an empty line for each file that passes all of some conditions.

        Views that begin with the same conditions, as those of one base do, share this work.
        """
        if () not in self._sifted:
            self._sifted[()] = ViewResult(dict.fromkeys(self._runner.list_files(), ""), {}, {})
        sifted = self._sifted[()]
        for count, condition in enumerate(conditions, 1):
            so_far = conditions[:count]
            if so_far not in self._sifted:
                outcomes = self._runner.test_condition(condition, sifted.lines)
                self._sifted[so_far] = _apply_outcomes(sifted._replace(lines={}), outcomes)
            sifted = self._sifted[so_far]
        return sifted

    def _run_on(self, run: ViewRun, old: ViewResult, files: set[str]) -> ViewResult:
        """Return a result with some files tested again. It has no digests if they may be wrong."""
        plan = self.plan_of(run.path, run.name)
        new = _apply_outcomes(old, self._runner.read_lines(run, plan, files))
        may_be_cut_anew = plan.is_cut and any(file in new.lines for file in files)
        has_same_rows = new.lines == old.lines and not (may_be_cut_anew or new.fault)
        return new._replace(digests=old.digests) if has_same_rows else new


def _apply_outcomes(old: ViewResult, outcomes: Iterable["Outcome"]) -> ViewResult:
    """Return a result with some files' new outcomes and no digests, or with only a fault."""
    lines = dict(old.lines)
    dependents = dict(old.dependents)
    try:
        for file, line, keys in outcomes:
            if line is None:
                lines.pop(file, None)
            else:
                lines[file] = line
            for key in keys:
                dependents[key] = _add_dependent(dependents.get(key, set()), file)
    except UsageError as error:
        return ViewResult({}, {}, {}, fault=str(error))
    return ViewResult(lines, dependents, {}, old.fault)


def _find_dependents(result: ViewResult, changed_keys: set[str]) -> set[str] | None:
    """Return the files that read something which has changed, or None if any file may have."""
    files: set[str] = set()
    for key in changed_keys & result.dependents.keys():
        dependents = result.dependents[key]
        if dependents is None:
            return None
        files |= dependents
    return files


def _add_dependent(dependents: set[str] | None, file: str) -> set[str] | None:
    """Return a new set with one more file, or None once there are too many to keep."""
    if dependents is None or len(dependents) >= _MAX_DEPENDENTS:
        return None
    return dependents | {file}
