"""The rows that each picker offers for what has been typed into it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from vaultdag.index.index import Index
from vaultdag.syntax.file_names import folder_of
from vaultdag.text import fold
from vaultdag.tui.listing import ChoiceBadge, Listing, Row, shorten_path
from vaultdag.workspace import triage
from vaultdag.workspace.link_choices import FixChoice, LinkAction, LinkOffer

Search = Callable[[str], Listing]  # from the text typed so far to the choices for it

_MATCHES_WITH_HEADINGS = 8  # only the best few files show their headings
_MAX_HEADINGS = 200  # of one file


def make_fix_rows(titles: Iterable[str]) -> list[Row]:
    """Return a row for each fix. Unlike a row for a file, it has no path."""
    return [Row(id=title, path=None, title=title) for title in titles]


def make_link_rows(offer: LinkOffer) -> list[Row]:
    """Return the rows for a broken link: the files that it may mean, then create and unlink."""
    rows = [make_file_row(path, ChoiceBadge.SIMILAR) for path in offer.candidates]
    if offer.new_note:
        rows.append(Row(id=LinkAction.CREATE, path=None, title=f"create {offer.new_note}"))
    if offer.reached:
        rows.append(make_file_row(offer.reached, ChoiceBadge.LINKED))
    if offer.can_unlink:
        rows.append(Row(id=LinkAction.UNLINK, path=None, title="unlink, and keep the words"))
    return rows


def read_fix_choice(row: Row) -> FixChoice:
    """Return the choice that a row of the picker of fixes stands for."""
    assert isinstance(row.id, FixChoice)
    return row.id


def make_file_row(path: str, badge: ChoiceBadge | None = None) -> Row:
    """Return the row for choosing the whole of a file."""
    return Row(triage.Target(path), path, shorten_path(path), hint=folder_of(path), badge=badge)


class TargetChoices:
    """The choices of a file or a heading to point at: some suggestions, and then every file."""

    def __init__(
        self, index: Index, suggestions: Sequence[Row], excluded: Collection[str] = ()
    ) -> None:
        self._index = index
        self._suggestions = suggestions
        self._excluded = excluded

    def search(self, query: str) -> Listing:
        """Return the matching rows, the best of them followed by their headings.

        With `name#words`, return only the headings that hold those words.
        """
        if not query.strip() and not self._suggestions:
            return Listing([])  # or enter would pick whichever file comes first
        name, hash_sign, heading_words = query.partition("#")
        wants_only_headings = bool(hash_sign)
        matches = self._all_rows.filter(name).rows

        rows = []
        for row in matches[:_MATCHES_WITH_HEADINGS]:
            if not wants_only_headings:
                rows.append(row)
            if row.path and (name or row.badge is ChoiceBadge.LINKED):
                rows += self._make_heading_rows(row.path, heading_words)
        if not wants_only_headings:
            rows += matches[_MATCHES_WITH_HEADINGS:]
        return Listing(rows)

    @cached_property
    def _all_rows(self) -> Listing:
        """The suggestions, then the other files. It is slow, so the first search makes it."""
        suggested = [row.path for row in self._suggestions if row.path]
        paths = triage.list_possible_targets(self._index, [*self._excluded, *suggested])
        return Listing([*self._suggestions, *(make_file_row(path) for path in paths)])

    def _make_heading_rows(self, path: str, words: str) -> list[Row]:
        """Return a row for each heading of a file that holds `words`."""
        outline = self._index.outline(path)
        if outline is None:
            return []
        rows = []
        for number, title in enumerate(outline.titles[:_MAX_HEADINGS]):
            if title and fold(words) in fold(title):
                target = triage.Target(path, outline.choose_anchor(number))
                rows.append(Row(target, path, shorten_path(path, title), anchor=target.anchor))
        return rows


class DestinationChoices:
    """The choices of where to move some files: a folder, a new folder, or a new name."""

    def __init__(self, index: Index, paths: Sequence[str]) -> None:
        self._index = index
        self._paths = paths

    def search(self, query: str) -> Listing:
        """Return the folders whose paths hold the query, and then the query as a new place."""
        typed = query.strip()
        rows = [
            row._replace(hint="")
            for row in self._folder_rows.filter(query).rows
            if fold(typed) in fold(row.title)
        ]
        new = triage.propose_destination(self._index, self._paths, typed)
        if new is not None:
            badge = ChoiceBadge.RENAME if new.is_rename else ChoiceBadge.NEW_FOLDER
            rows.append(Row(id=new.path, path=new.path, title=new.path, badge=badge))
        return Listing(rows)

    @cached_property
    def _folder_rows(self) -> Listing:
        """A row for the vault's root, which is shown as `/`, and for every folder."""
        paths = [f"{folder}/" for folder in sorted(["", *self._index.folders])]
        return Listing([Row(id=path, path=path, title=path) for path in paths])
