"""Planning the rename of a heading."""

import re

from vaultdag.errors import RefusedError, UsageError
from vaultdag.index.index import Index
from vaultdag.refactor.anchors import find_destinations, find_referrers
from vaultdag.refactor.checks import complete_edit
from vaultdag.refactor.destination import refuse_if_any_unreadable
from vaultdag.refactor.mentions import find_mentions
from vaultdag.refactor.results import MoveResult
from vaultdag.refactor.subjects import HeadingSubject
from vaultdag.similarity import did_you_mean
from vaultdag.syntax.anchors import Heading, Outline, heading_key
from vaultdag.syntax.document import parse
from vaultdag.syntax.file_names import is_note, without_md
from vaultdag.text import fold
from vaultdag.write.edit import Change, Edit, plan_change
from vaultdag.write.splice import Splice

# An id at the end of a heading: `^id`, `{#id}` or `{: #id}`. It is no part of the heading's words.
_TRAILING_ID = re.compile(r"\s++(?:\^[\w-]++|\{:? *#[^{}]*+\})\Z")
# The most bytes that a heading's opening marks can take: three spaces and six `#`.
_MAX_MARKS = 9


def plan_heading_rename(index: Index, path: str, old: str, new: str) -> tuple[Edit, MoveResult]:
    """Plan to reword the heading that the anchor `old` names, and to update the links to it.

    A note that reads just that section keeps its review. One that reads more of the note goes
    stale, since the heading is part of what it read.
    """
    outline = index.outline(path)
    refuse_if_any_unreadable(index)
    if outline is None:
        raise UsageError(f'{path} has no heading "{old}"')
    number = _find_heading(outline, path, old)
    heading = outline.headings[number]
    title = heading.title

    words = _strip_parents(new, old, title)
    _refuse_bad_words(outline, number, words, path)
    trailing_id = _TRAILING_ID.search(title)
    new_title = f"{words}{trailing_id.group()}" if trailing_id else words

    data = index.read_for_edit(path)
    splice = _rewrite_title(data, heading, new_title)
    change = plan_change(index, path, data, [splice])
    if not _changes_only_title(change, outline, number, new_title):
        raise RefusedError(
            f'"{words}" would not be read as that heading of {path}, so nothing was written'
        )

    def contains_heading(input_path: str, anchor: str) -> bool:
        """Return whether the heading is part of an input's content."""
        if input_path != path:
            return index.is_glob(input_path) and path in index.glob_members(input_path)
        return not anchor or _is_inside_section(outline, anchor, heading)

    links_in_title = {
        (path, link.start)
        for link in index.facts(path).links
        if splice.start <= link.start < splice.end
    }
    completed = complete_edit(
        index,
        f"rename {without_md(path)}#{title} to {words}",
        [change],
        redirected=links_in_title,
        is_real_change=contains_heading,
    )
    result = MoveResult(
        old=f"{path}#{title}",
        new=f"{path}#{new_title}",
        links=_count_links(index, path, number),
        edits=completed.note_changes,
        mentions=tuple(find_mentions(index, HeadingSubject(index, path, old))),
    )
    return completed.edit, result


def _find_heading(outline: Outline, path: str, anchor: str) -> int:
    """Return the number of the heading that an anchor names. Raise UsageError if it names none."""
    number = outline.resolve(anchor, is_input=True) if is_note(path) else None
    if not isinstance(number, int) or number < 0:
        raise UsageError(f'{path} has no heading "{anchor}"{did_you_mean(anchor, outline.titles)}')
    return number


def _strip_parents(new: str, old: str, title: str) -> str:
    """Return the heading's new words, without the parent headings that `new` repeats from `old`.

    Renaming `June#Kiln` to `June#Oven` gives `Oven`. If `old` is the whole title, as `C#` may be,
    it has no parents.
    """
    parents, _, _ = old.rpartition("#")
    if parents and fold(old) != fold(title):
        new = new.removeprefix(f"{parents}#")
    return new.strip()


def _refuse_bad_words(outline: Outline, number: int, words: str, path: str) -> None:
    """Raise RefusedError if no link could reach a heading of these words, or the note has one."""
    if not heading_key(words) or not words.isprintable():
        raise RefusedError(f'no link could reach a heading "{words}"')
    if words == outline.titles[number]:
        raise RefusedError(f'{path} already has that heading as "{words}"')
    for other, title in enumerate(outline.titles):
        if other != number and heading_key(title) == heading_key(words):
            raise RefusedError(f'{path} already has a heading "{title}", so nothing was written')


def _rewrite_title(data: bytes, heading: Heading, new_title: str) -> Splice:
    """Return the splice that replaces a heading's title, and leaves its `#` marks alone."""
    opening = data[heading.start : heading.start + _MAX_MARKS]
    marks_length = len(opening) - len(opening.lstrip(b" #"))
    title = heading.title.encode()
    start = data.index(title, heading.start + marks_length)
    return Splice(start, start + len(title), new_title.encode())


def _changes_only_title(change: Change, outline: Outline, number: int, new_title: str) -> bool:
    """Return whether the changed note parses to the same headings, but for that one new title."""
    expected = list(outline.titles)
    expected[number] = new_title
    changed = parse(change.after or b"", change.path).outline
    return changed is not None and changed.titles == expected


def _is_inside_section(outline: Outline, anchor: str, heading: Heading) -> bool:
    """Return whether a heading lies inside the section that an anchor names.

    A section's own heading does not: it is the section's name, and no part of its content.
    """
    section = outline.find_section(anchor)
    if section is None:
        return False
    section_start, section_end = section
    return section_start < heading.start < section_end


def _count_links(index: Index, path: str, number: int) -> int:
    """Return how many links and inputs reach one heading. An input that is a link counts once."""
    positions = set()
    for source in find_referrers(index, [path]):
        for destination in find_destinations(index, source):
            if destination.path == path and destination.part == number:
                positions.add((source, destination.start))
    return len(positions)
