"""What a lint run reports: findings, their groups, and the result that holds them."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple, Protocol

from vaultdag.groups import group_by_key
from vaultdag.sources.config import FailOn, Severity
from vaultdag.text import fold

ANY_NOTE = ""  # in `Finding.read_paths`, it stands for more notes than are worth listing


class Place(Protocol):
    """Anything that stands somewhere in a file, such as a link, a marker or a property's value."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def line(self) -> int: ...
    @property
    def column(self) -> int: ...


class Finding(NamedTuple):
    """One problem that a rule has found in one file.

    Findings sort by file, line and column. A rule leaves `rule`, `node` and `severity` out, and
    the engine fills them in.

    Attributes:
        path: The file, from the vault's root.
        line: The line, counted from 1. It is 1 for a finding about the whole file.
        column: The column, counted from 1.
        message: What is wrong.
        help: What to do about it, if there is any advice to give.
        subject: What in the file it is about, such as a link's target. With `rule` and `path`,
            it identifies the finding after its line has moved. It is empty if those two suffice.
        start: The offset in bytes at which the text in question begins.
        end: The offset at which that text ends. It is 0 for a finding about the whole file.
        fixable: Whether it has a fix that is certainly right, which `lint --fix` applies.
        group: What it shares with the findings that the same fix would clear, such as the name
            of a missing note.
        suggestion: What was probably meant in place of `group`.
        is_unresolved: Whether it is about a link or an input that leads nowhere.
        can_be_relinked: Whether `group` names a link target, so that `relink` can point the link
            somewhere else.
        is_unwritten: Whether it is about a link to a note that seems still to be written, which
            `allow-unwritten` would allow.
        quoted_path: Another file, whose text `help` and `suggestion` may quote.
        read_paths: For a plugin's finding, the files that its rule read, and so may quote.
        rule: The name of the rule that found it.
        node: The key by which the file is known in the graph.
        severity: How serious it is, as the vault's settings have it for this file.
    """

    path: str
    line: int
    column: int
    message: str
    help: str | None = None
    subject: str = ""
    start: int = 0
    end: int = 0
    fixable: bool = False
    group: str | None = None
    suggestion: str | None = None
    is_unresolved: bool = False
    can_be_relinked: bool = False
    is_unwritten: bool = False
    quoted_path: str | None = None
    read_paths: tuple[str, ...] = ()
    rule: str = ""
    node: str = ""
    severity: Severity = Severity.WARNING

    @classmethod
    def at(
        cls,
        path: str,
        place: Place | None,
        message: str,
        *,
        help: str | None = None,
        subject: str = "",
        fixable: bool = False,
        group: str | None = None,
        suggestion: str | None = None,
        is_unresolved: bool = False,
        can_be_relinked: bool = False,
        is_unwritten: bool = False,
        quoted_path: str | None = None,
    ) -> "Finding":
        """Return a finding at a place in a file, or about the whole file if `place` is None."""
        return cls(
            path=path,
            line=1 if place is None else place.line,
            column=1 if place is None else place.column,
            message=message,
            help=help,
            subject=subject,
            start=0 if place is None else place.start,
            end=0 if place is None else place.end,
            fixable=fixable,
            group=group,
            suggestion=suggestion,
            is_unresolved=is_unresolved,
            can_be_relinked=can_be_relinked,
            is_unwritten=is_unwritten,
            quoted_path=quoted_path,
        )

    @property
    def is_about_whole_file(self) -> bool:
        """Whether it points at no particular text."""
        return self.end == 0

    @property
    def is_about_web(self) -> bool:
        """Whether only a run that checks web links finds it."""
        return self.rule == "dead-url"


class Part(StrEnum):
    """The parts of an overview, in the order in which to read them. Each finding is in one."""

    FIXABLE = "fixable"
    TYPOS = "typos"  # links and inputs that lead nowhere, with a guess at what was meant
    DAMAGE = "damage"  # every other error and warning of a built-in rule
    CHECKS = "checks"
    WEB = "web"
    UNWRITTEN = "unwritten"
    HINTS = "hints"

    @property
    def group_name(self) -> str:
        """The name by which `--group` chooses it. Obsidian allows no colon in a note's name."""
        return f"part:{self}"


