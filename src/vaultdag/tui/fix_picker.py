"""The picker of a fix, which shows what the choice under the cursor would write."""

from threading import Lock

from rich.style import Style
from rich.text import Text
from textual import on, work
from textual.containers import Vertical
from textual.widgets import Static

from vaultdag.errors import VaultdagError
from vaultdag.findings.finding import Finding
from vaultdag.text import format_count
from vaultdag.tui.board import Board
from vaultdag.tui.choices import Search, read_fix_choice
from vaultdag.tui.dialogs import Picker
from vaultdag.tui.listing import Row
from vaultdag.tui.palette import Palette, to_safe_text
from vaultdag.tui.row_list import RowList
from vaultdag.workspace.link_choices import plan_choice
from vaultdag.write.edit import Change, Edit

_CHARACTERS_BEFORE = 20  # of a line, before the first one that changes
_MAX_CHARACTERS = 200


class FixPicker(Picker):
    """Asks how to fix some findings, and previews the first line that a choice changes."""

    MAX_ROWS = 9

    def __init__(self, search: Search, findings: list[Finding], board: Board) -> None:
        question = f"{format_count(len(findings), 'finding')}: {findings[0].message}"
        super().__init__(question, search)
        self._findings = findings
        self._board = board
        self._preview = Static(id="preview")
        self._planning_lock = Lock()

    def on_mount(self) -> None:
        self.query_one(Vertical).mount(self._preview)

    @on(RowList.Moved)
    def _preview_current_choice(self) -> None:
        self._preview.update("")
        if self._list.current_row:
            self._plan_in_background(self._list.current_row, self._list.palette)

    @work(thread=True)
    def _plan_in_background(self, row: Row, palette: Palette) -> None:
        """Plan a choice's edit on a thread, and show it unless the cursor has left its row."""

        def show_if_current(preview: Text) -> None:
            if row is self._list.current_row:
                self._preview.update(preview)

        with self._planning_lock:
            if row is not self._list.current_row:
                return
            try:
                edit = plan_choice(self._board.workspace.view, self._findings, read_fix_choice(row))
                preview = _describe_edit(edit, palette)
            except VaultdagError as error:
                preview = to_safe_text(str(error), palette.error)
            self.call_later(show_if_current, preview)


def _describe_edit(edit: Edit, palette: Palette) -> Text:
    """Return which files an edit changes, and its first changed line before and after."""
    changes = [change for change in edit.changes if not change.is_shared_state]
    if not changes:
        return Text("No note changes.", palette.quiet)
    first = changes[0]
    if first.before is None:
        return to_safe_text(f"Creates the empty note {first.path}", palette.quiet)
    title = f"Edits {first.path}"
    if len(changes) > 1:
        title = f"Edits {format_count(len(changes), 'file')}, such as {first.path}"
    lines = [to_safe_text(title, palette.quiet), *_format_first_changed_line(first, palette)]
    return Text("\n").join(lines)


def _format_first_changed_line(change: Change, palette: Palette) -> list[Text]:
    """Return a change's first removed line and its first added one, from near what differs."""
    from rapidfuzz.distance import Prefix  # slow to import

    old = (change.before or b"").decode("utf-8-sig", "replace").split("\n")
    new = (change.after or b"").decode("utf-8-sig", "replace").split("\n")
    for old_line, new_line in zip(old, new, strict=False):
        if old_line == new_line:
            continue
        start = max(0, Prefix.similarity(old_line, new_line) - _CHARACTERS_BEFORE)
        cut = "…" if start else ""
        end = start + _MAX_CHARACTERS
        return [
            to_safe_text(f"- {cut}{old_line[start:end]}", Style(color=palette.removed.color)),
            to_safe_text(f"+ {cut}{new_line[start:end]}", Style(color=palette.added.color)),
        ]
    return []
