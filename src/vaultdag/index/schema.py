"""Every table that is stored with the index, grouped by the part of vaultdag that owns it.

A part opens its own group with `Index.open_tables`, and leaves the other groups alone. Values must
be plain data that `marshal` can write, so an enum is stored as its value and a record as a tuple.
All of it is a cache, which is emptied when the settings change.
"""

from collections.abc import Container
from typing import Any

from vaultdag.index.store import Cell, Store, Table
from vaultdag.sources.files import Signature

Row = tuple[Any, ...]  # the fields of a record, in order


class IndexTables:
    """The index's own tables, which only the modules of this package use."""

    def __init__(self, store: Store) -> None:
        # What is on disk

        # Path -> a number that changes when the file does. Every known file has a row.
        self.signatures: Table[Signature] = store.table("signatures")
        # Path -> `FileFacts` as bytes, for each file that is parsed.
        self.facts: Table[bytes] = store.table("facts")
        # Path -> the note's digest, if one was made along with those facts.
        self.early_digests: Table[str] = store.table("early digests")
        # The three fields of a `Layout`.
        self.folders: Cell[list[str]] = Cell(store, "folders", [])
        self.walk_faults: Cell[dict[str, str]] = Cell(store, "walk faults", {})
        self.symlinks: Cell[list[str]] = Cell(store, "symlinks", [])
        # `Probe.key` -> the signatures that the probe last found.
        self.probes: Table[dict[str, Signature]] = store.table("probes")
        # The vault's path and the settings under which the tables were filled.
        self.settings: Cell[str | None] = Cell(store, "settings", None)

        # Ways to find files

        # Folded file name -> the files of that name in the vault, and those under `roots`.
        self.by_name = store.relation("by name")
        self.outside_by_name = store.relation("outside by name")
        # `Trait` -> the files that have it.
        self.by_trait = store.relation("by trait")
        # `MarkerRole` -> the files with such a marker.
        self.by_marker = store.relation("by marker")
        # `join_names` of property names -> the files with exactly those properties. Notes from
        # one template share a row, which is much smaller than a row for each property.
        self.by_property_names = store.relation("by property names")
        # `value_term` of an alias, a key, an id or a `match` property -> the notes that have it.
        self.by_value = store.relation("by value")
        # Tag, as it is spelled -> the notes that use it.
        self.by_tag = store.relation("by tag")
        # Fingerprint -> the checked notes with that text.
        self.by_fingerprint = store.relation("by fingerprint")
        # Path -> the other files that link to it.
        self.backlinks = store.relation("backlinks")

        # The graph

        # Path -> the key and the `NodeKind` that the note declares.
        self.declarations: Table[tuple[str, str]] = store.table("declarations")
        # Declared key -> the path of the note that holds it, which is the first to declare it.
        self.key_holders: Table[str] = store.table("key holders")
        # Path -> the note's entries, as `Entry.to_row` gives them.
        self.entries: Table[tuple[Row, ...]] = store.table("entries")
        # Path -> the stems that the note's entries looked up, and the reverse.
        self.lookups: Table[tuple[str, ...]] = store.table("lookups")
        self.by_lookup = store.relation("by lookup")
        # File or glob -> the notes that list it, whether or not they are checked.
        self.by_input = store.relation("by input")
        # Folded folder -> the listed globs whose wildcards begin in that folder.
        self.globs_by_folder = store.relation("globs by folder")
        # Glob -> the files that it matches, as the keys of a dictionary, which keeps their order.
        self.glob_members: Table[dict[str, None]] = store.table("glob members")
        # File or glob -> its `NodeRow`.
        self.nodes: Table[Row] = store.table("nodes")

        # `Subscriber` -> the fields of the `Delta` that it has yet to catch up with.
        self.pending_deltas: Table[tuple[set[str], ...]] = store.table("pending deltas")


class GitTables:
    """Where git says that files went. Each dictionary gives a new path, or None for deleted."""

    def __init__(self, store: Store) -> None:
        # The commit up to which the history has been read.
        self.last_commit: Cell[str | None] = Cell(store, "last commit", None)
        # How much of the history the clone held then.
        self.extent: Cell[str] = Cell(store, "history extent", "")
        self.committed: Cell[dict[str, str | None]] = Cell(store, "committed moves", {})
        self.uncommitted: Cell[dict[str, str | None]] = Cell(store, "uncommitted moves", {})
        self.has_failed: Cell[bool] = Cell(store, "git failed", default=False)


class LedgerTables:
    """A copy of the ledger, so that only the lines that change need to be decoded."""

    def __init__(self, store: Store) -> None:
        # Key -> the ledger's lines for it. A merge can leave more than one.
        self.lines: Table[tuple[bytes, ...]] = store.table("ledger")
        # The keys that have a line in format 1.
        self.format_1_keys: Table[bool] = store.table("ledger format 1")
        # Path -> the keys that are recorded with that path.
        self.keys_by_path = store.relation("ledger paths")
        # The keys and the paths of the records that changed since the tracker last asked.
        self.changed_keys: Cell[set[str]] = Cell(store, "changed ledger keys", set())
        self.changed_paths: Cell[set[str]] = Cell(store, "changed ledger paths", set())
        # The checksum of each ledger file, when it was last read.
        self.checksums: Cell[dict[str, bytes]] = Cell(store, "ledger files", {})


