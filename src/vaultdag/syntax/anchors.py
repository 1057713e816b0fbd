"""Finding the heading or block that an anchor names.

An anchor is what follows the first `#` of a link: `Door`, `Kiln#Door`, `^id` or `[^1]`.
A heading's number is its place in `Outline.headings`.
"""

import re
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple
from unicodedata import category

from vaultdag.groups import group_by_key
from vaultdag.syntax.mkdocs_anchors import list_mkdocs_anchors
from vaultdag.syntax.positions import Span
from vaultdag.text import fold

HeadingRow = tuple[int, bytes]  # from the parser: where a heading starts, and its source
IdRow = tuple[int, str]  # from the parser: where a block id or an HTML id stands, and the id

END_OF_NOTE = sys.maxsize  # an offset past the end of any note
_TOP_OF_NOTE = -1  # in place of a heading's number, for an anchor with no words
_DEEPEST_LEVEL = 6

# The punctuation that Obsidian ignores when it compares an anchor with a heading.
_PUNCTUATION_TO_SPACES = str.maketrans(dict.fromkeys('!"#$%&()*+,./:;<=>?@[\\]^`{|}~', " "))
_DESTINATION_OR_HTML_TAG = r"\]\([^()]*+\)|<[^<>]*+>"
_INVISIBLE_EMOJI_PARTS = "[\ufe0e\ufe0f\u200d\u20e3]"
_BREAKS_A_LINK = r"[#|^:\\\[\]]|%%"


class Heading(NamedTuple):
    """A heading: the byte at which it starts, its level from 1 to 6, and its text."""

    start: int
    level: int
    title: str


class Outline:
    """The headings and ids of one note.

    `titles` has the text of each of the `headings`. `blocks` has the offset of each block id, in
    lower case and without its `^`. `html_ids` has the folded ids that only a web page would know.
    """

    def __init__(
        self,
        headings: Sequence[HeadingRow] = (),
        blocks: Sequence[IdRow] = (),
        html_ids: Sequence[IdRow] = (),
    ) -> None:
        self.headings = [Heading(start, *_parse_heading(source)) for start, source in headings]
        self.titles = [heading.title for heading in self.headings]
        self.blocks = {name: offset for offset, name in reversed(blocks)}  # the first one wins
        self.html_ids = {name for _, name in html_ids}

    @cached_property
    def slugs(self) -> list[str]:
        """The anchor that GitHub gives each heading. It numbers the repeats."""
        slugs = []
        repeats: Counter[str] = Counter()
        for title in self.titles:
            slug = _slugify(title)
            slugs.append(f"{slug}-{repeats[slug]}" if repeats[slug] else slug)
            repeats[slug] += 1
        return slugs

    @cached_property
    def mkdocs_anchors(self) -> set[str]:
        """The folded anchors that MkDocs gives the headings."""
        return list_mkdocs_anchors(self.titles)

    def has(self, anchor: str, *, slugs: bool = False) -> bool:
        """Return whether an anchor names something. With `slugs`, GitHub's slugs count too.

        A footnote is always taken to exist.
        """
        if anchor.startswith("^"):
            return anchor[1:].lower() in self.blocks
        if fold(anchor) in self._by_exact_title or anchor.startswith("[^"):
            return True
        return self._find_heading(anchor, slugs=slugs, prefer_exact=True) is not None

    def resolve(self, anchor: str, *, is_input: bool) -> int | str | None:
        """Return the number of the heading that an anchor names, or None if it names nothing.

        For a block or a footnote, return the anchor in lower case; for an anchor with no words, -1.
        Where headings differ only in punctuation, a link opens the first, but an input reads the
        one that matches exactly.
        """
        if anchor.startswith(("^", "[^")):
            return anchor.lower() if self.has(anchor) else None
        return self._find_heading(anchor, slugs=True, prefer_exact=is_input)

    def find_section(self, anchor: str, *, prefer_exact: bool = True) -> Span | None:
        """Return the span of a heading with its subsections. A footnote spans its whole note."""
        if anchor.startswith("[^"):
            return 0, END_OF_NOTE
        number = self._find_heading(anchor, slugs=True, prefer_exact=prefer_exact)
        if number is None:
            return None
        if number == _TOP_OF_NOTE:
            return 0, END_OF_NOTE
        heading = self.headings[number]
        for later in range(number + 1, len(self.headings)):
            if self.headings[later].level <= heading.level:
                return heading.start, self.headings[later].start
        return heading.start, END_OF_NOTE

    def choose_anchor(self, number: int) -> str:
        """Return the shortest anchor that names a heading.

        That is its slug if an earlier heading under the same parents has the same words.
        """
        for anchor in self._list_anchors(number):
            if self.resolve(anchor, is_input=False) == number:
                return anchor
        return self.slugs[number]

    def translate_anchor(
        self, later: "Outline", anchor: str, *, slugs: bool, is_input: bool
    ) -> str | None:
        """Return an anchor that names the same heading in `later`, where some are reworded.

        It keeps the style of `anchor` where it can, and `slugs` allows it to become a slug.
        Return None if `anchor` still names that heading, never named one, or cannot be replaced.
        """

        def resolve_both_ways(outline: Outline, text: str) -> list[int | str | None]:
            """An input is also a link, so both readings must stay as they were."""
            return [outline.resolve(text, is_input=is_input), outline.resolve(text, is_input=False)]

        wanted = resolve_both_ways(self, anchor)
        number, _ = wanted
        if not isinstance(number, int) or resolve_both_ways(later, anchor) == wanted:
            return None
        for candidate in self._list_translations(later, anchor, number, slugs=slugs):
            if resolve_both_ways(later, candidate) == wanted:
                return candidate
        return None

    def _list_translations(
        self, later: "Outline", anchor: str, number: int, *, slugs: bool
    ) -> list[str]:
        """Return the anchors that may name a heading in `later`, the most like `anchor` first."""
        is_slug = not self.has(anchor)
        if slugs and anchor == self.slugs[number] and anchor != self.titles[number]:
            is_slug = True
        if is_slug:
            candidates = [later.slugs[number], as_anchor(later.titles[number])]
        else:
            candidates = [self._reword(later, anchor)]
        candidates += later._list_anchors(number)
        if slugs:
            candidates.append(later.slugs[number])
        return candidates

    def _reword(self, later: "Outline", anchor: str) -> str:
        """Return an anchor with the new words for each of its headings that `later` rewords."""
        names = _split_names(anchor)
        reworded = []
        for depth, name in enumerate(names, start=1):
            so_far = "#".join(names[:depth])
            number = self._find_heading(so_far, slugs=False, prefer_exact=True) or 0
            title = later.titles[number]
            reworded.append(name if title == self.titles[number] else as_anchor(title))
        return "#".join(reworded)

    def _list_anchors(self, number: int) -> Iterator[str]:
        """Yield a heading's own words, and then those with more and more of its parents'."""
        names: list[str] = []
        level = _DEEPEST_LEVEL + 1
        for heading in reversed(self.headings[: number + 1]):
            if heading.level < level:
                level = heading.level
                names.insert(0, as_anchor(heading.title))
                yield "#".join(names)

    def _find_heading(self, anchor: str, *, slugs: bool, prefer_exact: bool) -> int | None:
        """Return the number of the heading that an anchor names, or _TOP_OF_NOTE if it is blank."""
        if prefer_exact and "#" in anchor:  # the `#` may be part of one title, as in `C#`
            numbers = self._by_exact_title.get(fold(anchor))
            if numbers:
                return numbers[0]
        number = _TOP_OF_NOTE
        for name in _split_names(anchor):
            child = None
            if prefer_exact:
                child = self._find_child(number, self._by_exact_title.get(fold(name.strip()), []))
            if child is None:
                child = self._find_child(number, self._by_key.get(heading_key(name), []))
            if child is None:
                return self._by_slug.get(_slug_key(anchor)) if slugs else None
            number = child
        return number

    def _find_child(self, parent: int, candidates: list[int]) -> int | None:
        """Return the first of these headings that comes after `parent` and is deeper than it."""
        level = 0 if parent == _TOP_OF_NOTE else self.headings[parent].level
        for position in range(bisect_right(candidates, parent), len(candidates)):
            if self.headings[candidates[position]].level > level:
                return candidates[position]
        return None

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        """The numbers of the headings that have each `heading_key`."""
        return group_by_key((heading_key(title), n) for n, title in enumerate(self.titles))

    @cached_property
    def _by_exact_title(self) -> dict[str, list[int]]:
        """The numbers of the headings that have each folded title. `C` and `C++` differ here."""
        return group_by_key((fold(title), n) for n, title in enumerate(self.titles))

    @cached_property
    def _by_slug(self) -> dict[str, int]:
        """The number of the first heading that has each slug."""
        numbers: dict[str, int] = {}
        for number, slug in enumerate(self.slugs):
            numbers.setdefault(_slug_key(slug), number)
        return numbers


