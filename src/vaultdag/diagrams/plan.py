"""Planning `mermaid --write`."""

from dataclasses import dataclass

from vaultdag.diagrams.blocks import Block, BlockStatus, Diagrams, Page
from vaultdag.diagrams.options import DiagramOptions
from vaultdag.errors import RefusedError
from vaultdag.index.index import Index
from vaultdag.syntax.markers import describe_stray
from vaultdag.text import format_list
from vaultdag.write.edit import Edit, plan_change


@dataclass(frozen=True)
class DiagramResult:
    """What `write_diagrams` did, or would do in a dry run.

    Attributes:
        node_count: How many nodes the vault's graph has.
        written: The files in which at least one block was redrawn.
        current: The files whose blocks were all up to date already.
        edited: A message for each block that was edited by hand, and so was left alone.
        faults: A message for each marker that has no partner, or whose options make no sense.
    """

    node_count: int
    written: tuple[str, ...]
    current: tuple[str, ...]
    edited: tuple[str, ...]
    faults: tuple[str, ...]


def plan_diagrams(
    index: Index,
    path: str | None,
    defaults: DiagramOptions | None,
    *,
    force: bool,
    unattended: bool = False,
) -> tuple[Edit, DiagramResult]:
    """Plan to redraw the blocks in the file at `path`, or in the whole vault if that is None.

    `defaults` are the options of a block that gives none. A hand edit is overwritten only with
    `force`, and an `unattended` run overwrites only what is empty or matches its checksum. A block
    that cannot be written is left alone, and does not hold up the others.
    """
    diagrams = Diagrams(index, defaults)
    pages = diagrams.pages if path is None else [diagrams.read_page(path)]

    changes = []
    written = []
    current = []
    to_record = []
    for page in pages:
        if not page.blocks and not page.strays:
            raise RefusedError(
                f"{page.path} has no <!-- DAG:START --> and <!-- DAG:END --> markers"
            )
        blocks = [
            block
            for block in page.blocks
            if _is_writable(block, force=force, unattended=unattended)
        ]
        if not blocks:
            continue
        to_record.append((page, blocks))
        splices = page.plan_redraw(blocks)
        if splices:
            changes.append(plan_change(index, page.path, page.data, splices))
            written.append(page.path)
        elif len(blocks) == len(page.blocks):
            current.append(page.path)
    if to_record:
        changes.append(diagrams.plan_checksums(to_record))

    result = DiagramResult(
        node_count=index.node_count,
        written=tuple(written),
        current=tuple(current),
        edited=() if force else _describe_hand_edits(pages),
        faults=_describe_faults(pages),
    )
    return Edit(f"write diagrams in {format_list(written or current)}", tuple(changes)), result


def _is_writable(block: Block, *, force: bool, unattended: bool) -> bool:
    """Return whether a block has a diagram to hold, and may be overwritten."""
    if block.is_edited:
        return force
    if block.is_unrecorded:
        return not unattended
    return block.status is not BlockStatus.FAULTY


def _describe_hand_edits(pages: list[Page]) -> tuple[str, ...]:
    """Return a message for each block that was edited by hand."""
    messages = []
    for page in pages:
        for block in page.blocks:
            if block.is_edited:
                place = f"{page.path}:{block.pair.opening.line}"
                messages.append(f"{place}: the block was edited by hand; --force overwrites it")
    return tuple(messages)


def _describe_faults(pages: list[Page]) -> tuple[str, ...]:
    """Return a message for each marker that has no partner, or whose options make no sense."""
    messages = []
    for page in pages:
        for marker in page.strays:
            messages.append(f"{page.path}:{marker.line}: {describe_stray(marker)}")
        for block in page.blocks:
            if block.fault:
                messages.append(f"{page.path}:{block.pair.opening.line}: {block.fault}")
    return tuple(messages)
