"""What each picker offers for what has been typed into it."""

from collections.abc import Callable, Collection, Sequence
from functools import cache

from vaultdag.index.index import Index
from vaultdag.syntax.anchors import Outline
from vaultdag.syntax.file_names import folder_of, is_note
from vaultdag.text import fold
from vaultdag.tui.listing import Listing, Row, short_name

Choices = Callable[[str], Listing]

_WITH_HEADINGS = 8  # of the best matches


def places(index: Index, first: Sequence[Row], left_out: Collection[str]) -> Choices:
    """Some rows, and then every file. The best matches show their headings, and `#` narrows those.

    A file's row has the id `(path, anchor)`.
    """

    @cache
    def everything() -> Listing:
        paths = sorted(index.paths, key=lambda path: not is_note(path))
        skipped = {*left_out, *index.reports, *(row.path for row in first)}
        return Listing([*first, *(file_row(path) for path in paths if path not in skipped)])

    def choices(query: str) -> Listing:
        if not query.strip() and not first:  # or enter would pick whichever file comes first
            return Listing([])
        name, has_anchor, words = query.partition("#")
        rows, shown = everything().filtered(name).rows, []
        for row in rows[:_WITH_HEADINGS]:
            shown += [] if has_anchor else [row]
            shown += (
                _headings(index, row.path, fold(words)) if name or row.badge == "linked" else []
            )
        return Listing(shown if has_anchor else shown + rows[_WITH_HEADINGS:])

    return choices


def file_row(path: str, badge: str = "") -> Row:
    return Row((path, ""), path, badge, short_name(path), folder_of(path))


def _folder_row(folder: str) -> Row:
    return Row(f"{folder}/", f"{folder}/", "", f"{folder}/")


def _headings(index: Index, path: str, words: str) -> list[Row]:
    outline = (path and index.outline(path)) or Outline()
    titles = (
        (n, title) for n, title in enumerate(outline.titles[:200]) if title and words in fold(title)
    )
    return [
        Row((path, outline.anchor_for(n)), path, "", short_name(path, title)) for n, title in titles
    ]


def destinations(index: Index, paths: Sequence[str]) -> Choices:
    """Folders, and what is typed: a new folder or, for one file, a new name."""
    folders = cache(
        lambda: Listing([_folder_row(folder) for folder in sorted(["", *index.folders])])
    )

    def choices(query: str) -> Listing:
        typed, rows = query.strip(), folders().filtered(query).rows
        is_name = len(paths) == 1 and not typed.endswith("/")
        new = (
            (typed if "/" in typed else folder_of(paths[0]) + typed)
            if is_name
            else f"{typed.rstrip('/')}/"
        )
        own = [Row(new, new, "rename" if is_name else "new", new)] * bool(
            typed and not index.is_folder(new)
        )
        return Listing(
            [row._replace(hint="") for row in rows if fold(typed) in fold(row.title)] + own
        )

    return choices
