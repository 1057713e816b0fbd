"""The `incomplete-index` rule."""

from collections.abc import Container
from typing import NamedTuple

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Fix, vault_rule
from vaultdag.groups import group_by_key
from vaultdag.index.delta import Topic
from vaultdag.index.index import Index
from vaultdag.index.terms import HasProperty, Trait
from vaultdag.sources.config import Severity
from vaultdag.syntax.file_names import folder_of, is_note, name_of, resolve_index_folder, without_md
from vaultdag.syntax.links import format_link, is_linkable
from vaultdag.syntax.positions import newline_of
from vaultdag.syntax.properties import PropertyName, Value
from vaultdag.text import fold
from vaultdag.write.splice import Splice

_IS_INDEX_NOTE = HasProperty(PropertyName.INDEX_OF)
_BULLETS = (b"- ", b"* ", b"+ ")
_MISSING_FOLDER = "/"  # the subject of a finding that is about no note


class _IndexNote(NamedTuple):
    """A note that says that it lists a folder. A note that lists several is several of these."""

    path: str
    value: Value  # its entry in `index-of`
    folder: str  # with its final slash, or empty for the whole vault


def _append_link(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return the fix that adds a link to the missing note, as a list item at the end."""
    if not finding.fixable:
        return []
    link = _spell_link(context.index, finding.subject, source=finding.path)
    newline = newline_of(data)
    gap, bullet = _plan_list_end(data)
    end = len(data)
    # The gap is a splice of its own. Equal splices count once, so several items share it.
    splices = [
        Splice(end, end, gap.replace(b"\n", newline)),
        Splice(end, end, bullet + link.encode() + newline),
    ]
    return [Fix(f"add {link}", splices)]


@vault_rule(
    "incomplete-index",
    Severity.WARNING,
    depends_on=[Topic.NAMES, _IS_INDEX_NOTE],
    fixes=_append_link,
)
def incomplete_index(context: Context) -> Findings:
    """A note with `index-of: Folder/` does not link to every note in that folder.

    If a subfolder has an index of its own, a link to that index is enough. `--fix` adds the missing
    links to the end of the note.

    Fails:

        ==> Glazes.md <==
        ---
        index-of: Glazes/
        ---
        ==> Glazes/Celadon.md <==

    Passes:

        ==> Glazes.md <==
        ---
        index-of: Glazes/
        ---
        - [[Celadon]]
        ==> Glazes/Celadon.md <==
    """
    index = context.index
    index_notes = [
        _IndexNote(path, value, resolve_index_folder(path, value.text))
        for path in index.checked_files_with(_IS_INDEX_NOTE)
        for value in index.facts(path).properties.entries(PropertyName.INDEX_OF)
    ]
    if not index_notes:
        return
    expected = _list_expected_notes(index, index_notes)
    for path, value, folder in index_notes:
        if folder and not index.is_folder(folder):
            message = f'there is no folder "{value.text}" to index'
            yield Finding.at(path, value, message, subject=_MISSING_FOLDER)
            continue
        for note in sorted(expected.get(fold(folder), ())):
            if note != path and path not in index.files_linking_to(note):
                message = f'the index of {folder or "the vault"} does not link "{without_md(note)}"'
                fixable = is_linkable(note) and is_note(path)
                yield Finding.at(path, value, message, subject=note, fixable=fixable)


def _list_expected_notes(index: Index, index_notes: list[_IndexNote]) -> dict[str, set[str]]:
    """Return the notes that each indexed folder's index must link, by the folded folder.

    They are the notes beneath it, but with the first index of an indexed subfolder in place of
    that subfolder's notes.
    """
    indexed = group_by_key((fold(note.folder), note.path) for note in index_notes)
    expected: dict[str, set[str]] = {}
    for path in index.checked_files_with(Trait.NOTE):
        owner = _find_indexed_folder(fold(folder_of(path)), indexed)
        expected.setdefault(owner, set()).add(path)
    for folder, paths in indexed.items():
        if folder:
            owner = _find_indexed_folder(_parent_of(folder), indexed)
            expected.setdefault(owner, set()).add(paths[0])
    return expected


def _find_indexed_folder(folder: str, indexed: Container[str]) -> str:
    """Return the nearest indexed folder at or above this one, or else the vault's root."""
    while folder and folder not in indexed:
        folder = _parent_of(folder)
    return folder


def _parent_of(folder: str) -> str:
    return folder_of(folder.removesuffix("/"))


def _spell_link(index: Index, path: str, *, source: str) -> str:
    """Return a link from `source` to `path`, in the style that Obsidian is set to write."""
    is_markdown = index.obsidian.markdown_links
    target = index.resolver.spell(path, source, index.obsidian.link_format)
    if is_markdown:
        target = f"{without_md(target)}.md"
    return format_link(target, without_md(name_of(path)), markdown=is_markdown)


def _plan_list_end(data: bytes) -> tuple[bytes, bytes]:
    """Return the line breaks that must come before a new last list item, and the bullet for it.

    A list that ends the note is continued with its own bullet. A new one gets a blank line above.
    """
    _, _, last_line = data.rstrip().rpartition(b"\n")
    gap = b"" if data.endswith(b"\n") else b"\n"
    for bullet in _BULLETS:
        if last_line.startswith(bullet):
            return gap, bullet
    ends_with_blank_line = data.replace(b"\r", b"").endswith(b"\n\n")
    if not ends_with_blank_line and not last_line.startswith(b"---"):
        gap += b"\n"
    return gap, b"- "
