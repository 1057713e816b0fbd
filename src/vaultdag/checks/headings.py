"""The headings that a check requires."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings
from vaultdag.index.index import Index
from vaultdag.similarity import find_nearest
from vaultdag.syntax.anchors import Heading, heading_key
from vaultdag.syntax.positions import locate_offsets

# A required heading may begin with the `#`s of the level that it must have.
_LEVEL_AND_TITLE = re.compile(r"(?s)(?:(?P<hashes>#{1,6}) +)?(?P<title>.*)")
_FIRST_LINE = re.compile(rb"[^\r\n]*")
_CHARACTERS_PER_SLIP = 4  # in a heading that was probably meant to be the required one


class _Place(NamedTuple):
    """Where a heading's first line stands."""

    start: int
    end: int
    line: int
    column: int


class RequiredHeading:
    """A heading that a note must have. As in a link, letter case and punctuation do not count."""

    def __init__(self, written: str) -> None:
        self._written = written.strip()
        match = _LEVEL_AND_TITLE.fullmatch(self._written)
        assert match, "the pattern matches any text"
        self._level = len(match["hashes"]) if match["hashes"] else None
        self._key = heading_key(match["title"])

    def check(self, index: Index, path: str, headings: Sequence[Heading]) -> Findings:
        """Yield a finding if a note lacks the heading, placed at any that is nearly it."""
        for heading in headings:
            if heading_key(heading.title) == self._key and self._level in (None, heading.level):
                return
        message = f'the heading "{self._written}" is required here'
        place = None
        if near := self._find_near_miss(headings):
            place = _locate(index, path, near)
            message += f', and this one is "{"#" * near.level} {near.title}"'
        subject = f"heading: {self._key}"
        yield Finding.at(path, place, message, subject=subject, group=self._written)

    def _find_near_miss(self, headings: Sequence[Heading]) -> Heading | None:
        """Return the heading that has the wrong level or a few slips, if there is one."""
        by_key = {heading_key(heading.title): heading for heading in reversed(headings)}
        nearest = find_nearest(self._key, by_key, len(self._key) // _CHARACTERS_PER_SLIP)
        return None if nearest is None else by_key[nearest]


def _locate(index: Index, path: str, heading: Heading) -> _Place | None:
    """Return where a heading stands, or None if its note can no longer be read."""
    try:
        data = index.files.read(path)
    except OSError:
        return None
    position = locate_offsets(data, [heading.start])[heading.start]
    line = _FIRST_LINE.match(data, heading.start)
    end = line.end() if line else heading.start
    return _Place(heading.start, end, position.line, position.column)
