"""Laying out what the detail pane says about a row. It runs on a background thread."""

from textual.geometry import Size

from vaultdag.errors import VaultdagError
from vaultdag.tui.board import Board
from vaultdag.tui.detail_changes import offer_change_for_review, offer_group_for_review
from vaultdag.tui.detail_findings import add_findings
from vaultdag.tui.detail_note import add_note
from vaultdag.tui.listing import Row
from vaultdag.tui.page import Detail, Page
from vaultdag.tui.palette import Palette, to_safe_text


def lay_out_detail(row: Row, board: Board, palette: Palette, size: Size) -> Detail:
    """Return the detail of findings, a change, some notes or one. An error is its last line."""
    page = Page(row, board, palette, size)
    try:
        if row.findings:
            add_findings(page, row.findings)
        elif row.change:
            offer_change_for_review(page, row.change)
        elif row.members:
            offer_group_for_review(page, row.members)
        elif row.path:
            add_note(page, row.path)
    except VaultdagError as error:
        page.add(to_safe_text(str(error), palette.error))
    return page.detail
