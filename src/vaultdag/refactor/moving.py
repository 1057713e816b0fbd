"""Everything that a move writes."""

from dataclasses import dataclass

from vaultdag.diagrams.blocks import CURRENT, Diagrams
from vaultdag.diagrams.checksums import Checksums, block_checksum
from vaultdag.freshness.carrying import carried
from vaultdag.freshness.importing import survey_of
from vaultdag.index.index import Index
from vaultdag.index.opening import after
from vaultdag.refactor.anchors import refuse_if_links_stray, with_anchors_kept
from vaultdag.refactor.destination import checked_move
from vaultdag.refactor.mentions import Mention, mentions_left, paths_left
from vaultdag.refactor.retargeting import Retargeter
from vaultdag.text import nfc
from vaultdag.write.edit import Change, Edit, Moves, contents_after, edited


@dataclass(frozen=True)
class Moved:
    old: str
    new: str
    links: int  # how many links, inputs and options were rewritten
    edits: tuple[Change, ...]  # of notes and canvases, by their old paths
    mentions: tuple[Mention, ...]


def plan_move(index: Index, old: str, new: str) -> tuple[Edit, Moved]:
    move = checked_move(index, old, new)
    moves, survey = Moves([move]), survey_of(index)
    retargeter = Retargeter(index, moves)
    edits, later = with_anchors_kept(index, retargeter.changes(), moves)
    refuse_if_links_stray(index, later, [*edits, *retargeter.sources], moves)
    reviews = carried(survey, later, moves)
    checksums = _redraw(index, after(later, contents_after(reviews.changes)), moves, edits)
    mentions = [
        *mentions_left(later, move, is_folder=move.old not in index.signatures),
        *paths_left(index, later, moves),
    ]
    edit = Edit(f"move {move.old} to {move.new}", (*edits.values(), checksums), moves).then(reviews)
    return edit, Moved(*move, retargeter.count, tuple(edits.values()), tuple(mentions))


def _redraw(index: Index, later: Index, moves: Moves, edits: dict[str, Change]) -> Change:
    """Keep the diagrams that were current so, by adding to `edits`. Returns the change to their checksums."""
    checksums, diagrams = Checksums(index.files), Diagrams(later)
    sums: dict[str, set[str]] = {}
    for page in Diagrams(index).pages:
        moved = diagrams.page(moves(page.path))
        blocks = zip(page.blocks, moved.blocks, strict=True)
        if redrawn := [
            block for was, block in blocks if was.status == CURRENT != block.status and not block.fault
        ]:
            change = edited(later, moved.path, moved.data, moved.splices(redrawn))
            edits[page.path] = Change(page.path, page.data, change.after)
            kept = checksums.by_path.get(nfc(page.path), set()) - {
                block_checksum(block.inside) for block in redrawn
            }
            sums[page.path] = kept | {block_checksum(block.wanted) for block in redrawn}
    return checksums.replaced(sums, moves)
