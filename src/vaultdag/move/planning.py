"""Everything that one move writes."""

from dataclasses import dataclass
from datetime import date

from vaultdag.diagrams.blocks import CURRENT, Diagrams, all_pages
from vaultdag.diagrams.checksums import Checksums, checksum
from vaultdag.diagrams.drawing import carry_states
from vaultdag.edits.headings import refuse_if_links_stray, with_anchors_kept
from vaultdag.edits.plan import Change, Moves, Plan, edited
from vaultdag.freshness.carrying import carried_records
from vaultdag.freshness.states import Assessment
from vaultdag.freshness.survey import Survey
from vaultdag.freshness.texts import Texts, named_by
from vaultdag.move.destination import checked_move
from vaultdag.move.mentions import Mention, mentions_left, paths_left
from vaultdag.move.relink import Relinker
from vaultdag.text import nfc
from vaultdag.vault.vault import Vault


@dataclass(frozen=True)
class Moved:
    old: str
    new: str
    links: int  # how many links, inputs and options were rewritten
    edits: tuple[Change, ...]  # of notes and canvases, by their old paths
    mentions: tuple[Mention, ...]


def plan_move(vault: Vault, old: str, new: str) -> tuple[Plan, Moved]:
    one = checked_move(vault, old, new)
    move = Moves([one])
    relinker = Relinker(vault, move)
    edits, later = with_anchors_kept(vault, relinker.changes(), move)
    refuse_if_links_stray(vault, later, [*edits, *relinker.linking], move)
    reviews, snapshots = _reviews(vault, later, move)
    checksums = _redraw(vault, later, move, edits)
    mentions = mentions_left(later, one, is_folder=one.old not in vault.known)
    mentions += paths_left(vault, later, move)
    plan = Plan(f"move {one.old} to {one.new}", (*edits.values(), *reviews, checksums), move, snapshots)
    return plan, Moved(one.old, one.new, relinker.count, tuple(edits.values()), tuple(mentions))


def _reviews(vault: Vault, later: Vault, move: Moves) -> tuple[list[Change], tuple[str, ...]]:
    assessment = Assessment(vault, date.today())
    if assessment.is_baseline:
        return [], ()
    after = Survey(later, [])
    old = assessment.ledger.records
    records = carried_records(assessment.survey, after, move)
    if {record.node: record for record in records} == {record.node: record for record in old}:
        return [], ()
    Texts(assessment.survey).keep(old)
    Texts(after).keep(records)
    return assessment.ledger.rewritten(records), tuple(named_by(old) - named_by(records))


def _redraw(vault: Vault, later: Vault, move: Moves, edits: dict[str, Change]) -> Change:
    """Keep the diagrams that were current so, by adding to `edits`. Returns the change to their checksums."""
    checksums = Checksums(vault.root)
    sums: dict[str, set[str]] = {}
    pages, diagrams = all_pages(vault), Diagrams(later)
    carry_states(vault, later, move)
    for page in pages:
        moved = diagrams.page(move(page.path))
        redrawn = [
            block
            for was, block in zip(page.blocks, moved.blocks, strict=True)
            if was.status == CURRENT != block.status and not block.fault
        ]
        if redrawn:
            change = edited(later, moved.path, moved.data, moved.splices(redrawn))
            edits[page.path] = Change(page.path, page.data, change.after)
            kept = checksums.by_path.get(nfc(page.path), set()) - {
                checksum(block.inside) for block in redrawn
            }
            sums[page.path] = kept | {checksum(block.wanted) for block in redrawn}
    return checksums.replaced(sums, move)
