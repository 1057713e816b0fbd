"""The front of a note: its properties block, whether sound, invalid or never closed.

This is the one path from a block to a tree. python-frontmatter finds the block and hands it to PyYAML,
and ruamel.yaml judges what PyYAML rejects.
"""

import re
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from vaultdag.syntax.facts import Flag, FoundLink, Role
from vaultdag.syntax.file_names import LimitError
from vaultdag.syntax.links import WIKILINK, whole_link, wikilink_address
from vaultdag.syntax.markers import FoundMarker
from vaultdag.syntax.properties import FLOW_LIST, MAPPING, Item, Properties
from vaultdag.syntax.salvage import salvage
from vaultdag.syntax.yaml_tree import MOST_JUDGED, InvalidYamlError, compose, masked, unmasked

MAX_CHARACTERS = 1024 * 1024
_MOST_SALVAGED = 64 * 1024
_LOOKS_LIKE_PROPERTIES = r"\ufeff?---\s*+[\w -]++:"
_Loader: Any = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader


class ObsidianHandler(YAMLHandler):
    """A block opens on the very first line, and closes at the next line that starts with `---`."""

    FM_BOUNDARY = re.compile(r"---(?:(?<=\A---)[ \t]*+\r?\n|(?<=\n---)(?:[ \t]*+\r?\n)?)")

    def detect(self, text: str) -> bool:
        return super().detect(text.removeprefix("\ufeff"))


class _TreeLoader(_Loader):  # type: ignore[misc]
    def get_single_data(self) -> list[Item]:
        return compose(iter(self.get_event, None), yaml.events)


_HANDLER = ObsidianHandler()


class Front(NamedTuple):
    properties: Properties
    fault: FoundMarker | None = None
    body_start: int = 0

    @property
    def links(self) -> list[FoundLink]:
        properties = self.properties
        if "[[" not in properties.block and "](" not in properties.block:
            return []
        if self.fault:
            offset = properties.cursor.offset
            return [
                (
                    offset(found.start()),
                    offset(found.end()),
                    *wikilink_address(found[1]),
                    Flag.SALVAGED,
                )
                for found in re.finditer(WIKILINK, properties.block)
            ]
        links: list[FoundLink] = []
        for value in properties.scalars((MAPPING, properties.items, 0, 0), holding="["):
            if link := whole_link(value.text):
                flags = (
                    link.flags | Flag.PROPERTY | (Flag.UNQUOTED if value.style == FLOW_LIST else 0)
                )
                links.append((value.start, value.end, link.target, link.anchor, flags))
        return links


def split(text: str) -> tuple[str, str] | None:
    """A note's block and its body; None if it has no block, or never closes it."""
    try:
        return _HANDLER.split(text.removeprefix("\ufeff")) if _HANDLER.detect(text) else None
    except ValueError:
        return None


def note_front(text: str) -> Front | None:
    opening = len(text[: text.find("\n") + 1].encode())
    if parts := split(text):
        return _read(parts[0], opening, 2, len(text[: len(text) - len(parts[1])].encode()))
    if not (_HANDLER.detect(text) and re.match(_LOOKS_LIKE_PROPERTIES, text)):
        return None
    block = re.split(r"\n[ \t\r]*+\n", text[:_MOST_SALVAGED])[0].partition("\n")[2]
    fault = (0, 0, Role.UNCLOSED, "the opening --- is never closed")
    return Front(Properties(block, opening, 2, salvage(block)), fault)


def manifest_front(text: str) -> Front:
    """A manifest is all properties."""
    block, size = text.removeprefix("\ufeff"), len(text.encode())
    return _read(block, size - len(block.encode()), 1, size)


def unreadable_front(data: bytes, offset: int, why: str, *, is_note: bool) -> Front:
    """Whatever the start of an unreadable file shows of its place among the others."""
    text = data[:_MOST_SALVAGED].replace(b"\0", b"").decode("utf-8", "ignore")
    declaring = text
    if is_note:
        parts = split(text)
        declaring = text[: len(text) - len(parts[1])] if parts else text * _HANDLER.detect(text)
    return Front(Properties(text, 0, 1, salvage(declaring)), (offset, offset, Role.UNREADABLE, why))


def _read(block: str, base: int, line: int, body_start: int) -> Front:
    try:
        return Front(Properties(block, base, line, _tree(block)), None, body_start)
    except InvalidYamlError as error:
        offset = base + len(block[: error.index].encode())
        fault = (offset, offset, Role.INVALID, str(error))
        return Front(Properties(block, base, line, salvage(block)), fault, body_start)


def _tree(block: str) -> list[Item]:
    if len(block) > MAX_CHARACTERS:
        raise LimitError("its properties are larger than 1 MB")
    safe = masked(block)
    try:
        items: list[Item] = _HANDLER.load(safe, Loader=_TreeLoader)
        return items if safe == block else unmasked(items)
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two: "\UFFFFFFFF"
        if len(block) > MOST_JUDGED:
            index = getattr(getattr(error, "problem_mark", None), "index", 0)
            raise InvalidYamlError(getattr(error, "problem", "this is not YAML"), index) from None
    from vaultdag.syntax.yaml12 import judge  # PyYAML reads YAML 1.1

    return unmasked(judge(safe))
