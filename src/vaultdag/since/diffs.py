"""Shortening a long diff to the edits that were made since a base."""

from dataclasses import replace

from vaultdag.diffs.causes import FileDiff
from vaultdag.diffs.diff import MASK
from vaultdag.reviews.items import QueueItem
from vaultdag.since.base import Base
from vaultdag.text import nfc

_HEADER_LINES = 2
_CONTEXT_LINES = 2
_GAP = "… lines left out: vaultdag why shows them"


def focus_diffs(item: QueueItem, base: Base, max_lines: int) -> QueueItem:
    """Return an item in which no diff over `max_lines` shows what the base already had."""
    causes = [
        replace(cause, diffs=tuple(_focus(diff, base, max_lines) for diff in cause.diffs))
        for cause in item.causes
    ]
    return replace(item, causes=tuple(causes))


def _focus(diff: FileDiff, base: Base, max_lines: int) -> FileDiff:
    """Return a long diff with only its new edits and the lines around them, if it has any."""
    lines = diff.text.removesuffix("\n").split("\n")
    data = base.versions.get(base.path_then(diff.path))
    if data is None or len(lines) <= max_lines:
        return diff
    base_lines = {line.strip() for line in nfc(data.decode("utf-8-sig", "replace")).split("\n")}
    body = lines[_HEADER_LINES:]
    shown: set[int] = set()
    for number, line in enumerate(body):
        if _is_new_edit(line, base_lines):
            shown.update(range(number - _CONTEXT_LINES, number + _CONTEXT_LINES + 1))
    if not shown:
        return diff

    kept = lines[:_HEADER_LINES]
    for number, line in enumerate(body):
        if number in shown:
            kept.append(line)
        elif kept[-1] != _GAP:
            kept.append(_GAP)
    return diff._replace(text="\n".join(kept) + "\n")


def _is_new_edit(line: str, base_lines: set[str]) -> bool:
    """Return whether a diff's line adds what the base lacked, or removes what it had."""
    text = line[1:].strip()
    if not text:
        return False
    if MASK in text:  # it cannot be compared, so it may be new
        return line.startswith(("+", "-"))
    return line.startswith("-" if text in base_lines else "+")
