"""What an update of the index changed. Every stored result is invalidated by a delta."""

from enum import Enum
from typing import NamedTuple

from vaultdag.index.probes import Probe
from vaultdag.index.terms import HasProperty, Trait
from vaultdag.syntax.facts import MarkerRole


class Subscriber(Enum):
    """A part of vaultdag that keeps results, and catches up with deltas at its own pace."""

    LEDGER = "ledger"
    TRACKER = "tracker"
    FILE_RULES = "file rules"
    VAULT_RULES = "vault rules"
    NOTE_RULES = "note rules"
    GIT_MOVES = "git moves"
    PASSAGES = "passages"
    TUI = "tui"
    REFERENCES = "references"  # the language server's last answer to "find references"


class Topic(Enum):
    """A kind of change to the vault as a whole."""

    NAMES = "names"  # a file, folder, alias, key or id came or went
    GRAPH = "graph"  # a node, an input or a glob's members changed
    ATTACHMENT_USES = "attachment uses"  # a link to an attachment, or a mention, came or went
    TAGS = "tags"  # some note's tags changed
    PROPERTIES = "properties"  # an edit changed a note's properties, or whether they are valid
    VOCABULARY = "vocabulary"  # an edit added or removed a property, or a tag's only use
    BROKEN_LINKS = "broken links"  # some `LinkedName` is affected
    QUERIES = "queries"  # the text of a base or a Dataview query changed
    EDITS = "edits"  # any file changed at all
    CHECKED_NOTES = "checked notes"  # the vault's own rules ran again; only the linter says this


class LinkedName(NamedTuple):
    """The `stem` of a link that an edit added to, or removed from, a file with broken links."""

    stem: str


# Something that a delta can affect. A trait, a role or a property is affected when a file that has
# it, or had it, is edited. That leaves out the traits that depend on other files.
Subject = Topic | Trait | MarkerRole | HasProperty | LinkedName | Probe


class Delta(NamedTuple):
    """What one or more updates changed. It is false if they changed nothing."""

    edited: set[str]  # the files whose bytes may have changed, or that came or went
    files: set[str]  # those that did change, or whose links, inputs or backlinks resolve anew
    nodes: set[str]  # the files and globs whose key, inputs, readers or members changed
    subject_keys: set[str]  # the affected subjects, in a form that can be stored; see `affects`

    @classmethod
    def empty(cls) -> "Delta":
        """Return a new delta with nothing in it."""
        return cls(set(), set(), set(), set())

    def __bool__(self) -> bool:
        return bool(self.edited or self.files or self.nodes or self.subject_keys)

    def affects(self, *subjects: Subject) -> bool:
        """Return whether any of these subjects changed."""
        return any(make_key(subject) in self.subject_keys for subject in subjects)

    def add_subjects(self, *subjects: Subject) -> None:
        """Record that these subjects changed."""
        self.subject_keys.update(make_key(subject) for subject in subjects)

    def merge(self, other: "Delta") -> "Delta":
        """Return a new delta with the changes of both."""
        return Delta(
            self.edited | other.edited,
            self.files | other.files,
            self.nodes | other.nodes,
            self.subject_keys | other.subject_keys,
        )


def make_key(subject: Subject) -> str:
    """Return a string that stands for a subject, and for no subject of another type."""
    if isinstance(subject, Probe):
        return f"probe {subject.key}"
    if isinstance(subject, HasProperty):
        return f"property {subject.name}"
    if isinstance(subject, LinkedName):
        return f"link {subject.stem}"
    return f"{type(subject).__name__} {subject.value}"
