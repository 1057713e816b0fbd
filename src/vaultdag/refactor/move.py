"""Everything that a move writes."""

import os
from collections.abc import Sequence
from dataclasses import replace

from vaultdag.diagrams.blocks import CURRENT, Diagrams
from vaultdag.diagrams.checksums import Checksums, block_checksum
from vaultdag.errors import UsageError
from vaultdag.freshness.stamp_import import tracker_of
from vaultdag.index.index import Index
from vaultdag.index.note_lookup import find_note, relative, split_name
from vaultdag.index.refresh import after
from vaultdag.refactor.anchors import with_anchors_kept
from vaultdag.refactor.checks import Moved
from vaultdag.refactor.destination import checked_moves, existing
from vaultdag.refactor.headings import plan_heading_rename
from vaultdag.refactor.link_edits import Retargeter
from vaultdag.refactor.mentions import mentions_left, paths_left
from vaultdag.refactor.tags import plan_tag_rename
from vaultdag.reviews.preservation import carried
from vaultdag.syntax.file_names import folder_of
from vaultdag.text import listed, nfc
from vaultdag.write.edit import Change, Edit, Moves, contents_after, edited


def plan_move(index: Index, olds: Sequence[str], new: str) -> tuple[Edit, Moved]:
    """Of files and folders, or of one `Note#Heading` or `#tag`. A file of that name wins."""
    note, part = split_name(index, olds[0]) if len(olds) == 1 else ("", "")
    if part and not note:
        return plan_tag_rename(index, part, new.removeprefix("#"))
    if part:
        path, (other, words) = find_note(index, note), new.partition("#")[::2]
        if not words or (other and find_note(index, other) != path):
            raise UsageError(f'a heading stays in its note: give the new one as "{note}#Words"')
        return plan_heading_rename(index, path, part, words)
    if note and is_bare_name(note) and is_bare_name(new) and new not in index.folders:
        new = (
            folder_of(existing(index, note)) + new
        )  # what is found by its name is renamed where it is
    into = relative(index.root, new) + "/" * new.endswith(("/", os.sep))
    return plan_file_moves(index, [relative(index.root, old) for old in olds], into)


def is_bare_name(name: str) -> bool:
    return "/" not in name and os.sep not in name and name not in ("", ".", "..")


def plan_file_moves(index: Index, olds: Sequence[str], new: str) -> tuple[Edit, Moved]:
    moves = checked_moves(index, olds, new)
    edit, count, edits, later = following(index, moves)
    mentions = (*mentions_left(index, later, moves), *paths_left(index, later, moves))
    [old, new] = (
        next(iter(moves)) if len(moves) == 1 else (listed([move.old for move in moves]), new or "/")
    )
    moved = Moved(old, new, count, edits, mentions, tuple(moves))
    return replace(edit, summary=f"move {old} to {new}"), moved


def following(index: Index, moves: Moves) -> tuple[Edit, int, tuple[Change, ...], Index]:
    """The edit, how many links it rewrites, its changes to notes, and the index that it would leave."""
    tracker = tracker_of(index)
    retargeter = Retargeter(index, moves)
    edits, later = with_anchors_kept(index, retargeter.changes(), moves, retargeter.sources)
    reviews = carried(tracker, later, moves)
    checksums = _redraw(index, after(later, contents_after(reviews.changes)), moves, edits)
    edit = Edit("move", (*edits.values(), checksums), moves).then(reviews)
    return edit, retargeter.count, tuple(edits.values()), later


def _redraw(index: Index, later: Index, moves: Moves, edits: dict[str, Change]) -> Change:
    """Keep the diagrams that were current so, by adding to `edits`. Returns the change to their checksums."""
    checksums, diagrams = Checksums(index.files), Diagrams(later)
    sums: dict[str, set[str]] = {}
    for page in Diagrams(index).pages:
        moved = diagrams.page(moves(page.path))
        blocks = zip(page.blocks, moved.blocks, strict=True)
        if redrawn := [
            now for was, now in blocks if was.status == CURRENT != now.status and not now.fault
        ]:
            change = edited(later, moved.path, moved.data, moved.splices(redrawn))
            edits[page.path] = Change(page.path, page.data, change.after)
            kept = checksums.by_path.get(nfc(page.path), set()) - {
                block_checksum(b.inside) for b in redrawn
            }
            sums[page.path] = kept | {block_checksum(block.wanted) for block in redrawn}
    return checksums.replaced(sums, moves)
