"""The property that a misspelled name was meant to be."""

import re
from functools import lru_cache

from vaultdag.similarity import within
from vaultdag.syntax.properties import Name

RETIRED = {"tag": Name.TAGS, "alias": Name.ALIASES, "cssclass": "cssclasses"}
_SLIPS = {  # how many each may have
    Name.ALIASES: 1,
    "cssclasses": 1,
    Name.INPUTS: 1,
    Name.INDEX_OF: 1,
    Name.REVIEW_EVERY: 2,
    Name.IGNORE: 2,
}
# Most names that are one slip from `tags` are words, so its slips are listed.
_SLIPS_OF_TAGS = ("tgas", "tasg", "atgs", "tgs", "tagz", "ttags", "taags", "taggs", "tagss")
_WORDS = ("aliased", "index-on", "index-if", "index-off")


@lru_cache(maxsize=4096)
def meant_property(name: str) -> str | None:
    """`name` is in lower case."""
    if name in _SLIPS or name in _WORDS or not re.fullmatch(r"[a-z][a-z _-]*[a-z]", name):
        return None
    if name in RETIRED or name in _SLIPS_OF_TAGS:
        return RETIRED.get(name, Name.TAGS)
    for known, slips in _SLIPS.items():
        if re.sub("[-_ ]", "", name) == known.replace("-", ""):
            return known
        if name[0] in known[:2] and within(re.sub("[_ ]", "-", name), [known], slips):
            return known
    return None
