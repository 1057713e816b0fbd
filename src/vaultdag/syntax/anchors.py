"""Finding the heading or block that an anchor names."""

import re
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from unicodedata import category

from vaultdag.groups import by_key
from vaultdag.text import fold

Heading = tuple[int, bytes]
Block = tuple[int, str]
Ids = Sequence[Block]
END = sys.maxsize
_PUNCTUATION = str.maketrans(dict.fromkeys('!"#$%&()*+,./:;<=>?@[\\]^`{|}~', " "))


@lru_cache(maxsize=4096)
def heading_key(text: str) -> str:
    return " ".join(fold(text).translate(_PUNCTUATION).split())


@lru_cache(maxsize=4096)
def _level_and_text(source: bytes) -> tuple[int, str]:
    text, _, underline = source.strip().rpartition(b"\n")
    if text:
        return 1 if underline.endswith(b"=") else 2, text.strip().decode()
    text = underline.lstrip(b"#")
    bare = text.rstrip(b"#")
    return len(underline) - len(text), (bare if bare[-1:] in b" \t" else text).strip().decode()


def _github_slug(text: str) -> str:
    """Letters, their marks, numbers, `_` and `-` stay, and spaces become `-`."""
    shown = re.sub(r"\]\([^()]*+\)|<[^<>]*+>", "", fold(text))
    kept = re.sub(r"[^\w\- ]", lambda found: found[0] * (category(found[0])[0] == "M"), shown)
    return kept.replace(" ", "-")


def _slug_key(slug: str) -> str:
    """GitHub keeps the invisible half of some emoji, which people leave out when they type a slug."""
    return re.sub("[\ufe0e\ufe0f\u200d\u20e3]", "", fold(slug))


def as_anchor(title: str) -> str:
    """A heading's text without the characters that a link cannot hold."""
    return " ".join(re.sub(r"[#|^:\\\[\]]|%%", " ", title).split())


class Outline:
    def __init__(self, headings: Sequence[Heading] = (), blocks: Ids = (), ids: Ids = ()) -> None:
        self.html_ids = {name for _, name in ids}
        self.headings = [(start, *_level_and_text(source)) for start, source in headings]
        self.blocks = {name: offset for offset, name in reversed(blocks)}
        self.titles = [text for _, _, text in self.headings]

    def has(self, anchor: str, *, slugs: bool = False) -> bool:
        if anchor.startswith("^"):
            return anchor[1:].lower() in self.blocks
        is_plain = fold(anchor) in self._exact or anchor.startswith("[^")
        return is_plain or self._heading(anchor, slugs) is not None

    def place_of(self, anchor: str, *, is_input: bool) -> int | str | None:
        """What an anchor reaches: a heading's number, or a block's id.

        Of headings that differ only in punctuation, a link opens the first, and an input reads the exact one.
        """
        if anchor.startswith(("^", "[^")):
            return anchor.lower() if self.has(anchor) else None
        return self._heading(anchor, True, is_input)

    def section(self, anchor: str, *, prefer_exact: bool = True) -> tuple[int, int] | None:
        """The bytes of a heading with its subsections. A footnote stands for its whole note."""
        index = -1 if anchor.startswith("[^") else self._heading(anchor, True, prefer_exact)
        if index is None:
            return None
        if index < 0:
            return 0, END
        start, level, _ = self.headings[index]
        later = (self.headings[i] for i in range(index + 1, len(self.headings)))
        return start, next((at for at, depth, _ in later if depth <= level), END)

    def anchor_in(
        self, later: "Outline", anchor: str, *, slugs: bool, is_input: bool
    ) -> str | None:
        """What names the same heading once some are reworded, in the same style where that can be.

        None if `anchor` still does, never did, or nothing can.
        """

        def places(outline: Outline, text: str) -> list[int | str | None]:
            return [
                outline.place_of(text, is_input=is_input),
                outline.place_of(text, is_input=False),
            ]

        index, _ = wanted = places(self, anchor)
        if not isinstance(index, int) or places(later, anchor) == wanted:
            return None
        names = list(filter(None, anchor.split("#")))
        is_slug = not self.has(anchor) or (
            slugs and anchor == self.slugs[index] != self.titles[index]
        )
        ways = ("#".join(names[: number + 1]) for number in range(len(names)))
        steps = [index] if is_slug else [self._heading(way, False) or 0 for way in ways]
        pairs = zip(names, steps, strict=False)
        words = [
            name
            if self.titles[i] == later.titles[i] and not is_slug
            else as_anchor(later.titles[i])
            for name, i in pairs
        ]
        slug = [later.slugs[index]]
        options = slug * is_slug + ["#".join(words), *later.anchors_of(index)] + slug * slugs
        return next((option for option in options if places(later, option) == wanted), None)

    def anchor_for(self, index: int) -> str:
        """The shortest anchor that names a heading. A twin under the same parents has only its slug."""
        exact = (
            name for name in self.anchors_of(index) if self.place_of(name, is_input=False) == index
        )
        return next(exact, self.slugs[index])

    def anchors_of(self, index: int) -> Iterator[str]:
        """A heading's own words, and then those with more and more of the headings above it."""
        names: list[str] = []
        level = 7
        for _, depth, text in reversed(self.headings[: index + 1]):
            if depth < level:
                names, level = [as_anchor(text), *names], depth
                yield "#".join(names)

    def _heading(self, anchor: str, slugs: bool, prefer_exact: bool = True) -> int | None:
        """The heading's index, or -1 for an anchor that names nothing and so means the top."""
        index, level = -1, 0
        *outer, last = list(filter(None, anchor.split("#"))) or [""]
        if (
            prefer_exact and "#" in anchor and (whole := self._exact.get(fold(anchor)))
        ):  # such as C#
            return whole[0]
        for name in filter(None, (*outer, last)):
            exact = self._exact.get(fold(name.strip()), []) if prefer_exact else []
            for holders in (exact, self._named.get(heading_key(name), [])):
                later = (holders[i] for i in range(bisect_right(holders, index), len(holders)))
                if (
                    found := next((i for i in later if self.headings[i][1] > level), None)
                ) is not None:
                    break
            else:
                return self._by_slug.get(_slug_key(anchor)) if slugs else None
            index, level = found, self.headings[found][1]
        return index

    @cached_property
    def _named(self) -> dict[str, list[int]]:
        return by_key((heading_key(title), number) for number, title in enumerate(self.titles))

    @cached_property
    def _exact(self) -> dict[str, list[int]]:
        """`C` and `C++` differ only here."""
        return by_key((fold(title), number) for number, title in enumerate(self.titles))

    @cached_property
    def slugs(self) -> list[str]:
        slugs = []
        repeats: Counter[str] = Counter()
        for slug in map(_github_slug, self.titles):
            slugs.append(f"{slug}-{repeats[slug]}" if repeats[slug] else slug)
            repeats[slug] += 1
        return slugs

    @cached_property
    def _by_slug(self) -> dict[str, int]:
        return {_slug_key(slug): index for index, slug in reversed(list(enumerate(self.slugs)))}


@lru_cache(maxsize=1024)
def unpack_outline(packed: bytes) -> Outline:
    import marshal

    return Outline(*marshal.loads(packed)) if packed else Outline()
