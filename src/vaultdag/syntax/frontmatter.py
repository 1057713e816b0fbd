"""A file's frontmatter: its block of properties, whether valid, invalid or never closed.

This is the one path from a block to a tree. python-frontmatter finds the block and hands it to
PyYAML. PyYAML reads YAML 1.1, so ruamel.yaml has the last word on whatever it rejects.
"""

import re
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from vaultdag.syntax.facts import LinkFlag, LinkRow, MarkerRole, MarkerRow
from vaultdag.syntax.file_names import LimitError
from vaultdag.syntax.links import WIKILINK, parse_link, parse_wikilink_text
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.salvage import salvage
from vaultdag.syntax.yaml_item import ItemRow, YamlStyle
from vaultdag.syntax.yaml_tree import (
    MAX_YAML12_CHARACTERS,
    InvalidYamlError,
    build_rows,
    mask_for_parser,
    unmask_rows,
)

MAX_CHARACTERS = 1024 * 1024  # in a block
_MOST_SALVAGED = 64 * 1024  # how much of a broken file's start is searched for properties
_BOM = "\ufeff"
# An opening `---` with `name:` after it, as against a horizontal rule at the top of a note.
_LOOKS_LIKE_PROPERTIES = r"\ufeff?---\s*+[\w -]++:"
_BLANK_LINE = r"\n[ \t\r]*+\n"

# Rows hold plain numbers, since marshal cannot write an enum.
_QUOTED_LINK = LinkFlag.PROPERTY.value
_UNQUOTED_LINK = (LinkFlag.PROPERTY | LinkFlag.UNQUOTED).value
_SALVAGED_LINK = LinkFlag.SALVAGED.value

_BaseLoader: Any = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


class _RowLoader(_BaseLoader):  # type: ignore[misc]
    """A PyYAML loader that gives `ItemRow`s in place of Python values."""

    def get_single_data(self) -> list[ItemRow]:
        return build_rows(iter(self.get_event, None), yaml.events)


class _ObsidianHandler(YAMLHandler):
    """Finds a block as Obsidian does.

    It opens on the very first line, and closes at the next line that starts with `---`.
    """

    FM_BOUNDARY = re.compile(r"---(?:(?<=\A---)[ \t]*+\r?\n|(?<=\n---)(?:[ \t]*+\r?\n)?)")

    def detect(self, text: str) -> bool:
        """Return whether a note opens a block, which it may never close."""
        return super().detect(text.removeprefix(_BOM))


_HANDLER = _ObsidianHandler()


class NoteParts(NamedTuple):
    """A note's block of properties, without its `---` lines, and all that follows it."""

    block: str
    body: str


class Frontmatter(NamedTuple):
    """A file's properties, and how they sit in it."""

    properties: Properties  # salvaged by pattern, if there is a fault
    fault: MarkerRow | None = None
    body_start: int | None = None  # a byte offset; None if the block's end is not known

    def find_links(self) -> list[LinkRow]:
        """Return each value that is a link or, if the block is broken, every wikilink in it."""
        block = self.properties.block
        if "[[" not in block and "](" not in block:
            return []
        if self.fault:
            return _salvage_links(self.properties)
        return _find_property_links(self.properties)


def _find_property_links(properties: Properties) -> list[LinkRow]:
    """Return each value, at any depth, that is a link and nothing more."""
    links: list[LinkRow] = []
    for item in properties.values:
        for value in properties.find_scalars(item, containing="["):
            if address := parse_link(value.text):
                flags = _UNQUOTED_LINK if value.style is YamlStyle.FLOW_LIST else _QUOTED_LINK
                flags |= int(address.flags)
                links.append((value.start, value.end, address.target, address.anchor, flags))
    return links


def _salvage_links(properties: Properties) -> list[LinkRow]:
    """Return every wikilink in a block that does not parse."""
    links: list[LinkRow] = []
    for match in re.finditer(WIKILINK, properties.block):
        start = properties.cursor.offset_of(match.start())
        end = properties.cursor.offset_of(match.end())
        links.append((start, end, *parse_wikilink_text(match[1]), _SALVAGED_LINK))
    return links


def split_note(text: str) -> NoteParts | None:
    """Return a note's block and its body, or None if it has no block or never closes it."""
    if not _HANDLER.detect(text):
        return None
    try:
        return NoteParts(*_HANDLER.split(text.removeprefix(_BOM)))
    except ValueError:
        return None


def parse_frontmatter(text: str) -> Frontmatter | None:
    """Return a note's frontmatter, or None if it has none."""
    first_line = text[: text.find("\n") + 1]
    base = len(first_line.encode())
    if parts := split_note(text):
        body_start = len(text.removesuffix(parts.body).encode())
        return _parse_block(parts.block, base=base, line=2, body_start=body_start)
    if not (_HANDLER.detect(text) and re.match(_LOOKS_LIKE_PROPERTIES, text)):
        return None
    # The block is never closed, so take it to end at the first blank line.
    first_paragraph = re.split(_BLANK_LINE, text[:_MOST_SALVAGED])[0]
    _, _, block = first_paragraph.partition("\n")
    fault = (0, 0, MarkerRole.UNCLOSED.value, "the opening --- is never closed")
    return Frontmatter(Properties(block, base, 2, salvage(block)), fault)


def parse_manifest(text: str) -> Frontmatter:
    """Return the properties of a file that is all YAML, such as a manifest or a base."""
    block = text.removeprefix(_BOM)
    size = len(text.encode())
    return _parse_block(block, base=size - len(block.encode()), line=1, body_start=size)


def salvage_unreadable(data: bytes, offset: int, reason: str, *, is_note: bool) -> Frontmatter:
    """Return what properties can be made out at the start of a file that cannot be read.

    They keep its place in the graph. Its fault is `reason`, at byte `offset`.
    """
    text = data[:_MOST_SALVAGED].replace(b"\0", b"").decode("utf-8", "ignore")
    if is_note and not _HANDLER.detect(text):
        rows = []
    elif is_note and (parts := split_note(text)):
        rows = salvage(text.removesuffix(parts.body))
    else:
        rows = salvage(text)
    fault = (offset, offset, MarkerRole.UNREADABLE.value, reason)
    return Frontmatter(Properties(text, 0, 1, rows), fault)


def _parse_block(block: str, *, base: int, line: int, body_start: int) -> Frontmatter:
    """Return a closed block's properties, salvaged if it is invalid. It begins at byte `base`."""
    fault = None
    try:
        rows = _parse_rows(block)
    except InvalidYamlError as error:
        offset = base + len(block[: error.index].encode())
        fault = (offset, offset, MarkerRole.INVALID.value, str(error))
        rows = salvage(block)
    return Frontmatter(Properties(block, base, line, rows), fault, body_start)


def _parse_rows(block: str) -> list[ItemRow]:
    """Return a block's keys and values by turns, or raise InvalidYamlError or LimitError."""
    if len(block) > MAX_CHARACTERS:
        raise LimitError("its properties are larger than 1 MB")
    masked = mask_for_parser(block)
    try:
        rows: list[ItemRow] = _HANDLER.load(masked, Loader=_RowLoader)
        return rows if masked == block else unmask_rows(rows)
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two: "\UFFFFFFFF"
        if len(block) > MAX_YAML12_CHARACTERS:
            mark = getattr(error, "problem_mark", None)
            problem = getattr(error, "problem", "this is not YAML")
            raise InvalidYamlError(problem, mark.index if mark else 0) from None

    from vaultdag.syntax import yaml12  # ruamel.yaml is slow to import

    return unmask_rows(yaml12.parse_block(masked))
