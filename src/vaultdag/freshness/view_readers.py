"""Finding the notes that read a file by way of a view in which it is a row."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from vaultdag.errors import UsageError
from vaultdag.index.entry import Entry
from vaultdag.index.index import Index
from vaultdag.index.refresh import Overlay, preview_edit
from vaultdag.ledger.digests import Digests, fork_digests, is_view
from vaultdag.syntax.file_names import is_base


class RowUse(NamedTuple):
    """A file that is a row of the view which an entry of `reader` names."""

    row: str
    reader: str
    entry: Entry


def find_row_uses(index: Index, earlier_files: Overlay | None = None) -> Iterator[RowUse]:
    """Yield each row of each view that is an input.

    Given what some files held earlier, yield only the rows that came, went or changed since.
    """
    listings = [
        (base, reader, entry)
        for base in filter(is_base, index.node_paths)
        for reader in index.readers(base)
        for entry in index.inputs(reader)
        if entry.resolved_path == base and is_view(base, entry.anchor)
    ]
    if not listings:
        return
    digests = fork_digests(index)
    earlier_digests = fork_digests(preview_edit(index, earlier_files)) if earlier_files else None
    for base, reader, entry in listings:
        rows = _list_rows(digests, base, entry.anchor, reader)
        old_rows = (
            _list_rows(earlier_digests, base, entry.anchor, reader) if earlier_digests else {}
        )
        for row in {row for row, _ in rows.items() ^ old_rows.items()}:
            yield RowUse(row, reader, entry)


def _list_rows(digests: Digests, base: str, name: str, reader: str) -> dict[str, str]:
    """Return the line of each tracked row by its path. A view that cannot be run has none."""
    with suppress(UsageError):
        if digests.choose_anchor(base, name):
            return digests.views.list_rows(base, name, reader)
    return {}