class DigestTables:
    """The present digests of files and globs."""

    def __init__(self, store: Store) -> None:
        # Path -> the declared keys that the file listed when it was digested, and its digests by
        # anchor. A digest is None if the file has no such anchor.
        self.files: Table[tuple[Container[str], dict[str, str | None]]] = store.table("digests")
        # Glob -> the sum over its members, from which its digest is made.
        self.glob_sums: Table[int] = store.table("sums")
        # File or glob -> why it cannot be read.
        self.read_errors: Table[str] = store.table("digest faults")


class ViewTables:
    """The views that are inputs. `ledger/view_records.py` has the records and their keys."""

    def __init__(self, store: Store) -> None:
        # View -> its `ViewPlan`.
        self.plans: Table[Row] = store.table("view plans")
        # `ViewRun` -> its `ViewResult`.
        self.results: Table[Row] = store.table("view results")


class RenameTables:
    """What is needed to match the ledger's records with notes that were renamed."""

    def __init__(self, store: Store) -> None:
        # The keys of the records that no longer match a note exactly.
        self.inexact_keys: Table[bool] = store.table("inexact keys")
        # The paths of the notes in the graph that no record matches exactly.
        self.unrecorded: Table[bool] = store.table("unrecorded")
        # The digests that the last search by content looked for, and the notes that it found.
        self.sought_digests: Cell[set[str]] = Cell(store, "sought digests", set())
        self.found_paths: Cell[set[str]] = Cell(store, "found paths", set())


class TrackerTables:
    """Which nodes need attention, so that the rest can be skipped."""

    def __init__(self, store: Store) -> None:
        # The paths of the nodes that may not be fresh.
        self.paths_to_check: Table[bool] = store.table("paths to check")
        # The paths of the nodes that are retired from the queue.
        self.retired: Table[bool] = store.table("retired")
        # A key of `queries.reads` -> the notes for which the `retired` filter read that.
        self.retirement_reads = store.relation("retirement reads")
        # The notes whose inputs may have no snapshot yet.
        self.needing_snapshots: Cell[set[str]] = Cell(store, "needing snapshots", set())


class PassageTables:
    """The relevance of stale notes, and the word counts that it rests on."""

    def __init__(self, store: Store) -> None:
        # Path -> the note's score with the changes that it is for, its passages, and the terms
        # whose weights they depend on, one a line. `passages/ranker.py` packs the rows.
        self.scores: Table[Row] = store.table("scores")
        self.passages: Table[tuple[Row, ...]] = store.table("passages")
        self.weighed_terms: Table[str] = store.table("weighed terms")
        # The paths of the sampled notes, and the terms of each, one a line.
        self.sample: Cell[list[str]] = Cell(store, "sampled notes", [])
        self.sampled_terms: Table[str] = store.table("sampled terms")


class QueryTables:
    """What the vault's queries name, so that an edit elsewhere needs none of them parsed again."""

    def __init__(self, store: Store) -> None:
        # Path -> the `Kind`, the name and what follows it, for each reference in its queries
        # to a file or a folder. The index deletes a row when one of those queries changes.
        self.references: Table[tuple[tuple[int, str, str], ...]] = store.table("references")


class LinterTables:
    """The findings of earlier runs. `linter/stored_findings.py` packs each into a `Row`."""

    def __init__(self, store: Store) -> None:
        # Path -> what the file rules found there, sorted.
        self.file_findings: Table[list[Row]] = store.table("findings")
        # The files that the file rules must check again when someone asks about them.
        self.waiting_files: Table[bool] = store.table("files to check")
        # Vault rule -> its findings by path. A path whose findings were silenced has no rows.
        self.vault_findings: Table[dict[str, list[Row]]] = store.table("vault findings")
        # The keys of the subjects that any vault rule depended on when they last caught up.
        self.vault_dependencies: Cell[set[str]] = Cell(store, "vault dependencies", set())
        # Former path -> where the file went, or None if it was deleted.
        self.moves: Cell[dict[str, str | None]] = Cell(store, "moves", {})
        # How many notes there are, and how many of them are excluded.
        self.note_count: Cell[int] = Cell(store, "note count", 0)
        self.excluded_count: Cell[int] = Cell(store, "excluded count", 0)


class NoteRuleTables:
    """The findings of a vault's checks and plugins, and what was read to find them."""

    def __init__(self, store: Store) -> None:
        # Path -> what the rules found in that note, sorted.
        self.findings: Table[list[Row]] = store.table("note findings")
        # Path -> the keys of what was read to check that note, and the reverse.
        self.reads: Table[tuple[str, ...]] = store.table("note reads")
        self.readers = store.relation("note readers")
        # The notes that must be checked again.
        self.waiting_notes: Table[bool] = store.table("notes to check")
        # The plugins and the time zone under which the notes were checked.
        self.basis: Cell[str] = Cell(store, "note rules", "")
        # The key of each date that a note may be filed under.
        self.clock_keys: Cell[set[str]] = Cell(store, "clock keys", set())
