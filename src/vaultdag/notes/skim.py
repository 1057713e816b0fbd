"""Leaving out the properties that mean nothing to vaultdag.

The C parser checks a block in a fifth of the time that it takes to hand its events to Python.
So a long, flat block is checked whole, and events are drawn only from the entries that matter.
"""

import re
from functools import cache

_KEY = re.compile(r"\n(\w[\w-]*+(?: [\w-]++)*+):(?=\s)")
# Links, nesting, anchors and explicit keys: all of these need the whole tree.
_NOT_FLAT = ("[[", "](", "{", "*", "&", "? ", "?\n", "?\r", "- -", "\t")
_LENGTHS = range(160, 4096)
_MOST_LISTS = 50


def skimmed(block: str, names: tuple[str, ...]) -> str | None:
    """The block with all but the named entries blanked, or None unless it is flat with no repeated key."""
    if len(block) not in _LENGTHS or any(map(block.__contains__, _NOT_FLAT)):
        return None
    text = "\n" + block
    keys = _KEY.findall(text)
    colons = text.count(": ") + text.count(":\n") + text.count(":\r")
    if not len(set(keys)) == len(keys) == colons or not _KEY.match(text) or text.count("[") > _MOST_LISTS:
        return None
    kept = ""
    for found in _filled_entry(names).finditer(text):
        following = _KEY.search(text, found.end())
        end = following.start() if following else len(block)
        gap = found.start() - len(kept)
        kept += "\n".rjust(gap)[:gap] + block[found.start() : end]
    return kept


@cache
def _filled_entry(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\n(?i:{'|'.join(map(re.escape, names))}):(?! *\r?\n\w)")
