"""A vault at one moment. Nothing is read or worked out until it is asked for."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial, wraps
from typing import TYPE_CHECKING, Any, TypeVar

from vaultdag.errors import ConfigError, RefusedError, reason
from vaultdag.notes.facts import Mark, Note, Role, pack
from vaultdag.notes.kinds import is_note, name_of
from vaultdag.text import fold
from vaultdag.vault.cache import Cache
from vaultdag.vault.config import FILE_NAME, Config
from vaultdag.vault.discovery import is_within
from vaultdag.vault.files import Files, read
from vaultdag.vault.memo import FileMemo
from vaultdag.vault.obsidian import Obsidian
from vaultdag.vault.workers import Job, Outcome, Workers

if TYPE_CHECKING:
    from vaultdag.graph.dag import Dag
    from vaultdag.notes.anchors import Outline
    from vaultdag.vault.graph import VaultGraph
    from vaultdag.vault.near_miss import NearMisses
    from vaultdag.vault.resolver import Resolver

Value = TypeVar("Value")

UNREADABLE_ROLES = (Role.UNREADABLE, Role.UNOPENED)
_BROKEN_ROLES = (*UNREADABLE_ROLES, Role.INVALID, Role.UNCLOSED)
_CONFLICT_COPY = r"(?i)\.sync-conflict-\d{8}-\d{6}| \((?:[^()]* )?conflicted copy\b[^()]*\)"


class Vault:
    def __init__(
        self,
        files: Files,
        config: Config,
        obsidian: Obsidian,
        cache: Cache,
        workers: Workers,
        *,
        declared_only: bool = False,
    ) -> None:
        self.root = files.root
        self.name = os.path.basename(files.root) or files.root
        self.files = files
        self.config = config
        self.obsidian = obsidian
        self.cache = cache
        self.workers = workers
        self.declared_only = declared_only  # as neuro sees it
        self.derived: dict[object, Any] = {}
        self._real_folders: dict[str, str] = {}
        self._outlines: dict[str, Outline | None] = {}

    def after(self, contents: Mapping[str, bytes], moved: Callable[[str], str] = str) -> "Vault":
        """The vault as it would be after a write and a move, with the disk untouched."""
        files = self.files.after(contents, moved)
        cache = self.cache.scratch()
        return Vault(files, self.config, self.obsidian, cache, self.workers, declared_only=self.declared_only)

    def as_neuro(self) -> "Vault":
        """The same files with only their declared nodes, and no configuration."""
        cache = self.cache if self.config.dialect == Config().dialect else self.cache.scratch()
        return Vault(self.files, Config(), Obsidian(), cache, self.workers, declared_only=True)

    def each_file(self, memo: FileMemo, wanted: Mapping[str, Any]) -> dict[str, Outcome]:
        return memo.get(self.files, self.cache, self.workers, wanted)

    @cached_property
    def known(self) -> set[str]:
        return set(self.files.paths)

    @cached_property
    def known_folders(self) -> set[str]:
        """Folded, each with its final slash."""
        return {f"{fold(folder)}/" for folder in self.files.folders}

    def recall(
        self, name: str, key: object, wanted: Iterable[str], work: Callable[[str], Value]
    ) -> dict[str, Value]:
        """`work` of each text, kept between runs for as long as the files' names and `key` stay the same."""
        key = self.files.names, key
        known = self.cache.load(name, key) or {}
        answers = {text: known[text] if text in known else work(text) for text in wanted}
        if not answers.keys() <= known.keys():
            self.cache.save(name, key, answers)
        return answers

    @cached_property
    def roots(self) -> list[str]:
        return [self.files.locate(os.path.expanduser(root)) for root in self.config.roots]

    def is_foreign(self, path: str) -> bool:
        """Whether a file really lies outside the vault and its roots."""
        folder, name = os.path.split(self.files.locate(path))
        if folder not in self._real_folders:
            self._real_folders[folder] = os.path.realpath(folder)
        real = os.path.join(self._real_folders[folder], name)
        try:
            real = os.path.realpath(real) if os.path.islink(real) else real
        except OSError:
            return True
        return not any(is_within(real, home) for home in self._real_homes)

    @cached_property
    def _real_homes(self) -> list[str]:
        return [os.path.realpath(folder) for folder in (self.root, *self.roots)]

    @cached_property
    def notes(self) -> dict[str, Note]:
        """The facts of every note, canvas, base and manifest."""
        outcomes = self.each_file(self._facts, dict.fromkeys(self.files.signatures))
        outcomes |= {path: why for path, why in self.files.faults.items() if not path.endswith("/")}
        return {path: _note(outcome) for path, outcome in outcomes.items()}

    @cached_property
    def _facts(self) -> FileMemo:
        def load() -> Job:
            from vaultdag.vault.reading import read_facts

            return partial(read_facts, dialect)

        dialect = self.config.dialect
        return FileMemo("facts", tuple(dialect), load)

    def bytes_of(self, path: str) -> bytes:
        """A file's bytes, for an edit that is planned from its facts."""
        from vaultdag.notes.parse import parse

        try:
            data = read(self.files.source(path))
        except OSError as error:
            raise RefusedError(f"{path}: {reason(error)}") from None
        if path in self.notes and parse(data, path, self.config.dialect) != self.notes[path]:
            raise RefusedError(f"{path} changed while vaultdag was reading it; try again")
        return data

    @cached_property
    def excluded(self) -> set[str]:
        """Files that get no findings and declare no nodes."""
        prefixes = self.obsidian.excluded_prefixes
        tests = [re.compile(pattern, re.IGNORECASE).search for pattern in self.obsidian.excluded_patterns]
        if not (prefixes or tests or self.config.exclude):
            return set()
        is_ignored = self._exclusion()
        return {
            path
            for path in (*self.files.paths, *self.files.faults)
            if (folded := fold(path)).startswith(prefixes)
            or (tests and any(test(folded) for test in tests))
            or (is_ignored and is_ignored(folded))
        }

    def _exclusion(self) -> Callable[[str], bool] | None:
        from vaultdag.vault.patterns import gitignore

        try:
            return gitignore(self.config.exclude) if self.config.exclude else None
        except ValueError as error:
            raise ConfigError(f'{self.files.locate(FILE_NAME)}: "exclude": {error}') from None

    @cached_property
    def conflict_copies(self) -> set[str]:
        suspects = () if self.declared_only else [path for path in self.files.paths if "onflict" in path]
        return {path for path in suspects if re.search(_CONFLICT_COPY, name_of(path))}

    @cached_property
    def reports(self) -> set[str]:
        """vaultdag's own reports, which are link targets and nothing more."""
        marked = self._all_marks.get(Role.REPORT, {})
        return {path for path, marks in marked.items() if marks[0].text.lower() == "true"}

    @cached_property
    def unchecked(self) -> set[str]:
        return self.excluded | self.reports | self.conflict_copies

    @cached_property
    def broken(self) -> dict[str, Mark]:
        """Files that cannot be read, or whose properties cannot, each with the cause."""
        marked = (self._all_marks.get(role, {}) for role in _BROKEN_ROLES)
        return {path: marks[0] for found in marked for path, marks in found.items()}

    @cached_property
    def has_unopened(self) -> bool:
        """Whether some note is wholly unknown, so that nothing can be said to be absent from the vault."""
        denied_folder = any(path.endswith("/") and path not in self.excluded for path in self.files.faults)
        return denied_folder or any(path not in self.files.faults for path in self.marked(Role.UNOPENED))

    @property
    def broken_nodes(self) -> dict[str, Mark]:
        """The broken files that declare a node, or that might."""
        declaring = self.marked(Role.NODE)
        return {
            path: mark
            for path, mark in self.broken.items()
            if path in declaring or mark.role == Role.UNOPENED
        }

    def is_unreadable(self, path: str) -> bool:
        return path in self.broken and self.broken[path].role in UNREADABLE_ROLES

    def marked(self, role: str, *, everywhere: bool = False) -> dict[str, list[Mark]]:
        """The marks of one role by path: in the notes that are checked, or `everywhere`."""
        return (self._all_marks if everywhere else self._checked_marks).get(role, {})

    def text_of(self, path: str, role: str) -> str:
        marks = self.marked(role).get(path)
        return marks[0].text if marks else ""

    def is_true(self, path: str, role: str) -> bool:
        return self.text_of(path, role).lower() == "true"

    @cached_property
    def _all_marks(self) -> dict[str, dict[str, list[Mark]]]:
        marks: dict[str, dict[str, list[Mark]]] = {}
        for path, note in self.notes.items():
            if note.packed_marks:
                for mark in note.marks:
                    marks.setdefault(mark.role, {}).setdefault(path, []).append(mark)
        return marks

    @cached_property
    def _checked_marks(self) -> dict[str, dict[str, list[Mark]]]:
        if not self.unchecked:
            return self._all_marks
        return {
            role: {path: marks for path, marks in found.items() if path not in self.unchecked}
            for role, found in self._all_marks.items()
        }

    def outline(self, path: str) -> "Outline | None":
        """A note's headings and blocks; None if they cannot be known."""
        if path not in self._outlines:
            from vaultdag.notes.anchors import Outline

            note = self.notes.get(path) or _note(self.each_file(self._facts, {path: None})[path])
            is_known = is_note(path) and not self.is_unreadable(path)
            self._outlines[path] = Outline.of(note) if is_known else None
        return self._outlines[path]

    @cached_property
    def resolver(self) -> "Resolver":
        from vaultdag.vault.resolver import Resolver

        return Resolver(self.files.paths)

    @cached_property
    def near_misses(self) -> "NearMisses":
        from vaultdag.vault.near_miss import NearMisses

        return NearMisses(self.resolver, self.notes)

    @cached_property
    def graph(self) -> "VaultGraph":
        from vaultdag.vault.graph import VaultGraph

        return VaultGraph(self)

    @property
    def dag(self) -> "Dag":
        return self.graph.dag


def _note(outcome: Outcome) -> Note:
    if isinstance(outcome, str):
        return Note(packed_marks=pack([(0, 0, Role.UNOPENED, outcome, 1, 1)]))
    return tuple.__new__(Note, outcome)


def per_vault(function: Callable[[Vault], Value]) -> Callable[[Vault], Value]:
    """Work a value out once for each vault."""

    @wraps(function)
    def remembered(vault: Vault) -> Value:
        if function not in vault.derived:
            vault.derived[function] = function(vault)
        value: Value = vault.derived[function]
        return value

    return remembered


def dag_from_files(texts: Mapping[str, str]) -> "Dag":
    """The graph of a vault that is given as a mapping of path to text."""
    files = Files("").after({path: text.encode() for path, text in texts.items()})
    return Vault(files, Config(), Obsidian(), Cache(None), Workers()).dag
