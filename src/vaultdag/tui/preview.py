"""A note's Markdown as styled lines, drawn from mistune's tree."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rich.style import Style
from rich.text import Text

from vaultdag.syntax.links import WIKILINK
from vaultdag.syntax.prose import Token, parse_tokens
from vaultdag.tui.page import QUOTE_BAR
from vaultdag.tui.palette import Palette, to_safe_text

_MAX_DEPTH = 12  # Lists and quotations that are nested more deeply are left out.
_WIKILINK_OR_EMBED = re.compile(f"!?{WIKILINK}")  # Its group is the text between the brackets.


class PreviewLine(NamedTuple):
    """One line of a preview, before it is wrapped."""

    prefix: Text  # bullets, quote bars and indentation, which wrapped lines are aligned with
    text: Text


def render_preview(markdown: str, palette: Palette) -> list[PreviewLine]:
    """Return Markdown as styled lines, or as it was typed if it cannot be parsed."""
    tree = parse_tokens(markdown)
    if tree is None:
        return [PreviewLine(Text(), to_safe_text(line)) for line in markdown.split("\n")]
    return _Renderer(palette).render_blocks(tree, depth=0, is_spaced=True)


class _Renderer:
    """Turns mistune's tokens into lines, in the styles of one palette."""

    def __init__(self, palette: Palette) -> None:
        self._palette = palette
        self._inline_styles: dict[str, Style | str] = {
            "link": palette.link,
            "image": palette.link,
            "codespan": palette.code,
            "inline_html": palette.quiet,
            "emphasis": "italic",
            "strong": "bold",
            "strikethrough": "strike",
            "mark": "reverse",
        }

    def render_blocks(
        self, blocks: list[Token], depth: int, *, is_spaced: bool
    ) -> list[PreviewLine]:
        """Return the lines of some blocks, with a blank line between blocks if `is_spaced`."""
        if depth >= _MAX_DEPTH:
            return []
        lines: list[PreviewLine] = []
        for block in blocks:
            block_lines = list(self._render_block(block, depth))
            if is_spaced and lines and block_lines:
                lines.append(PreviewLine(Text(), Text()))
            lines += block_lines
        return lines

    def _render_block(self, block: Token, depth: int) -> Iterator[PreviewLine]:
        """Yield the lines of one block of any type."""
        children = block.get("children", [])
        match block["type"]:
            case "paragraph" | "block_text":
                yield from self._render_text(children, Style(bold=False, underline=False))
            case "heading":
                is_title = block["attrs"]["level"] == 1
                yield from self._render_text(children, Style(bold=True, underline=is_title))
            case "list":
                yield from self._render_list(block, depth)
            case "block_quote":
                for line in self.render_blocks(children, depth + 1, is_spaced=True):
                    prefix = Text.assemble((QUOTE_BAR, self._palette.quiet), line.prefix)
                    yield PreviewLine(prefix, line.text)
            case "table":
                yield from self._render_table(children)
            case "thematic_break":
                yield PreviewLine(Text(), Text("───", self._palette.quiet))
            case _ if children:
                yield from self.render_blocks(children, depth + 1, is_spaced=False)
            case _:
                yield from self._render_verbatim(block)

    def _render_text(self, spans: list[Token], style: Style) -> Iterator[PreviewLine]:
        """Yield the lines of a paragraph or a heading."""
        text = self._render_inline(spans)
        text.style = style
        for line in text.split():
            yield PreviewLine(Text(), line)

    def _render_list(self, block: Token, depth: int) -> Iterator[PreviewLine]:
        """Yield each item of a list, with its marker before its first line."""
        first_number = block["attrs"].get("start", 1)
        for number, item in enumerate(block.get("children", []), start=first_number):
            marker = _choose_marker(item, number, is_ordered=block["attrs"]["ordered"])
            margin: Text | str = Text(marker, self._palette.quiet)
            for line in self.render_blocks(item["children"], depth + 1, is_spaced=False):
                yield PreviewLine(Text.assemble(margin, line.prefix), line.text)
                margin = " " * len(marker)

    def _render_table(self, sections: list[Token]) -> Iterator[PreviewLine]:
        """Yield a table's rows with their columns aligned, and the header in bold."""
        header, *bodies = sections
        rows = [header]
        for body in bodies:
            rows += body["children"]
        grid = [[self._render_inline(cell["children"]) for cell in row["children"]] for row in rows]
        widths = [max(cell.cell_len for cell in column) for column in zip(*grid, strict=False)]
        separator = Text.assemble((" │ ", self._palette.quiet))
        for number, cells in enumerate(grid):
            for cell, width in zip(cells, widths, strict=False):
                cell.pad_right(width - cell.cell_len)
            line = separator.join(cells)
            line.stylize(Style(bold=number == 0))
            yield PreviewLine(Text(), line)

    def _render_verbatim(self, block: Token) -> Iterator[PreviewLine]:
        """Yield the lines of code, maths or HTML as they were typed, indented."""
        raw = block.get("raw", "").strip("\n")
        if not raw:
            return
        style = self._palette.quiet if block["type"] == "block_html" else self._palette.code
        for line in raw.split("\n"):
            yield PreviewLine(Text("  "), to_safe_text(line, style))

    def _render_inline(self, spans: list[Token]) -> Text:
        """Return the text inside a block, with its emphasis, code and links styled."""
        text = Text()
        for span in spans:
            text.append(self._render_span(span))
        return self._style_wikilinks(text)

    def _render_span(self, span: Token) -> Text | str:
        """Return one stretch of inline text, in the style of its type."""
        if span["type"] == "softbreak":
            return " "
        if span["type"] == "linebreak":
            return "\n"
        if "children" in span:
            text = self._render_inline(span["children"])
        else:
            text = to_safe_text(span.get("raw", ""))
        text.stylize(self._inline_styles.get(span["type"], ""))
        return text

    def _style_wikilinks(self, text: Text) -> Text:
        """Show each wikilink as Obsidian does: its display text, or else its note and heading."""
        links = list(_WIKILINK_OR_EMBED.finditer(text.plain))
        if not links:
            return text
        styled = Text()
        position = 0
        for link in links:
            _, _, label = link.group(1).rpartition("|")
            styled.append(text[position : link.start()])
            styled.append(label.replace("#", " › "), self._palette.link)
            position = link.end()
        return styled.append(text[position:])


def _choose_marker(item: Token, number: int, *, is_ordered: bool) -> str:
    """Return what goes before a list item: a checkbox, its number or a bullet."""
    is_checked = item.get("attrs", {}).get("checked")
    if is_checked is not None:
        return "☑ " if is_checked else "☐ "
    return f"{number}. " if is_ordered else "• "
