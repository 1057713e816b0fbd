"""The two types of rule, and the decorators that make one from a function.

A rule's function yields findings, and its docstring is the rule's documentation for users: a
line of summary, why it matters, and a vault under `Fails:` and one under `Passes:`, which the
tests run.
"""

from collections.abc import Callable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from textwrap import dedent
from typing import TYPE_CHECKING, NamedTuple, TypedDict, Unpack

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.index.delta import Subject
from vaultdag.index.index import Index
from vaultdag.index.terms import Selector, Trait
from vaultdag.sources.config import Severity
from vaultdag.write.splice import Splice

if TYPE_CHECKING:
    from vaultdag.write.edit import Change  # slow to import


class Fix(NamedTuple):
    """One way to fix a finding: what to call it in a menu, and the splices of its file."""

    title: str
    splices: list[Splice]


Findings = Iterator[Finding]
FileCheck = Callable[[Context, str], Findings]
VaultCheck = Callable[[Context], Findings]
# Each of these is a fixed list, or a function where the list depends on the vault.
Selectors = Sequence[Selector] | Callable[[Index], Sequence[Selector]]
Dependencies = Sequence[Subject] | Callable[[Index], Sequence[Subject]]


class RuleOptions(TypedDict, total=False):
    """The optional settings of a rule of either type.

    Attributes:
        fixes: Returns the ways to fix a finding, given its file's bytes. If the finding is
            `fixable`, the first must be certainly right.
        plan_state_change: Returns the change to a file in .vaultdag/ that goes with fixing some
            findings.
        needs_valid_properties: Whether to drop the findings in a broken note, whose properties
            can only be guessed at.
        checks_conflict_copies: Whether it also checks sync conflict copies and vaultdag's own
            reports. Other rules leave those alone.
        checks_used_templates: Whether it also checks a base in a template folder that some note
            embeds or links to.
        fixes_when_chosen: Whether a finding that is not `fixable` gets its first fix all the same
            when it is picked out, as by `--group NAME --fix`.
    """

    fixes: Callable[[Context, Finding, bytes], list[Fix]]
    plan_state_change: Callable[[Context, list[Finding]], "Change"]
    needs_valid_properties: bool
    checks_conflict_copies: bool
    checks_used_templates: bool
    fixes_when_chosen: bool


class Rule:
    """What every rule has: a name, a default severity, documentation and `RuleOptions`."""

    def __init__(
        self, name: str, severity: Severity, docstring: str | None, options: RuleOptions
    ) -> None:
        self.name = name
        self.severity = severity
        self._docstring = docstring or ""
        self.fixes = options.get("fixes")
        self.plan_state_change = options.get("plan_state_change")
        self.needs_valid_properties = options.get("needs_valid_properties", False)
        self.checks_conflict_copies = options.get("checks_conflict_copies", False)
        self.checks_used_templates = options.get("checks_used_templates", False)
        self.fixes_when_chosen = options.get("fixes_when_chosen", False)

    @property
    def explanation(self) -> str:
        """The whole of its documentation, examples included."""
        summary, _, rest = self._docstring.partition("\n")
        return f"{summary}\n{dedent(rest)}".strip()

    @property
    def description(self) -> str:
        """The explanation without its examples, as one paragraph."""
        prose, _, _ = self.explanation.partition("Fails:")
        return " ".join(prose.split())

    @property
    def summary(self) -> str:
        """The first line of the explanation."""
        first_line, _, _ = self.explanation.partition("\n")
        return first_line

    def skipped_files(self, index: Index) -> AbstractSet[str]:
        """Return the files that this rule never reports on."""
        if self.checks_conflict_copies:
            return index.files_with(Trait.EXCLUDED)
        if self.checks_used_templates and index.count_files_with(Trait.HAS_QUERY):
            templates = index.files_with(Trait.TEMPLATE, among=index.files_with(Trait.HAS_QUERY))
            return index.unchecked - {path for path in templates if index.files_linking_to(path)}
        return index.unchecked

    def check_all(self, context: Context) -> Findings:
        """Yield the rule's findings in the whole vault, before any settings are applied."""
        raise NotImplementedError


class FileRule(Rule):
    """A rule that looks at one file at a time, and again whenever a change touches that file."""

    def __init__(
        self,
        name: str,
        severity: Severity,
        check: FileCheck,
        files_with: Selectors,
        options: RuleOptions,
    ) -> None:
        super().__init__(name, severity, check.__doc__, options)
        self._check = check
        self._selectors = files_with

    def check_all(self, context: Context) -> Findings:
        """Yield the rule's findings in every file that it selects."""
        return self.check_files(context, None)

    def check_files(self, context: Context, paths: AbstractSet[str] | None) -> Findings:
        """Yield the rule's findings in those of `paths` that it selects. None means every file."""
        index = context.index
        selectors = self._selectors(index) if callable(self._selectors) else self._selectors
        for path in index.files_with(*selectors, among=paths) - self.skipped_files(index):
            yield from self._check(context, path)


class VaultRule(Rule):
    """A rule that compares files, and so looks at the whole vault at once."""

    def __init__(
        self,
        name: str,
        severity: Severity,
        check: VaultCheck,
        depends_on: Dependencies,
        options: RuleOptions,
    ) -> None:
        super().__init__(name, severity, check.__doc__, options)
        self._check = check
        self._depends_on = depends_on

    def check_all(self, context: Context) -> Findings:
        """Yield the rule's findings."""
        return self._check(context)

    def watch_dependencies(self, index: Index) -> Sequence[Subject]:
        """Return what the findings depend on, and have the index watch for changes to it."""
        return self._depends_on(index) if callable(self._depends_on) else self._depends_on


def file_rule(
    name: str, severity: Severity, *, files_with: Selectors, **options: Unpack[RuleOptions]
) -> Callable[[FileCheck], FileRule]:
    """Return a decorator that makes a `FileRule` of a function that checks one file.

    The function is called only for files that match one of `files_with`. `Trait.NOTE` is every
    note; a narrower selector only saves time.
    """
    return lambda check: FileRule(name, severity, check, files_with, options)


def vault_rule(
    name: str, severity: Severity, *, depends_on: Dependencies, **options: Unpack[RuleOptions]
) -> Callable[[VaultCheck], VaultRule]:
    """Return a decorator that makes a `VaultRule` of a function that checks the whole vault.

    The function runs again when a change affects one of `depends_on`, or touches a file that it
    has reported.
    """
    return lambda check: VaultRule(name, severity, check, depends_on, options)
