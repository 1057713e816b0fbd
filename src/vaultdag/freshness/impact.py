"""What depends on some files."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from vaultdag.errors import StateError, UsageError
from vaultdag.freshness.digests import recipe_of
from vaultdag.freshness.ledger import Record, load_ledger
from vaultdag.notes.facts import Flag
from vaultdag.notes.kinds import is_note, name_of, without_md
from vaultdag.notes.properties import Name
from vaultdag.text import fold, nfc
from vaultdag.vault.discovery import is_outside, is_under
from vaultdag.vault.files import read
from vaultdag.vault.inputs import Input
from vaultdag.vault.links import Edge, is_input, links_to
from vaultdag.vault.vault import Vault


class Dependent(NamedTuple):
    target: str
    path: str
    line: int
    via: str  # input, embed or link
    depth: int
    reviewed: str | None


def impact_of(vault: Vault, targets: list[str]) -> list[Dependent]:
    """Targets are files or folders. One that is not there is imagined, so that links to it resolve."""
    folders = {"", *vault.files.folders}
    absent = [target for target in targets if target not in vault.known and target not in folders]
    absent = [target for target in absent if target not in vault.graph.inputs]
    for target in absent:
        if ".md#" in target.lower():
            raise UsageError(f"{target}: give a file, not a section; --since leaves out unchanged sections")
    return _Index(vault.after(_last_committed(vault, absent)) if absent else vault, {}).dependents(targets)


def _last_committed(vault: Vault, paths: list[str]) -> dict[str, bytes]:
    """A deleted note's text, and so its declared key, if git happens to have it."""
    from vaultdag.vault.git import Git, GitError
    from vaultdag.vault.history import History

    contents, git = dict.fromkeys(paths, b""), Git(vault.root)
    with suppress(GitError), git.blobs() as read_blob:
        may_name_a_key = any(not found.path for inputs in vault.graph.entries.values() for found in inputs)
        if may_name_a_key and (notes := list(filter(is_note, paths))):
            history = History(git)
            contents |= {
                path: read_blob(found[0].blob) for path in notes if (found := history.every_version(path))
            }
    return contents


def impact_since(vault: Vault, ref: str) -> list[Dependent]:
    """The targets are the files that differ from a commit. Inputs whose content is the same are left out."""
    from vaultdag.freshness.versions import file_digest
    from vaultdag.vault.git import Git

    git = Git(vault.root)
    commit = git.commit(ref)
    on_disk = {nfc(path): path for path in vault.files.paths}
    changed = [path for path in git.changed_since(commit) if _is_in_sight(vault, path)]
    tree = git.tree(commit)
    with git.blobs() as read_blob:
        blobs = {tree[path]: read_blob(tree[path]) for path in changed if path in tree}
    earlier: dict[str, bytes] = {}
    deleted: dict[str, bytes] = {}
    targets = []
    for name in changed:
        path, old = on_disk.get(name, name), blobs.get(tree.get(name, ""))
        try:
            if old is not None and file_digest(vault.files.source(path)) == file_digest(old):
                continue
            read(vault.files.source(path))
            earlier |= {} if old is None else {path: old}
        except OSError:
            deleted[path] = old or b""
        targets.append(path)
    index = _Index(vault.after(deleted) if deleted else vault, earlier)
    return [row for row in index.dependents(targets) if row.path not in deleted]


def _is_in_sight(vault: Vault, path: str) -> bool:
    if is_outside(path):
        return vault.may_read(path)
    return path in vault.known or path in vault.graph.inputs or "/." not in f"/{path}"


class _Index:
    def __init__(self, vault: Vault, earlier: Mapping[str, bytes]) -> None:
        self._vault = vault
        self._earlier = earlier
        self._records: dict[str, Record] = {}
        with suppress(StateError):  # the ledger only adds dates
            self._records = {record.path: record for record in load_ledger(vault.root).records}
        self._readers: dict[str, list[tuple[str, Input]]] = {}
        self._unresolved: dict[str, list[tuple[str, Input]]] = {}
        for reader, inputs in vault.graph.entries.items():
            for found in inputs:
                index = self._readers if found.path else self._unresolved
                index.setdefault(found.path or found.target, []).append((reader, found))
        self._globs_over: dict[str, list[str]] = {}
        for pattern in sorted(vault.graph.globs):
            for member in vault.members(pattern):
                self._globs_over.setdefault(member, []).append(pattern)
        self._differs: dict[tuple[str, str], bool] = {}

    def dependents(self, targets: list[str]) -> list[Dependent]:
        files = {target: self._files(target) for target in targets}
        backlinks: dict[str | None, list[Edge]] = {}
        for edge in links_to(self._vault, (path for paths in files.values() for path in paths)):
            if not is_input(self._vault, edge.source, edge.link):
                backlinks.setdefault(edge.path, []).append(edge)
        rows = []
        for target, paths in files.items():
            found = {*self._through_inputs(target, paths)}
            for source, link, _ in (edge for path in paths for edge in backlinks.get(path, ())):
                found.add((1, source, link.line, "embed" if link.flags & Flag.EMBED else "link"))
            for depth, path, line, via in sorted(found):
                record = self._records.get(nfc(path))
                rows.append(Dependent(target or ".", path, line, via, depth, record and record.reviewed))
        return rows

    def _files(self, target: str) -> list[str]:
        if target in self._vault.known and not is_outside(target) and "." in name_of(target):
            return [target]
        everything = {*self._vault.files.paths, *self._readers, *self._globs_over}
        return [path for path in everything if is_under(path, target)]

    def _through_inputs(self, target: str, paths: list[str]) -> Iterator[tuple[int, str, int, str]]:
        """Breadth first, so each reader is met at its least depth."""
        opened: set[str] = set()
        step = [
            edge for path in paths for edge in self._edges(path, opened) if self._has_changed(path, edge[1])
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
        edges = list(self._readers.get(path, ()))
        for pattern in self._globs_over.get(path, ()):
            if pattern not in opened:
                others = [edge for edge in self._readers[pattern] if edge[0] != path]
                edges += others
                if len(others) == len(self._readers[pattern]) and path not in self._earlier:
                    opened.add(pattern)
        return edges

    def _dangling(self, target: str) -> list[tuple[str, Input]]:
        """Entries that named what is gone: a key that the file declared, or a path inside the folder."""
        record, stem = self._records.get(nfc(target)), without_md(target)
        if target in self._earlier:
            from vaultdag.notes.parse import parse

            keys = set(parse(self._earlier[target], target).properties.texts(Name.NODE))
        elif self._vault.files.source(target) == b"":
            keys = {record.node} if record else {stem, name_of(stem)}
        else:
            keys = set()
        if not keys:
            return []
        return [
            edge
            for text, edges in self._unresolved.items()
            if text in keys or fold(text).startswith(f"{fold(target)}/")
            for edge in edges
        ]

    def _has_changed(self, path: str, found: Input) -> bool:
        if path not in self._earlier:
            return True
        from vaultdag.freshness.versions import digests_of

        if (path, found.anchor) not in self._differs:
            ignored, sources = (
                recipe_of(self._vault),
                (self._earlier[path], self._vault.files.source(path)),
            )
            old, new = (digests_of(ignored, source, path, (found.anchor,)) for source in sources)
            self._differs[path, found.anchor] = old != new
        return self._differs[path, found.anchor]
