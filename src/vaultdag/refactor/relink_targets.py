"""The two ends of a `relink`: the place that links reach now, and the one they are to reach."""

from typing import NamedTuple

from vaultdag.errors import NoSuchNoteError, RefusedError
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import find_note, split_note_and_anchor
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.file_names import KNOWN_ENDINGS, with_anchor, without_md
from vaultdag.syntax.links import is_linkable
from vaultdag.text import fold


class Target(NamedTuple):
    """One end of a relink: a file, or a heading or block in it."""

    path: str  # for a file that does not exist, the path that it would have
    anchor: str  # empty for the whole file
    typed_name: str  # the file's name as the user gave it
    file_exists: bool

    @property
    def full_name(self) -> str:
        """The target as `Note.md#Heading`."""
        return with_anchor(self.path, self.anchor)

    @property
    def link_text(self) -> str:
        """The target as `Note#Heading`."""
        return with_anchor(without_md(self.path), self.anchor)


def find_old_target(index: Index, given: str) -> Target:
    """Return the place that links are to be pointed away from, which need not exist."""
    name, anchor = split_note_and_anchor(index, given)
    try:
        return Target(find_note(index, name), anchor, name, file_exists=True)
    except NoSuchNoteError:
        path = name if name.lower().endswith(KNOWN_ENDINGS) else f"{name}.md"
        return Target(path, anchor, name, file_exists=False)


def find_new_target(index: Index, given: str, old: Target) -> Target:
    """Return the place that links are to reach. A bare `#Heading` is one in the old file.

    Raise RefusedError if no link could reach it.
    """
    name, anchor = split_note_and_anchor(index, given)
    path = old.path if not name and old.file_exists else find_note(index, name)
    if not index.has_file(path) or is_outside(path) or not is_linkable(path):
        raise RefusedError(f"{path} is not something that a link can point to")
    if not has_anchor(index, path, anchor, slugs=True):
        raise RefusedError(f'{path} has no heading or block "{anchor}"')
    return Target(path, anchor, name, file_exists=True)


def is_missing(index: Index, target: Target) -> bool:
    """Return whether a target's file, or its heading or block, does not exist."""
    return not target.file_exists or not has_anchor(index, target.path, target.anchor, slugs=True)


def is_same_place(index: Index, old: Target, new: Target) -> bool:
    """Return whether two targets are the same file, or the same part of one."""
    if old.path != new.path:
        return False
    old_part = identify_part(index, old.path, old.anchor)
    return old_part == identify_part(index, new.path, new.anchor)


def has_anchor(index: Index, path: str, anchor: str, *, slugs: bool) -> bool:
    """Return whether an anchor works in a file. Any does if the file's headings are unknown.

    With `slugs`, a heading may also be named by its GitHub-style slug.
    """
    outline = index.outline(path)
    return not anchor or outline is None or outline.has(anchor, slugs=slugs)


def identify_part(index: Index, path: str, anchor: str) -> int | str:
    """Return a value that is equal for anchors that mean the same part of a file.

    It is a heading's number or a block's id. For an anchor that reaches neither, it is its text.
    """
    outline = index.outline(path)
    part = outline.resolve(anchor, is_input=True) if outline and anchor else None
    return fold(anchor) if part is None else part
