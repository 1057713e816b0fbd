"""Completing a link that begins with `[[`, in the style that the vault's Obsidian settings give."""

import re
from collections.abc import Iterator
from functools import cached_property

from vaultdag.index.index import Index
from vaultdag.lsp.choices import Choice, Suggestions, search_names
from vaultdag.lsp.messages import CompletionItemKind
from vaultdag.lsp.vault import Note
from vaultdag.syntax.anchors import Outline
from vaultdag.syntax.document import parse
from vaultdag.syntax.facts import LinkFlag
from vaultdag.syntax.file_names import is_note, name_of, without_md
from vaultdag.syntax.links import format_link, replace_anchor
from vaultdag.syntax.positions import find_line_start
from vaultdag.text import fold

_MAX_BLOCK_PREVIEW_BYTES = 200
_OPENING = "[["

# What follows the cursor in a link that is closed before another begins. The groups are the
# anchors that come after the word under the cursor, and the text that the link shows.
_REST_OF_LINK = r"[^\[\]#|]*?(?P<anchors>#[^\[\]|]*?)?(?:(?P<pipe>\\?\|)(?P<shown>[^\[\]]*))?\]\]"


def suggest_links(
    note: Note, offset: int, typed: str, after: str, *, is_property: bool
) -> Suggestions:
    """Return the files and aliases that a link could name or, after a `#`, the anchors.

    `typed` lies between `[[` and the cursor, and `after` is the rest of the line. Obsidian writes
    wikilinks in properties, whatever its settings say.
    """
    is_markdown = note.vault.index.obsidian.markdown_links and not is_property
    link = _UnfinishedLink(note, offset, typed, after, is_markdown=is_markdown)
    choices = link.suggest_anchors() if "#" in typed else link.suggest_files()
    if is_markdown:
        return Suggestions(_OPENING + typed, link.rest, choices, prefix=_OPENING + link.settled)
    return Suggestions(typed.removeprefix(link.settled), link.rest, choices)


class _UnfinishedLink:
    """The link that the cursor is in. A choice replaces one name in it, and keeps the others."""

    def __init__(
        self, note: Note, offset: int, typed: str, after: str, *, is_markdown: bool
    ) -> None:
        self._note = note
        self._index = note.vault.index
        self._offset = offset
        self._typed = typed
        self._is_markdown = is_markdown
        self.settled = typed[: typed.rfind("#") + 1]  # what comes before the name being typed

        closing = re.match(_REST_OF_LINK, after)
        parts = closing.groupdict("") if closing else {}
        self.rest = closing.group() if closing else ""  # from the cursor to the link's end
        self._later_anchors = parts.get("anchors", "")
        self._pipe = parts.get("pipe", "")
        self._shown = parts.get("shown", "")

    def suggest_files(self) -> Iterator[Choice]:
        """Yield the files and aliases that match what has been typed."""
        for match in search_names(self._index, self._typed):
            if self._is_markdown:
                anchor = self._later_anchors.removeprefix("#")
                text = self._format_markdown_link(match.path, anchor, match.name)
            else:
                alias = match.name if match.is_alias else ""
                text = self._finish_wikilink(self._spell(match.path), alias)
            kind = CompletionItemKind.REFERENCE if match.is_alias else CompletionItemKind.FILE
            yield Choice(match.name, text, match.path, kind)

    def suggest_anchors(self) -> Iterator[Choice]:
        """Yield the headings and blocks of the link's target that match the last anchor typed."""
        target, _, parents = self.settled.partition("#")
        path = self._index.resolver.resolve(target.strip(), self._note.path)
        if path is None:
            return
        for choice in _search_anchors(self._index, path, self._typed.removeprefix(self.settled)):
            if self._is_markdown:
                anchor = parents + choice.text + self._later_anchors
                is_block = choice.text.startswith("^")
                label = without_md(name_of(path)) if is_block else choice.label
                text = self._format_markdown_link(path if target.strip() else None, anchor, label)
            else:
                text = self._finish_wikilink(choice.text)
            yield choice._replace(text=text)

    def _spell(self, path: str) -> str:
        return self._index.resolver.spell(path, self._note.path, self._index.obsidian.link_format)

    def _finish_wikilink(self, name: str, alias: str = "") -> str:
        """Return a name and all that follows it. Text that the link already shows is kept."""
        shown = self._shown or alias
        if not shown and not self._pipe:
            return f"{name}{self._later_anchors}]]"
        pipe = "\\|" if self._is_in_table else self._pipe or "|"
        return f"{name}{self._later_anchors}{pipe}{shown}]]"

    def _format_markdown_link(self, path: str | None, anchor: str, label: str) -> str:
        """Return a whole Markdown link to a file, or with None to a part of this note."""
        target = self._spell(path) if path else ""
        if path and is_note(path):
            target = f"{without_md(target)}.md"
        link = format_link(target or "#", self._shown or label, markdown=True)
        return replace_anchor(link, anchor, LinkFlag.MARKDOWN)

    @cached_property
    def _is_in_table(self) -> bool:
        """Whether the link is in a table's row, where a bare pipe would end the cell."""
        data = self._note.text.data
        start = self._offset - len((_OPENING + self._typed).encode())
        if data[find_line_start(data, start) : start].lstrip(b"> \t").startswith(b"|"):
            return True  # even if the rest of the table has not been typed yet
        end = self._offset + len(self.rest.encode())
        facts = parse(data[:start] + b"[[x]]" + data[end:], self._note.path)
        return any(
            link.start <= start < link.end and link.has(LinkFlag.IN_TABLE) for link in facts.links
        )


def _search_anchors(index: Index, path: str, typed: str) -> Iterator[Choice]:
    """Yield a file's headings, and then its blocks, that match what has been typed."""
    outline = index.outline(path)
    if outline is None:
        return
    query = fold(typed)
    for number, heading in enumerate(outline.headings):
        if heading.title and query in fold(heading.title):
            text = outline.choose_anchor(number)
            yield Choice(heading.title, text, "#" * heading.level, CompletionItemKind.REFERENCE)
    if outline.blocks:
        yield from _search_blocks(outline, index.files.read(path), query.removeprefix("^"))


def _search_blocks(outline: Outline, data: bytes, query: str) -> Iterator[Choice]:
    """Yield the blocks that have a folded query in their id, or in the words just before it."""
    for block_id in sorted(outline.blocks, key=lambda block_id: outline.blocks[block_id]):
        offset = outline.blocks[block_id]
        start = max(find_line_start(data, offset), offset - _MAX_BLOCK_PREVIEW_BYTES)
        words = data[start:offset].decode(errors="ignore").strip()
        if query in fold(f"{block_id} {words}"):
            yield Choice(f"^{block_id}", f"^{block_id}", words, CompletionItemKind.REFERENCE)
