"""The expressions and regular expressions in a check, made ready to run.

Each class raises UsageError for a mistake in its source, and for one that runs away.
"""

import re
from collections.abc import Hashable

from vaultdag.checks.likeness import find_likeness
from vaultdag.errors import UsageError
from vaultdag.expressions.conversion import is_truthy
from vaultdag.expressions.errors import EvaluationError, RunawayError
from vaultdag.expressions.interpreter import Interpreter
from vaultdag.expressions.limits import Budget
from vaultdag.expressions.nodes import Call, Literal, Member, Name, Subscript, walk
from vaultdag.expressions.parser import parse
from vaultdag.expressions.patterns import is_match
from vaultdag.expressions.values import Regex, This
from vaultdag.findings.recording_vault import RecordingVault
from vaultdag.queries import reads
from vaultdag.queries.query import Query, parse_filter, parse_query, shorten
from vaultdag.queries.views import Selection
from vaultdag.text import nfc

_VIEW_ENDING = r"(?i)\.base\s*(?:#|\]\]|\Z)"  # as in `Projects.base#Active`


class Pattern:
    """A regular expression that is searched for in a name or a value."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._regex = Regex(nfc(source), "", is_javascript=False)
        self._budget = Budget()

    def is_found_in(self, text: str) -> bool:
        """Return whether the pattern matches anywhere in a text."""
        self._budget.start_file()
        try:
            with self._budget.timing_regex():
                return is_match(self._regex, text)
        except RunawayError:
            raise UsageError(f"the regular expression /{self.source}/ takes too long") from None
        except EvaluationError as error:
            raise UsageError(str(error)) from None


class Condition:
    """An expression that must be true of a file. In it, `this` is the note being checked."""

    def __init__(self, source: str) -> None:
        _refuse_if_unusable(parse_filter(source))
        self.shown = f"`{shorten(source)}`"
        self._tree = parse(source)
        self._likeness = find_likeness(self._tree)
        self._answers: dict[Hashable, str | None] = {}  # by `Likeness.make_key`
        self._uses_this = any(
            isinstance(node, Name) and node.name == "this" for node in walk(self._tree)
        )

    def list_named_properties(self) -> list[str]:
        """Return the words in the expression that may name a property, in order."""
        names = []
        for node in sorted(walk(self._tree), key=lambda node: node.start):
            match node:
                case (
                    Name(name=name)
                    | Member(owner=Name(name="note"), name=name)
                    | Subscript(owner=Name(name="note"), key=Literal(value=str() as name))
                ):
                    names.append(name)
        return names

    def explain_failure(self, vault: RecordingVault, path: str, *, this: str) -> str | None:
        """Return None if the condition holds for a file, and otherwise a clause that says so."""
        interpreter = vault.remember(self, lambda: Interpreter(vault))
        interpreter.this = This(this) if self._uses_this else None
        try:
            if is_truthy(interpreter.evaluate(self._tree, path)):
                return None
        except EvaluationError as error:
            return f"{self.shown} cannot be worked out ({error})"
        except RunawayError as error:
            raise UsageError(f"{self.shown} was stopped at {path}, because {error}") from None
        return f"{self.shown} is not true"

    def explain_failed_link(self, vault: RecordingVault, target: str, *, source: str) -> str | None:
        """Do as `explain_failure` for the file that a link reaches, once for all such links."""
        alike = self._likeness.make_key(vault, target) if self._likeness else None
        if alike is None:
            key = (self, target, source if self._uses_this else None)
            return vault.remember(key, lambda: self.explain_failure(vault, target, this=source))
        if alike not in self._answers:
            self._answers[alike] = self.explain_failure(vault, target, this=source)
        return self._answers[alike]


class Where:
    """The filter, or the view of a base, by which a check selects notes."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._likeness = None
        self._answers: dict[Hashable, bool] = {}  # by `Likeness.make_key`
        if not re.search(_VIEW_ENDING, source):  # A view can be read only once there is an index.
            _refuse_if_unusable(parse_filter(source))
            self._likeness = find_likeness(parse(source))

    def selects(self, vault: RecordingVault, path: str) -> bool:
        """Return whether a note passes the filter, or is one of the rows that the view shows."""
        key = self._likeness.make_key(vault, path) if self._likeness else None
        if key is None:
            return self._evaluate(vault, path)
        if key not in self._answers:
            self._answers[key] = self._evaluate(vault, path)
        return self._answers[key]

    def _evaluate(self, vault: RecordingVault, path: str) -> bool:
        """Return whether a file passes the filters, and is among the rows that a view shows."""
        selection = vault.remember(self, lambda: self._prepare(vault))
        if not selection.matches(path):
            return False
        view = selection.query.view
        if view.limit is None and view.shown_groups is None:
            return True
        return path in vault.remember(
            selection, lambda: set(selection.arrange(selection.list_matches()))
        )

    def _prepare(self, vault: RecordingVault) -> Selection:
        """Return the query, ready to run in one pass over some notes."""
        query = parse_query(vault.index, self._source)
        _refuse_if_unusable(query)
        if query.path is not None:
            vault.note_read(reads.name_key(query.path))
            vault.note_read(reads.file_key(query.path))
        return Selection(query, vault)


def _refuse_if_unusable(query: Query) -> None:
    """Raise UsageError if a filter uses an unknown function or formula, or has no steady answer."""
    if name := query.find_unknown_function(filter_only=True):
        raise UsageError(f'there is no function called "{name}"')
    if name := query.find_unknown_formula(filter_only=True):
        raise UsageError(f'the formula "{name}" is not defined')
    for tree in query.walk_trees(filter_only=True):
        if any(isinstance(node, Call) and node.name == "random" for node in walk(tree)):
            raise UsageError("random() cannot be used, since findings would come and go")
