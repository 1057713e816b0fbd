"""What `init` reports."""

from dataclasses import dataclass
from enum import StrEnum

from vaultdag.index.provenance import PropertyUsage
from vaultdag.reviews.items import QueueItem


@dataclass(frozen=True)
class LateNote:
    """A note that was never reviewed, and whose inputs have changed since its last edit in git.

    Attributes:
        node: The note's key.
        path: The note's path.
        commits: How many commits have changed its inputs since that edit.
        inputs: The inputs that differ now.
    """

    node: str
    path: str
    commits: int
    inputs: list[str]


class NoiseKind(StrEnum):
    """The parts of a note that a setting can leave out of its digest."""

    PROPERTY = "property"
    SECTION = "section"


@dataclass(frozen=True)
class Noise:
    """A property or a section whose changes are all that makes some notes stale.

    Attributes:
        kind: Whether it is a property or a section.
        name: The property's name, or the section's heading.
        notes: How many notes would be fresh if it were ignored.
    """

    kind: NoiseKind
    name: str
    notes: int


@dataclass(frozen=True)
class Retirement:
    """A value for the `retired` setting that would take some stale notes out of the queue.

    Attributes:
        filter: The value.
        notes: How many stale notes it would retire.
    """

    filter: str
    notes: int


class OfferKind(StrEnum):
    """The settings that `init` offers."""

    ALLOW_UNWRITTEN = "allow-unwritten"
    EXCLUDE = "exclude"
    CHECKS = "checks"


@dataclass(frozen=True)
class Offer:
    """A setting that may suit the vault, and that `init` does not make unasked.

    Attributes:
        kind: Which setting it is.
        findings: How many findings it would remove or, if it is a set of checks, add.
        names: The folder or note to exclude, or the names of the checks.
        pattern: What to add to `exclude`.
    """

    kind: OfferKind
    findings: int
    names: tuple[str, ...] = ()
    pattern: str | None = None


@dataclass(frozen=True)
class InitResult:
    """What `init` found and wrote, or would write in a dry run.

    Attributes:
        properties: The properties that list inputs from now on, with how well each resolves.
        offered: Other properties whose names suggest a source, and that mostly name notes.
        roots: The files and folders outside the vault that inputs may name.
        languages: Sibling folders that look like translations, starting with the original.
        seeded: How many notes were recorded as reviewed at their last edit in git.
        written: The paths of the settings and state files that changed. No note is edited.
        nodes: The review queue afterwards, as `stale` gives it.
        node_count: How many nodes the graph has afterwards.
        unknown: Each reason why git could not date a last edit, with the notes that stay new.
        late: The seeded notes that are stale, starting with the one that is most commits behind.
        exclude: A folder of raw sources that holds most findings, and may be worth excluding.
        findings: How many findings `lint` has afterwards.
        offers: The settings that would remove findings, and first checks.
        on_cycles: How many notes are, through their inputs, inputs of themselves.
        noise: The properties and sections that alone make three or more notes stale.
        retirement: A filter for the stale notes that have a status such as `superseded`.
    """

    properties: list[PropertyUsage]
    offered: list[PropertyUsage]
    roots: list[str]
    languages: list[str]
    seeded: int
    written: list[str]
    nodes: tuple[QueueItem, ...]
    node_count: int
    unknown: dict[str, list[str]]
    late: list[LateNote]
    exclude: str | None
    findings: int
    offers: list[Offer]
    on_cycles: int
    noise: list[Noise]
    retirement: Retirement | None
