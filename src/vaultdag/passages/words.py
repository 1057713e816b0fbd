"""Cutting text in any language into words."""

import re
from collections.abc import Collection


def find_phrases(text: str, phrases: Collection[str]) -> list[tuple[int, int]]:
    """Return the start and the end of each place where a text has one of some phrases."""
    if not phrases:
        return []
    longest_first = sorted(phrases, key=len, reverse=True)
    pattern = "|".join(re.escape(phrase) for phrase in longest_first)
    return [match.span() for match in re.finditer(pattern, text)]