class Group(NamedTuple):
    """Findings of one rule that call for one decision, such as all links to one missing note.

    Attributes:
        rule: The rule's name.
        subject: The commonest spelling of the findings' `group`. It is empty for the group that
            holds those of a rule's findings that have none.
        suggestion: The first suggestion that any of the findings makes.
        findings: The findings, in the order in which they were given.
    """

    rule: str
    subject: str
    suggestion: str | None
    findings: list[Finding]

    @property
    def severity(self) -> Severity:
        """The most serious severity among the findings."""
        severities = {finding.severity for finding in self.findings}
        return min(severities, key=lambda severity: severity.rank)


def group_findings(findings: Iterable[Finding]) -> list[Group]:
    """Gather findings by rule and `group`, in any letter case, and return the largest first."""
    members = group_by_key(
        ((finding.rule, fold(finding.group or "")), finding) for finding in findings
    )
    keys = sorted(members, key=lambda key: (-len(members[key]), key))
    return [_make_group(members[key]) for key in keys]


def _make_group(findings: list[Finding]) -> Group:
    """Return the group of some findings that share a rule and a `group`."""
    spellings = Counter(finding.group or "" for finding in findings)
    suggestions = [finding.suggestion for finding in findings if finding.suggestion]
    return Group(
        rule=findings[0].rule,
        subject=max(spellings, key=lambda spelling: spellings[spelling]),
        suggestion=suggestions[0] if suggestions else None,
        findings=findings,
    )


class RuleCount(NamedTuple):
    """How many findings one rule has at one severity."""

    severity: Severity
    rule: str
    total: int


class WebCounts(NamedTuple):
    """How many different web addresses were alive, dead, impossible to tell, or not fetched."""

    alive: int
    dead: int
    unknown: int
    skipped: int


class LintResult(NamedTuple):
    """The outcome of a lint run.

    Attributes:
        findings: What was found, sorted by file and line.
        note_count: How many notes the vault has, not counting vaultdag's own reports.
        node_count: How many nodes its graph has.
        excluded: How many of the notes are excluded from checking.
        accepted: How many findings have been accepted. They are in `findings` only on request.
        fail_on: The least severity that fails the run.
        since: The git ref that was given, if only the findings that are new since then are here.
        web: What became of the web addresses, if they were checked.
        own_rules: The names of the vault's own checks, and of any plugins' rules.
        group: The name of a group, rule or part, if only its findings are here.
    """

    findings: list[Finding]
    note_count: int
    node_count: int
    excluded: int
    accepted: int
    fail_on: FailOn
    since: str | None = None
    web: WebCounts | None = None
    own_rules: frozenset[str] = frozenset()
    group: str | None = None

    @property
    def failed(self) -> bool:
        """Whether any finding is at least as serious as `fail_on`."""
        failing = {severity for severity in Severity if self.fail_on.includes(severity)}
        return any(finding.severity in failing for finding in self.findings)

    @property
    def groups(self) -> list[Group]:
        """The findings, gathered into those that call for one decision. The largest is first."""
        return group_findings(self.findings)

    @property
    def by_rule(self) -> list[RuleCount]:
        """Each rule's number of findings: the most serious first, and then the most numerous."""
        totals = Counter((finding.severity, finding.rule) for finding in self.findings)
        rows = [RuleCount(severity, rule, total) for (severity, rule), total in totals.items()]
        return sorted(rows, key=lambda row: (row.severity.rank, -row.total, row.rule))

    def part_of(self, finding: Finding) -> Part:
        """Return the part of an overview in which one of the findings belongs."""
        if finding.fixable:
            return Part.FIXABLE
        if finding.is_unwritten:
            return Part.UNWRITTEN
        if finding.is_about_web:
            return Part.WEB
        if finding.rule in self.own_rules:
            return Part.CHECKS
        if finding.severity is Severity.HINT:
            return Part.HINTS
        return Part.TYPOS if finding.can_be_relinked and finding.suggestion else Part.DAMAGE

    def narrow_to_group(self, name: str | None) -> "LintResult":
        """Return a result with only the findings of the group, rule or part with this name."""
        if not name:
            return self
        wanted = fold(name)
        findings = [
            finding
            for finding in self.findings
            if wanted in (finding.rule, fold(finding.group or ""), self.part_of(finding).group_name)
        ]
        return self._replace(findings=findings, group=name)

    def with_fail_level(self, fail_on: str | None) -> "LintResult":
        """Return a result that fails at another severity. None keeps the vault's own setting."""
        return self if fail_on is None else self._replace(fail_on=FailOn(fail_on))