@lru_cache(maxsize=4096)
def heading_key(text: str) -> str:
    """Return the form in which Obsidian compares headings: folded, and without punctuation."""
    return " ".join(fold(text).translate(_PUNCTUATION_TO_SPACES).split())


def as_anchor(title: str) -> str:
    """Return a heading's text without the characters that a link cannot hold."""
    return " ".join(re.sub(_BREAKS_A_LINK, " ", title).split())


def _split_names(anchor: str) -> list[str]:
    """Return the headings that an anchor goes through, the outermost first."""
    return [name for name in anchor.split("#") if name]


@lru_cache(maxsize=4096)
def _parse_heading(source: bytes) -> tuple[int, str]:
    """Return the level and the title of a heading, whether it has `#`s or an underline."""
    above, _, last_line = source.strip().rpartition(b"\n")
    if above:
        level = 1 if last_line.endswith(b"=") else 2
        return level, above.strip().decode()
    title = last_line.lstrip(b"#")
    level = len(last_line) - len(title)
    without_closing = title.rstrip(b"#")
    if not without_closing or without_closing.endswith((b" ", b"\t")):  # `# Kiln #`, but not `# C#`
        title = without_closing
    return level, title.strip().decode()


def _slugify(title: str) -> str:
    """Return GitHub's slug for a title.

    Letters, their accents, numbers, `_` and `-` stay, and spaces become `-`.
    """

    def keep_if_accent(match: re.Match[str]) -> str:
        return match[0] if category(match[0]).startswith("M") else ""

    shown = re.sub(_DESTINATION_OR_HTML_TAG, "", fold(title))
    return re.sub(r"[^\w\- ]", keep_if_accent, shown).replace(" ", "-")


def _slug_key(slug: str) -> str:
    """Return the form in which slugs are compared.

    GitHub keeps the invisible parts of some emoji, which people leave out when they type a slug.
    """
    return re.sub(_INVISIBLE_EMOJI_PARTS, "", fold(slug))
