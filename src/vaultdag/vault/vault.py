"""A vault at one moment. Nothing is read or worked out until it is asked for."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any, TypeVar

from vaultdag.errors import ConfigError, RefusedError, UsageError, reason
from vaultdag.graph.dag import DECLARED_KINDS, PLAIN
from vaultdag.notes.facts import FileFacts, Marker, Role, pack
from vaultdag.notes.kinds import is_note, name_of
from vaultdag.notes.properties import Name, Value
from vaultdag.similarity import did_you_mean, within
from vaultdag.text import fold
from vaultdag.vault.affixes import Affixes
from vaultdag.vault.cache import Cache
from vaultdag.vault.config import FILE_NAME, Config
from vaultdag.vault.discovery import is_hidden, is_outside, is_within, repository_of, vault_path
from vaultdag.vault.files import Files, read
from vaultdag.vault.memo import FileMemo
from vaultdag.vault.obsidian import Obsidian
from vaultdag.vault.patterns import PathIndex, fixed_folder
from vaultdag.vault.workers import Job, Outcome, Workers, one_by_one

if TYPE_CHECKING:
    from vaultdag.graph.dag import Dag
    from vaultdag.notes.anchors import Outline
    from vaultdag.vault.graph import VaultGraph
    from vaultdag.vault.near_miss import NearMisses
    from vaultdag.vault.resolver import Resolver

Result = TypeVar("Result")

UNREADABLE_ROLES = (Role.UNREADABLE, Role.UNOPENED)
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
        self._members: dict[str, list[str]] = {}
        self._by_value: dict[str, dict[str, list[str]]] = {}
        self._outlines: dict[str, Outline | None] = {}

    def after(self, contents: Mapping[str, bytes], moved: Callable[[str], str] = str) -> "Vault":
        """The vault as it would be after a write and a move, with the disk untouched."""
        files = self.files.after(contents, moved)
        cache = self.cache.scratch()
        return Vault(files, self.config, self.obsidian, cache, self.workers, declared_only=self.declared_only)

    def as_neuro(self) -> "Vault":
        """The same files with only their declared nodes, and no configuration."""
        return Vault(self.files, Config(), Obsidian(), self.cache, self.workers, declared_only=True)

    def configured(self, config: Config) -> "Vault":
        """The same files, under other settings."""
        return Vault(self.files, config, self.obsidian, self.cache, self.workers)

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
        self, name: str, key: object, wanted: Iterable[str], work: Callable[[str], Result]
    ) -> dict[str, Result]:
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
    def notes(self) -> dict[str, FileFacts]:
        """The facts of every note, canvas, base and manifest."""
        outcomes = self.each_file(self._facts, dict.fromkeys(self.files.signatures))
        outcomes |= {path: why for path, why in self.files.faults.items() if not path.endswith("/")}
        return {path: _note(outcome) for path, outcome in outcomes.items()}

    @cached_property
    def _facts(self) -> FileMemo:
        def load() -> Job:
            from vaultdag.vault.reading import read_facts

            return one_by_one(read_facts)

        return FileMemo("facts", None, load)

    def bytes_of(self, path: str) -> bytes:
        """A file's bytes, for an edit that is planned from its facts."""
        from vaultdag.notes.parse import checksum

        try:
            data = read(self.files.source(path))
        except OSError as error:
            raise RefusedError(f"{path}: {reason(error)}") from None
        if path in self.notes and checksum(data) != self.notes[path].checksum:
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
        return {p for p in self._named.get(Name.REPORT, ()) if self.notes[p].properties.is_true(Name.REPORT)}

    @cached_property
    def unchecked(self) -> set[str]:
        return self.excluded | self.reports | self.conflict_copies

    @cached_property
    def broken(self) -> dict[str, Marker]:
        """Files that cannot be read, or whose properties cannot, each with the cause."""
        marked = (self._all_marks.get(role, {}) for role in Role.FAULTS)
        return {path: marks[0] for found in marked for path, marks in found.items()}

    @cached_property
    def has_unopened(self) -> bool:
        """Whether some note is wholly unknown, so that nothing can be said to be absent from the vault."""
        denied_folder = any(path.endswith("/") and path not in self.excluded for path in self.files.faults)
        return denied_folder or any(path not in self.files.faults for path in self.marked(Role.UNOPENED))

    @property
    def broken_nodes(self) -> dict[str, Marker]:
        """The broken files that declare a node, or that might."""
        declaring = self.having(Name.NODE)
        return {
            path: mark
            for path, mark in self.broken.items()
            if path in declaring or mark.role == Role.UNOPENED
        }

    def is_unreadable(self, path: str) -> bool:
        return path in self.broken and self.broken[path].role in UNREADABLE_ROLES

    def marked(self, role: str, *, everywhere: bool = False) -> dict[str, list[Marker]]:
        """The marks of one role by path: in the notes that are checked, or `everywhere`."""
        return (self._all_marks if everywhere else self._checked_marks).get(role, {})

    def having(self, name: str, *, everywhere: bool = False) -> dict[str, None]:
        """The notes with a property: among those that are checked, or `everywhere`."""
        return dict.fromkeys(p for p in self._named.get(name, ()) if everywhere or p not in self.unchecked)

    def valued(self, name: str, *, everywhere: bool = False) -> dict[str, list[Value]]:
        entries = (
            (p, self.notes[p].properties.entries(name)) for p in self.having(name, everywhere=everywhere)
        )
        return {path: values for path, values in entries if values}

    def text_of(self, path: str, name: str) -> str:
        facts = self.notes.get(path)
        return (
            facts.properties.text(name)
            if facts and name in facts.names and path not in self.unchecked
            else ""
        )

    def is_true(self, path: str, name: str) -> bool:
        return self.text_of(path, name).lower() == "true"

    @cached_property
    def _named(self) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {}
        for path, facts in self.notes.items():
            for name in facts.names:
                named.setdefault(name, []).append(path)
        return named

    def notes_where(self, name: str, value: str) -> list[str]:
        """The notes, under `roots` too, whose property has this value."""
        if name not in self._by_value:
            by_value = self._by_value[name] = {}
            outside = self.each_file(self._facts, dict.fromkeys(filter(is_note, self._outside_paths)))
            notes = {path: self.notes[path] for path in self._named.get(name, ())}
            for path, facts in (notes | {path: _note(found) for path, found in outside.items()}).items():
                if path not in self.conflict_copies and (text := facts.properties.text(name)):
                    by_value.setdefault(fold(text), []).append(path)
        return self._by_value[name].get(fold(value), [])

    @cached_property
    def _declarations(self) -> tuple[dict[str, tuple[str, str]], dict[str, str], list[str]]:
        declared: dict[str, tuple[str, str]] = {}
        holders: dict[str, str] = {}
        misdeclared = []
        kinds = self.valued(Name.KIND)
        keyed = [path for path in self.having(Name.NODE) if self.text_of(path, Name.NODE)]
        typed = {path: kinds[path][0].text.lower() if path in kinds else "" for path in keyed}
        any_valid = any(kind in DECLARED_KINDS for kind in typed.values())
        # A broken note keeps its key, but never takes it from a sound one.
        for path in sorted(typed, key=lambda path: path in self.broken):
            key, kind = self.text_of(path, Name.NODE), typed[path]
            if path in self.broken and key in holders:
                continue
            if kind not in DECLARED_KINDS:
                if kind and (any_valid or within(kind, DECLARED_KINDS, 2)):
                    misdeclared.append(path)
                elif not (kind and self.declared_only) and not (any_valid and path in self.broken):
                    continue
                kind = PLAIN
            declared[path] = key, kind
            holders.setdefault(key, path)
        return declared, holders, misdeclared

    @property
    def declared(self) -> dict[str, tuple[str, str]]:
        """Key and kind, by path."""
        return self._declarations[0]

    @property
    def holders(self) -> dict[str, str]:
        """The path that answers to each declared key."""
        return self._declarations[1]

    @property
    def misdeclared(self) -> list[str]:
        """Paths whose kind is unknown."""
        return self._declarations[2]

    @cached_property
    def repository(self) -> str:
        return (self.root and repository_of(self.root)) or ""

    def normal(self, path: str) -> str:
        """A path without `.` and `..`, even where it leaves the vault and comes back."""
        path = posixpath.normpath(path)
        top = "/" + self.root.replace(os.sep, "/").strip("/")
        return posixpath.relpath(posixpath.join(top, path), top) if is_outside(path) else path

    def file_at(self, path: str) -> str | None:
        """The file at this path, which may be in a dot folder or under `roots`."""
        if found := self.resolver.at(path):
            return found
        is_in_reach = self.may_read(path) if is_outside(path) else self.root and is_hidden(path)
        return path if is_in_reach and os.path.isfile(self.files.locate(path)) else None

    def may_read(self, path: str) -> bool:
        """Whether a file lies under one of `roots`."""
        try:
            real = self.roots and os.path.realpath(self.files.locate(path))
        except (OSError, ValueError):  # a link that cannot be read, or a NUL
            return False
        return any(is_within(str(real), os.path.realpath(root)) for root in self.roots)

    def check_folders(self) -> None:
        for folder in self.config.folders:
            for key, path in (("path", folder.path), ("mirrors", folder.mirrors.lstrip("/"))):
                if path and not self.is_folder(path) and not (is_outside(path) and self.members(path)):
                    where = "under `roots`" if is_outside(path) else "in the vault"
                    near = did_you_mean(path, self.known_folders)
                    raise ConfigError(
                        f'{self.files.locate(FILE_NAME)}: the {key} "{path}" names no folder {where}{near}'
                    )

    def is_folder(self, folder: str) -> bool:
        return fold(folder) in self.known_folders

    def may_be_folder(self, folder: str) -> bool:
        return self.is_folder(folder) or folder == "./" or is_outside(folder) or is_hidden(folder)

    def members(self, pattern: str) -> list[str]:
        if pattern not in self._members:
            index = self._outside if is_outside(pattern) else self._inside
            if is_hidden(folder := fixed_folder(pattern)) and (
                not is_outside(folder) or self.may_read(folder)
            ):
                index = PathIndex(self._walked(folder))
            self._members[pattern] = index.matching(pattern)
        return self._members[pattern]

    def is_near_miss(self, text: str, reader: str) -> bool:
        from vaultdag.vault.near_miss import TYPO, typo_of

        near = self.near_misses.of(text)
        is_name = near is not None and near.kind == TYPO and near.paths != [reader]
        return is_name or fold(text) in self.folded_keys[0] or bool(typo_of(fold(text), self.folded_keys[1]))

    @cached_property
    def folded_keys(self) -> tuple[dict[str, str], Affixes]:
        keys = {fold(key): key for key in self.holders}
        return keys, Affixes(keys)

    @cached_property
    def _inside(self) -> PathIndex:
        return PathIndex(p for p in self.files.paths if p not in self.reports and not is_outside(p))

    @cached_property
    def _outside(self) -> PathIndex:
        return PathIndex(self._outside_paths)

    @cached_property
    def outside(self) -> "Resolver":
        from vaultdag.vault.resolver import Resolver

        return Resolver(self._outside_paths)

    @cached_property
    def _outside_paths(self) -> list[str]:
        paths = [path for path in self.files.paths if is_outside(path)]  # imagined by `impact`
        for folder in self.roots:
            with suppress(UsageError):
                start = vault_path(self.root, folder)
                found = self._walked(f"{start}/") if is_outside(start) else []
                paths += [
                    p for p in found if not os.path.islink(os.path.join(self.root, p)) or self.may_read(p)
                ]
        return [path for path in dict.fromkeys(paths) if is_outside(self.normal(path))]

    def _walked(self, folder: str) -> list[str]:
        with suppress(UsageError):  # inputs under a missing folder are reported as unknown
            return Files.walk(self.root, folder).paths
        return []

    @cached_property
    def _all_marks(self) -> dict[str, dict[str, list[Marker]]]:
        marks: dict[str, dict[str, list[Marker]]] = {}
        for path, note in self.notes.items():
            if note.packed_markers:
                for mark in note.markers:
                    marks.setdefault(mark.role, {}).setdefault(path, []).append(mark)
        return marks

    @cached_property
    def _checked_marks(self) -> dict[str, dict[str, list[Marker]]]:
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
            is_known = (is_note(path) or note.packed_outline) and not self.is_unreadable(path)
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


def _note(outcome: Outcome) -> FileFacts:
    if isinstance(outcome, str):
        return FileFacts(packed_markers=pack([(0, 0, Role.UNOPENED, outcome, 1, 1)]))
    return FileFacts._make(outcome)


def per_vault(function: Callable[[Vault], Result]) -> Callable[[Vault], Result]:
    """Work a value out once for each vault."""

    @wraps(function)
    def remembered(vault: Vault) -> Result:
        if function not in vault.derived:
            vault.derived[function] = function(vault)
        value: Result = vault.derived[function]
        return value

    return remembered


def dag_from_files(texts: Mapping[str, str]) -> "Dag":
    """The graph of a vault that is given as a mapping of path to text."""
    files = Files("").after({path: text.encode() for path, text in texts.items()})
    return Vault(files, Config(), Obsidian(), Cache(None), Workers()).dag
