"""What depends on some files."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from vaultdag.errors import StateError, UsageError
from vaultdag.groups import by_key
from vaultdag.index.index import Index
from vaultdag.index.inputs import Input
from vaultdag.index.links import links_to
from vaultdag.index.refresh import after
from vaultdag.index.terms import Trait
from vaultdag.ledger.digests import recipe_for
from vaultdag.ledger.ledger import Ledger, Record
from vaultdag.sources.discovery import is_outside, is_under, vault_path
from vaultdag.sources.files import read
from vaultdag.sources.git import Git, GitError
from vaultdag.sources.history import History
from vaultdag.syntax.facts import Flag
from vaultdag.syntax.file_names import is_note, name_of, without_md
from vaultdag.syntax.properties import Name
from vaultdag.text import fold, nfc


class Dependent(NamedTuple):
    target: str
    path: str
    line: int
    via: str  # input, embed or link
    depth: int
    reviewed: str | None


def impact_of(index: Index, targets: list[str]) -> list[Dependent]:
    """Targets are files or folders. One that is not there is imagined, so that links to it resolve."""
    folders = {"", *index.folders}
    absent = [
        t
        for t in targets
        if t not in index.signatures and t not in folders and t not in index.nodes
    ]
    for target in absent:
        if ".md#" in target.lower():
            raise UsageError(
                f"{target}: give a file, not a section; --since leaves out unchanged sections"
            )
    imagined = after(index, _last_committed(index, absent)) if absent else index
    return _Dependents(imagined, {}).dependents(targets)


def _last_committed(index: Index, paths: list[str]) -> dict[str, bytes]:
    """A deleted note's text, and so its declared key, if git happens to have it."""
    contents, git = dict.fromkeys(paths, b""), Git(index.root)
    with suppress(GitError), git.blobs() as read_blob:
        may_name_a_key = index.having(Trait.UNKNOWN, Trait.CARRYING)
        if may_name_a_key and (notes := list(filter(is_note, paths))):
            versions = History(git).every_version
            contents |= {
                path: read_blob(found[0].blob) for path in notes if (found := versions(path))
            }
    return contents


def impact_since(index: Index, ref: str, notify: Callable[[str], None]) -> list[Dependent]:
    """The targets are the files that differ from a commit. Inputs whose content is the same are left out."""
    from vaultdag.ledger.digest_jobs import file_digest

    git = Git(index.root)
    commit = git.commit(ref)
    on_disk = {nfc(path): path for path in index.paths}
    for root in (root for root in index.roots if not git.holds(vault_path(index.root, root))):
        notify(
            f"{root} lies outside the repository, so changes there are not seen; name its files instead"
        )
    earlier: dict[str, bytes] = {}
    deleted: dict[str, bytes] = {}
    targets = []
    for name, old in git.earlier_versions(commit, partial(_is_in_sight, index)).items():
        path = on_disk.get(name, name)
        if old is None and os.path.isdir(
            index.files.locate(path)
        ):  # a repository that was not there then
            targets.append(path)
            continue
        try:
            if old is not None and file_digest(index.files.source(path)) == file_digest(old):
                continue
            read(index.files.source(path))
            earlier |= {} if old is None else {path: old}
        except OSError:
            deleted[path] = old or b""
        targets.append(path)
    dependents = _Dependents(after(index, deleted) if deleted else index, earlier).dependents(
        targets
    )
    return [row for row in dependents if row.path not in deleted]


def _is_in_sight(index: Index, path: str) -> bool:
    if is_outside(path):
        return index.may_read(path)
    is_known = path in index.signatures or path in index.nodes
    return is_known or bool(index.globs_over(path)) or "/." not in f"/{path}"


