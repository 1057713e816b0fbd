"""Leaving out the properties that mean nothing to vaultdag.

The C parser checks a block in a fifth of the time that it takes to hand its events to Python.
So a long, flat block is checked whole, and events are drawn only from the entries that matter.
"""

import re
from itertools import compress, count

_KEY = re.compile(r"\n(\w[\w-]*+(?: [\w-]++)*+):(?=\s)")
# Links, nesting, anchors and explicit keys: all of these need the whole tree.
_NOT_FLAT = ("[[", "](", "{", "*", "&", "?", "- -", "\t")
_LENGTHS = range(160, 4096)
_MOST_LISTS = 50


def skimmed(block: str, names: frozenset[str]) -> str | None:
    """The block with comments in place of other entries. None unless it is flat, with no repeated key."""
    if len(block) not in _LENGTHS or any(map(block.__contains__, _NOT_FLAT)):
        return None
    text = "\n" + block
    keys = _KEY.findall(text)
    colons = text.count(":")
    if colons > len(keys):  # some may be in a time or a web address
        colons = text.count(": ") + text.count(":\n") + text.count(":\r")
    if not len(set(keys)) == len(keys) == colons or not _KEY.match(text) or text.count("[") > _MOST_LISTS:
        return None
    kept = ""
    for index in compress(count(), map(names.__contains__, map(str.lower, keys))):
        start = text.index(f"\n{keys[index]}:")
        following = _KEY.search(text, start + 1)
        end = following.start() if following else len(block)
        if block[start + len(keys[index]) + 1 : end].strip():
            kept += "\n".rjust(gap := start - len(kept), "#")[:gap] + block[start:end]
    return kept
