"""Finding the property that a misspelled name was meant to be."""

import re
from functools import lru_cache

from vaultdag.similarity import find_nearest
from vaultdag.syntax.properties import PropertyName

# The names that Obsidian once read, and those that it reads now.
RETIRED_NAMES = {
    "tag": PropertyName.TAGS,
    "alias": PropertyName.ALIASES,
    "cssclass": PropertyName.CSS_CLASSES,
}
# How many typing slips a name may have, and still be taken for each of these.
_MOST_SLIPS = {
    PropertyName.ALIASES: 1,
    PropertyName.CSS_CLASSES: 1,
    PropertyName.INPUTS: 1,
    PropertyName.INDEX_OF: 1,
    PropertyName.REVIEW_EVERY: 2,
    PropertyName.IGNORE: 2,
}
# Most names that are one slip from `tags` are real words, so its typos are listed.
_TYPOS_OF_TAGS = ("tgas", "tasg", "atgs", "tgs", "tagz", "ttags", "taags", "taggs", "tagss")
# These are near a known name, but are likely to be meant.
_REAL_WORDS = ("aliased", "index-on", "index-if", "index-off")
_PLAIN_WORDS = r"[a-z][a-z _-]*[a-z]"


@lru_cache(maxsize=4096)
def find_intended_property(name: str) -> PropertyName | None:
    """Return the property that a name in lower case is a typo or a retired name for, if any."""
    if name in _MOST_SLIPS or name in _REAL_WORDS or not re.fullmatch(_PLAIN_WORDS, name):
        return None
    if name in RETIRED_NAMES:
        return RETIRED_NAMES[name]
    if name in _TYPOS_OF_TAGS:
        return PropertyName.TAGS
    letters = re.sub("[-_ ]", "", name)
    hyphenated = re.sub("[_ ]", "-", name)
    for known, slips in _MOST_SLIPS.items():
        if letters == known.replace("-", ""):
            return known
        begins_alike = name[0] in known[:2]
        if begins_alike and find_nearest(hyphenated, [known.value], slips):
            return known
    return None