class _Dependents:
    def __init__(self, index: Index, earlier: Mapping[str, bytes]) -> None:
        self._index = index
        self._earlier = earlier
        self._ledger = None
        with suppress(StateError):  # the ledger only adds dates
            self._ledger = Ledger(index)
        self._differs: dict[tuple[str, str], bool] = {}

    def dependents(self, targets: list[str]) -> list[Dependent]:
        files = {target: self._files(target) for target in targets}
        edges = links_to(
            self._index, (path for paths in files.values() for path in paths), inputs=False
        )
        backlinks, rows = by_key((edge.path, edge) for edge in edges), []
        for target, paths in files.items():
            found = {*self._through_inputs(target, paths)}
            for source, link, _ in (edge for path in paths for edge in backlinks.get(path, ())):
                found.add((1, source, link.line, "embed" if link.flags & Flag.EMBED else "link"))
            for depth, path, line, via in sorted(found):
                record = self._record(path)
                rows.append(
                    Dependent(target or ".", path, line, via, depth, record and record.reviewed)
                )
        return rows

    def _record(self, path: str) -> Record | None:
        nodes = self._ledger.at(nfc(path)) if self._ledger else ()
        return self._ledger.get(min(nodes)) if self._ledger and nodes else None

    def _listing(self, path: str) -> list[tuple[str, Input]]:
        entries = (
            (reader, i) for reader in self._index.readers(path) for i in self._index.inputs(reader)
        )
        return [(reader, found) for reader, found in entries if found.path == path]

    def _files(self, target: str) -> list[str]:
        index = self._index
        if target in index.signatures and not is_outside(target) and "." in name_of(target):
            return [target]
        everything = {*index.signatures, *index.nodes}.union(*index.matches.values())
        return [path for path in everything if is_under(path, target)]

    def _through_inputs(self, target: str, paths: list[str]) -> Iterator[tuple[int, str, int, str]]:
        """Breadth first, so each reader is met at its least depth."""
        opened: set[str] = set()
        step = [
            e for path in paths for e in self._edges(path, opened) if self._has_changed(path, e[1])
        ]
        step += self._dangling(target)
        depth, met = 1, set()
        while step:
            fresh = [(reader, found) for reader, found in step if reader not in met]
            yield from ((depth, reader, found.line, "input") for reader, found in fresh)
            readers = {reader for reader, _ in fresh}
            met |= readers
            step = [edge for reader in readers for edge in self._edges(reader, opened)]
            depth += 1

    def _edges(self, path: str, opened: set[str]) -> list[tuple[str, Input]]:
        edges = self._listing(path)
        for pattern in self._index.globs_over(path):
            if pattern not in opened:
                edges += [edge for edge in self._listing(pattern) if edge[0] != path]
                if path not in self._index.readers(pattern) and path not in self._earlier:
                    opened.add(pattern)
        return edges

    def _dangling(self, target: str) -> list[tuple[str, Input]]:
        """Entries that named what is gone: a key that the file declared, or a path inside the folder."""
        record, stem = self._record(target), without_md(target)
        if target in self._earlier:
            from vaultdag.syntax.document import parse

            keys = set(parse(self._earlier[target], target).properties.texts(Name.NODE))
        elif self._index.files.source(target) == b"":
            keys = {record.node} if record else {stem, name_of(stem)}
        else:
            keys = set()
        if not keys:
            return []
        readers = self._index.having(Trait.UNKNOWN, Trait.CARRYING)
        entries = (
            (reader, i) for reader in readers for i in self._index.entries(reader) if not i.path
        )
        folder = f"{fold(target)}/"
        return [
            (reader, i)
            for reader, i in entries
            if i.target in keys or fold(i.target).startswith(folder)
        ]

    def _has_changed(self, path: str, found: Input) -> bool:
        if path not in self._earlier:
            return True
        from vaultdag.ledger.digest_jobs import digests_of

        if (path, found.anchor) not in self._differs:
            ignored = recipe_for(self._index, path)
            sources = self._earlier[path], self._index.files.source(path)
            old, new = (digests_of(ignored, source, path, (found.anchor,)) for source in sources)
            self._differs[path, found.anchor] = old != new
        return self._differs[path, found.anchor]
