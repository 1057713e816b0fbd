"""A vault's open problems, each with a key by which one check can be compared with the last."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from vaultdag.errors import StateError
from vaultdag.findings.accepted import Identity, number_findings
from vaultdag.findings.finding import Finding
from vaultdag.findings.web_check import WebCheck, make_undecided_test
from vaultdag.freshness.states import State
from vaultdag.masking.results import Masker
from vaultdag.reports.lint_text import format_finding
from vaultdag.reports.paint import Lines, Paint
from vaultdag.reports.queue_text import format_queue_items
from vaultdag.reviews.items import QueueItem
from vaultdag.sources.config import Severity
from vaultdag.workspace.modes import InMemoryWorkspace

# What makes a problem the same one at the next check. `nightly` stores these between runs.
ProblemKey = tuple[str, ...]


@dataclass(frozen=True)
class Problems:
    """Some findings and some items of the review queue, by key. It is false if it is empty."""

    findings: dict[ProblemKey, Finding] = field(default_factory=dict)
    queue_items: dict[ProblemKey, QueueItem] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.findings or self.queue_items)

    @property
    def keys(self) -> set[ProblemKey]:
        """The keys of the findings and the queue items together."""
        return {*self.findings, *self.queue_items}

    def without(self, keys: Collection[ProblemKey]) -> "Problems":
        """Return the problems that have none of these keys."""
        return Problems(
            {key: finding for key, finding in self.findings.items() if key not in keys},
            {key: item for key, item in self.queue_items.items() if key not in keys},
        )

    def mask(self, masker: Masker) -> "Problems":
        """Return the same problems with any secrets in their text hidden."""
        return Problems(
            {key: masker.mask_finding(finding) for key, finding in self.findings.items()},
            {key: masker.mask_queue_item(item) for key, item in self.queue_items.items()},
        )


def collect_problems(
    workspace: InMemoryWorkspace, more_findings: Iterable[Finding] = (), web: WebCheck | None = None
) -> Problems:
    """Return a vault's errors, its warnings, `more_findings` and its queue. Hints are left out.

    Raises `StateError` if the vault holds no notes.
    """
    refuse_if_empty(workspace)
    findings = [*workspace.lint(web=web or False).findings, *more_findings]
    return Problems(_key_findings(findings), _collect_queue_items(workspace))


def select_undecided_keys(keys: Iterable[ProblemKey], web: WebCheck | None) -> set[ProblemKey]:
    """Return the keys of the dead links of which a check cannot say whether they are fixed."""
    is_undecided = make_undecided_test(web)
    selected = set()
    for key in keys:
        match key:
            case ("finding", path, rule, subject, *_) if is_undecided(
                Identity(path, rule, subject)
            ):
                selected.add(key)
    return selected


def make_node_key(node: str, state: State, review_count: int = 0) -> ProblemKey:
    """Return the key of a node in the review queue."""
    return ("node", node, state, str(review_count))


def format_problems(problems: Problems, paint: Paint) -> Lines:
    """Yield the queue items and then the findings, as `watch` and `nightly` print them."""
    for line in format_queue_items(problems.queue_items.values(), paint):
        yield line.removeprefix("  ")
    for finding in sorted(problems.findings.values()):
        yield from format_finding(finding, paint).split("\n")


def refuse_if_empty(workspace: InMemoryWorkspace) -> None:
    """Raise `StateError` if a vault holds no notes besides vaultdag's own reports.

    A vault that is not mounted or not synced must not pass for a clean one.
    """
    index = workspace.index
    if index.parsed_count <= len(index.reports):
        raise StateError(f"{workspace.root} holds no notes; is it mounted and synced?")


def _key_findings(findings: list[Finding]) -> dict[ProblemKey, Finding]:
    """Return the errors and warnings by key. Repeats of one finding in a file are numbered."""
    serious = [finding for finding in findings if finding.severity != Severity.HINT]
    keyed = {}
    for finding, identity, number in number_findings(serious):
        key: ProblemKey = ("finding", *identity)
        if number > 1:
            key = (*key, str(number))
        keyed[key] = finding
    return keyed


def _collect_queue_items(workspace: InMemoryWorkspace) -> dict[ProblemKey, QueueItem]:
    """Return the review queue by key.

    A stale note's key counts its reviews, so that a note that was reviewed and went stale again
    between two checks is a new problem.
    """
    freshness = workspace.view.freshness()
    items: dict[ProblemKey, QueueItem] = {}
    for item in freshness.queue.nodes:
        record = freshness.tracker.record_of(item.path) if item.state == State.STALE else None
        review_count = record.counter if record else 0
        items[make_node_key(item.node, item.state, review_count)] = item
    return items
