"""Planning `mermaid --write`."""

from dataclasses import dataclass

from vaultdag.diagrams.blocks import CURRENT, EDITED, OUTDATED, Block, Diagrams, Page
from vaultdag.diagrams.options import Options
from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.syntax.markers import stray_message
from vaultdag.text import listed
from vaultdag.write.edit import Edit, edited


@dataclass(frozen=True)
class DiagramRun:
    node_count: int
    written: tuple[str, ...]  # paths; when only checking, those that would be written
    current: tuple[str, ...]
    edited: tuple[str, ...]  # one message for each block that was left alone
    faults: tuple[str, ...]  # one message for each marker that makes no sense


def plan_diagrams(
    index: Index, path: str | None, defaults: Options | None, *, force: bool
) -> tuple[Edit, DiagramRun]:
    """A block that cannot be written is left alone and does not hold up the others."""
    diagrams = Diagrams(index, defaults)
    pages = diagrams.pages if path is None else [diagrams.page(path)]
    writable = (CURRENT, OUTDATED, EDITED) if force else (CURRENT, OUTDATED)
    changes, written, current, hand_edits, faults = [], [], [], [], []
    recorded: list[tuple[Page, list[Block]]] = []
    for page in pages:
        faults += [f"{page.path}:{marker.line}: {stray_message(marker)}" for marker in page.strays]
        blocks = [block for block in page.blocks if block.status in writable]
        for block in page.blocks:
            place = f"{page.path}:{block.pair.opening.line}"
            if block.fault:
                faults.append(f"{place}: {block.fault}")
            elif block.status not in writable:
                hand_edits.append(f"{place}: the block was edited by hand; --force overwrites it")
        if not page.blocks and not page.strays:
            raise RefusedError(
                f"{page.path} has no <!-- DAG:START --> and <!-- DAG:END --> markers"
            )
        if splices := page.splices(blocks):
            changes.append(edited(index, page.path, page.data, splices))
            written.append(page.path)
        elif blocks and len(blocks) == len(page.blocks):
            current.append(page.path)
        recorded += [(page, blocks)] if blocks else []
    changes += [diagrams.recording(recorded)] if recorded else []
    run = DiagramRun(
        index.node_count, tuple(written), tuple(current), tuple(hand_edits), tuple(faults)
    )
    return Edit(f"write diagrams in {listed(written or current)}", tuple(changes)), run
