"""Finding the heading or block that an anchor names."""

import marshal
import re
import sys
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

from vaultdag.notes.facts import Block, Heading, Note
from vaultdag.text import fold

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
    shown = re.sub(r"\]\([^()]*+\)|<[^<>]*+>", "", fold(text))
    return re.sub(r"[^\w\- ]", "", shown).replace(" ", "-")


class Outline:
    def __init__(self, headings: Sequence[Heading] = (), blocks: Sequence[Block] = ()) -> None:
        self.headings = [(start, *_level_and_text(source)) for start, source in headings]
        self.blocks = {name: offset for offset, name in reversed(blocks)}
        self._named: dict[str, list[int]] = {}
        for index, (_, _, text) in enumerate(self.headings):
            self._named.setdefault(heading_key(text), []).append(index)

    @classmethod
    def of(cls, note: Note) -> "Outline":
        return cls(*marshal.loads(note.packed_outline)) if note.packed_outline else cls()

    def has(self, anchor: str, *, slugs: bool = False) -> bool:
        if anchor.startswith("^"):
            return anchor[1:].lower() in self.blocks
        return anchor.startswith("[^") or self._heading(anchor, slugs) is not None

    def section(self, anchor: str) -> tuple[int, int] | None:
        """The bytes of a heading with its subsections. A footnote stands for its whole note."""
        index = -1 if anchor.startswith("[^") else self._heading(anchor, slugs=True)
        if index is None:
            return None
        if index < 0:
            return 0, END
        start, level, _ = self.headings[index]
        later = (self.headings[i] for i in range(index + 1, len(self.headings)))
        return start, next((at for at, depth, _ in later if depth <= level), END)

    @property
    def titles(self) -> list[str]:
        return [text for _, _, text in self.headings]

    def anchor_in(self, later: "Outline", anchor: str) -> str | None:
        """What names the same heading once some are reworded. None if `anchor` still does, or never did."""
        index = None if anchor.startswith(("^", "[^")) else self._heading(anchor, slugs=True)
        if index is None or later._heading(anchor, slugs=True) == index:
            return None
        title = later.headings[index][2]
        return title if self.has(anchor) else _github_slug(title)

    def _heading(self, anchor: str, slugs: bool) -> int | None:
        """The heading's index, or -1 for an anchor that names nothing and so means the top."""
        index, level = -1, 0
        for name in filter(None, anchor.split("#")):
            holders = self._named.get(heading_key(name), [])
            later = (holders[i] for i in range(bisect_right(holders, index), len(holders)))
            found = next((i for i in later if self.headings[i][1] > level), None)
            if found is None:
                return self._slugs.get(fold(anchor)) if slugs else None
            index, level = found, self.headings[found][1]
        return index

    @cached_property
    def _slugs(self) -> dict[str, int]:
        slugs: dict[str, int] = {}
        repeats: Counter[str] = Counter()
        for index, (_, _, text) in enumerate(self.headings):
            slug = _github_slug(text)
            slugs.setdefault(f"{slug}-{repeats[slug]}" if repeats[slug] else slug, index)
            repeats[slug] += 1
        return slugs
