"""Cutting text in any language into terms: its words, and its pairs of adjacent words.

A term is spelled as `to_term` does it, and a pair is two words with a space between them.
"""

import re
from collections.abc import Collection
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from vaultdag.text import nfc

# The scripts in which each character is taken as a word, as spaces do not set their words apart:
# Thai, Lao, Burmese, Khmer, Japanese, Chinese and Korean.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7a3\uf900-\ufaff\U00020000-\U000323af"
)
# Accents and vowel signs, which belong to a word although `\w` does not match them.
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
# One word. The first alternative that fits is taken.
_WORD = "|".join(
    [
        r"\d{4}-\d\d-\d\d",  # a date
        r"\d++(?:[.,:]\d++)*+",  # a number or a time, such as 1,200.50 or 9:30
        "[\u1100-\u115f][\u1160-\u11ff]++",  # a Korean syllable that is not composed
        f"[{_UNSPACED}][\u3099\u309a]?",  # one character, with its voicing mark if that is apart
        rf"(?:[^\W_{_UNSPACED}]++|[{_MARKS}])++(?:(?<=\d)\.\d++)*+",  # any other word, or v1.2
    ]
)
# A word, which is the group, or else punctuation that keeps two words from being a pair. Hyphens
# and the marks of emphasis and code do not.
_WORD_OR_BREAK = rf"({_WORD})|[^\w\s*`-]++"
# The wide digits and letters of East Asian keyboards, which lie at one distance from ASCII's.
_WIDE = "[\uff10-\uff19\uff41-\uff5a]"
_DISTANCE_TO_WIDE = 0xFEE0


class Word(NamedTuple):
    """A word as a term, and the characters of the text that spell it."""

    term: str
    start: int
    end: int


def list_words(text: str) -> list[str]:
    """Return a text's words as they are spelled, with an empty one wherever punctuation is."""
    return _compile(_WORD_OR_BREAK).findall(nfc(text))


def to_term(text: str) -> str:
    """Return text composed and in lower case, with wide digits and letters as ordinary ones."""
    lower = nfc(text.lower())
    if lower.isascii():
        return lower
    return _compile(_WIDE).sub(lambda wide: chr(ord(wide[0]) - _DISTANCE_TO_WIDE), lower)


def find_terms(text: str) -> set[str]:
    """Return a text's words and its pairs of adjacent words."""
    words = list_words(to_term(text))
    terms = {f"{first} {second}" for first, second in pairwise(words) if first and second}
    terms.update(words)
    terms.discard("")
    return terms


def locate_words(text: str) -> list[Word]:
    """Return a text's words with their places, with an empty term wherever punctuation is."""
    return [
        Word(to_term(match[1] or ""), match.start(), match.end())
        for match in _compile(_WORD_OR_BREAK).finditer(text)
    ]


def is_unspaced(word: str) -> bool:
    """Return whether a word is a character of a script that has no spaces, such as Chinese."""
    return not word.isascii() and _compile(f"[{_UNSPACED}]").match(word) is not None


def is_number(word: str) -> bool:
    """Return whether a word has a digit in it, as a figure, a date or a version has."""
    return any(character.isdigit() for character in word)


def find_phrases(text: str, phrases: Collection[str]) -> list[tuple[int, int]]:
    """Return the start and the end of each place where a text has one of some phrases.

    A phrase counts in any letter case, but not as a part of a longer word.
    """
    if not phrases:
        return []
    words = locate_words(text)
    starts = {word.start for word in words}
    ends = {word.end for word in words}
    longest_first = sorted(phrases, key=len, reverse=True)
    pattern = "|".join(re.escape(phrase) for phrase in longest_first)
    return [
        match.span()
        for match in re.finditer(pattern, text, re.IGNORECASE)
        if match.start() in starts and match.end() in ends
    ]


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    """Compile a pattern on first use. These take some milliseconds, which a cached run saves."""
    return re.compile(pattern)
