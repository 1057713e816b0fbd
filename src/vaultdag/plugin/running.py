"""Running a plugin's rule: on the engine that records its reads, and again for its fixes."""

import traceback
from collections.abc import Callable, Iterable

from vaultdag.checks.required import has_unknown_properties
from vaultdag.errors import PluginError
from vaultdag.findings import rule
from vaultdag.findings.context import Context
from vaultdag.findings.finding import ANY_NOTE, Finding
from vaultdag.findings.note_rule import NoteRule
from vaultdag.findings.recording_vault import RecordingVault
from vaultdag.index.index import Index
from vaultdag.index.shards import DamagedStoreError
from vaultdag.index.store import Store
from vaultdag.plugin.identity import identify_module
from vaultdag.plugin.note import Note, Vault
from vaultdag.plugin.problems import Fix, Place, Problem
from vaultdag.sources.config import Severity
from vaultdag.syntax.positions import newline_of
from vaultdag.write.splice import Splice, rewrite_value


class PluginRule(NoteRule):
    """A rule that `@rule` has made of a function."""

    def __init__(
        self, name: str, severity: Severity, function: Callable[[Note], Iterable[Problem] | None]
    ) -> None:
        super().__init__(
            name,
            severity,
            self._find,
            docstring=function.__doc__,
            identity=identify_module(function.__module__),
            options={"fixes": self._list_fixes},
        )
        self._function = function

    def _find(self, recorder: RecordingVault, path: str) -> rule.Findings:
        """Yield a note's findings, unless its properties can only be guessed at."""
        if has_unknown_properties(recorder.index.facts(path)):
            return
        for problem in self._list_problems(recorder, path):
            yield problem.finding

    def _list_problems(self, recorder: RecordingVault, path: str) -> list[Problem]:
        """Return a note's problems. `remember` also shortens a long record of what was read."""
        return recorder.remember((self, path), lambda: self._run(recorder, path))

    def _run(self, recorder: RecordingVault, path: str) -> list[Problem]:
        """Return what the function yields for a note. Raise `PluginError` if it goes wrong."""
        failure = f'the rule "{self.name}" failed on {path}'
        try:
            result = self._function(Note(Vault(recorder.index, recorder), path))
            problems = [result] if isinstance(result, Problem) else list(result or ())
        except DamagedStoreError:  # That is no fault of the rule's, and the run starts again.
            raise
        except (Exception, SystemExit) as error:
            cause = describe_exception(error, self._function.__module__)
            raise PluginError(f"{failure}: {cause}") from error
        for problem in problems:
            if not isinstance(problem, Problem):
                raise PluginError(f"{failure}: it must yield note.finding(...), not {problem!r}")
            if problem.finding.path != path:
                raise PluginError(f"{failure}: it may report only on the note that it is given")
        files_read = recorder.list_files_read()
        read_paths = (ANY_NOTE,) if ANY_NOTE in files_read else tuple(sorted({path, *files_read}))
        return [
            problem._replace(finding=problem.finding._replace(read_paths=read_paths))
            for problem in problems
        ]

    def _list_fixes(self, context: Context, finding: Finding, data: bytes) -> list[rule.Fix]:
        """Return a finding's fix. Fixes are not stored, so the function is asked again."""
        recorder = context.compute_once(_Recorders).get(context)
        return [
            _plan_fix(problem.fix, problem.replaced, data)
            for problem in self._list_problems(recorder, finding.path)
            if problem.fix and problem.replaced and _is_same(problem.finding, finding)
        ]


class _Recorders:
    """Keeps one recorder for all the fixes of a context. What it records is not used."""

    def __init__(self, index: Index) -> None:
        self._recorder: RecordingVault | None = None

    def get(self, context: Context) -> RecordingVault:
        """Return the recorder, which goes by the context's clock."""
        if self._recorder is None:
            readers = Store().relation("readers")
            self._recorder = RecordingVault(context.index, readers, today=context.today)
        return self._recorder


def _is_same(yielded: Finding, reported: Finding) -> bool:
    """Return whether a finding is the one that was reported, before the engine completed it."""
    completed = yielded._replace(rule=reported.rule, node=reported.node, severity=reported.severity)
    return completed == reported


def _plan_fix(fix: Fix, place: Place, data: bytes) -> rule.Fix:
    """Return a fix as a splice, with the file's own line endings, and any quotes that it needs."""
    if place.is_value:
        splice = rewrite_value(data, (place.start, place.end), fix.text)
    else:
        replacement = fix.text.replace("\r\n", "\n").encode().replace(b"\n", newline_of(data))
        splice = Splice(place.start, place.end, replacement)
    words = " ".join(fix.text.split())
    default_title = f'Change to "{words}"' if words else "Remove it"
    return rule.Fix(fix.title or default_title, [splice])


def describe_exception(error: BaseException, module: str) -> str:
    """Return an exception's type and message, and the last line of a package that it came by."""
    description = f"{type(error).__name__}: {error}".removesuffix(": ")
    package = module.partition(".")[0]
    places = [
        f" ({frame.f_code.co_filename}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == package
    ]
    return description + places[-1] if places else description
