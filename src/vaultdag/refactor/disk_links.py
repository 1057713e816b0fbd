"""Links that Obsidian cannot follow but GitHub can: to folders, dot files and the repository."""

import os
import posixpath
from collections.abc import Iterator

from vaultdag.index.index import Index
from vaultdag.index.links import Edge, links_in
from vaultdag.index.terms import Trait
from vaultdag.syntax.facts import LinkFlag
from vaultdag.syntax.file_names import folder_of
from vaultdag.write.edit import Moves


def find_disk_links(index: Index) -> Iterator[Edge]:
    """Yield each Markdown link that reaches no file of the vault, but something on disk."""
    for source in sorted(index.files_with(Trait.HAS_BROKEN_LINK) - index.reports):
        if not index.facts(source).has_link_with(LinkFlag.MARKDOWN):
            continue
        for _, link, resolved in links_in(index, source, without=LinkFlag.NONE):
            if not resolved and link.has(LinkFlag.MARKDOWN):
                path = _find_on_disk(index, source, link.target)
                if path:
                    yield Edge(source, link, path)


def update_disk_path(index: Index, moves: Moves, source: str, target: str) -> str | None:
    """Return what a path written in `source` must become after `moves`.

    Return None if it leads to nothing on disk, or if it still works as it is.
    """
    path = _find_on_disk(index, source, target)
    if path is None:
        return None
    new_path = moves.path_after(path)
    new_source = moves.path_after(source)
    if _join(index, new_source, target) == new_path:
        return None

    typed, question_mark, query = target.partition("?")
    start = index.repository if typed.startswith("/") else folder_of(new_source)
    way = os.path.relpath(index.files.locate(new_path), index.files.locate(start))
    way = way.replace(os.sep, "/")
    if typed.startswith("/"):
        way = f"/{way}"
    elif typed.startswith("./") and not way.startswith("."):
        way = f"./{way}"
    final_slash = "/" if typed.endswith("/") else ""
    return way + final_slash + question_mark + query


def _find_on_disk(index: Index, source: str, target: str) -> str | None:
    """Return the file or folder that a path written in `source` leads to, if there is one."""
    is_from_top = target.startswith("/")
    if not target or "\0" in target or (is_from_top and index.settings.repository is None):
        return None
    path = _join(index, source, target)
    return path if os.path.exists(index.files.locate(path)) else None


def _join(index: Index, source: str, target: str) -> str:
    """Return the path that a target spells: from its note, or after a `/` from the repository."""
    typed, _, _ = target.partition("?")
    start = index.repository if typed.startswith("/") else folder_of(source)
    return index.normalize(posixpath.join(start, typed.lstrip("/") or "."))
