"""The TUI's keys and commands. Each calls the same `Workspace` as the command line does."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar

from textual import events, work
from textual.app import SuspendNotSupported, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Input

from vaultdag.errors import VaultdagError
from vaultdag.reports.overview import obsidian_url
from vaultdag.rules.finding import Finding
from vaultdag.syntax.classes import TRIVIAL
from vaultdag.syntax.kinds import has_properties
from vaultdag.text import counted, listed
from vaultdag.tui.dialogs import Help, Picker
from vaultdag.tui.launch import editor_command, open_url, run_editor
from vaultdag.tui.listing import FINDINGS, Board, Listing, Row, input_choices
from vaultdag.tui.live import LiveApp

_COMMANDS = {
    "review": ("Review", "Record the note, or the selection, as up to date"),
    "review_trivial": (
        "Review trivial changes",
        "Clear notes whose inputs moved only in formatting, links or properties",
    ),
    "baseline": ("Record a baseline", "Take today's notes as reviewed"),
    "add_input": ("Add an input", "Say what this note was written from"),
    "fix": ("Fix", "Mend this finding, or pick a suggestion"),
    "fix_all": ("Fix all that is certain", "The same as lint --fix"),
    "accept": ("Accept", "Hide the finding, or the selection, from now on"),
    "edit": ("Edit", "Open the note in $EDITOR"),
    "obsidian": ("Open in Obsidian", "Open the note in Obsidian"),
    "undo": ("Undo", "Take back the last write"),
    "help": ("Help", "Keys and states"),
}


class VaultdagApp(LiveApp):
    TITLE = "vaultdag"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "review", "review"),
        Binding("b", "baseline", "baseline"),
        Binding("f", "fix", "fix"),
        Binding("a", "accept", "accept"),
        Binding("i", "add_input", "input"),
        Binding("e", "edit", "edit"),
        Binding("o", "obsidian", "Obsidian", show=False),
        Binding("u", "undo", "undo"),
        Binding("slash", "filter", "filter"),
        Binding("question_mark", "help", "help"),
        Binding("q", "quit", "quit"),
        Binding("ctrl+c", "quit", show=False),
        Binding("t", "toggle_dark", show=False),
        Binding("ctrl+r", "reload", show=False),
    ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The footer and the palette offer only what applies to this tab."""
        board, tab = self.browser.board, self.browser.tab
        if board is None:
            return action not in (*_COMMANDS, "filter") or action == "help"
        has_rows = bool(board.listings[tab].rows)
        applies = {
            "baseline": board.needs_baseline and board.has_nodes,
            "review_trivial": bool(board.entries),
            **dict.fromkeys(("review", "add_input"), has_rows and tab != FINDINGS),
            **dict.fromkeys(("fix", "accept"), has_rows and tab == FINDINGS),
            **dict.fromkeys(("edit", "obsidian", "filter"), has_rows),
        }
        return applies.get(action, True)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for action, (title, about) in _COMMANDS.items():
            if self.check_action(action, ()):
                yield SystemCommand(title, about, getattr(self, f"action_{action}"))
        yield from (
            command for command in super().get_system_commands(screen) if command.title in ("Theme", "Quit")
        )

    def on_key(self, event: events.Key) -> None:
        """Typed in one burst with `/` or `i`, a letter was sent on its way before the field had the focus."""
        if isinstance(self.focused, Input) and event.is_printable:
            self.focused.insert_text_at_cursor(event.character or "")

    def action_review(self) -> None:
        """Only what was on screen is recorded: each note goes with the token of what was shown."""
        rows = self.browser.rows
        if self.is_writing or rows.row is None:
            return
        shown = [*rows.selected.values()] or [(rows.row, self.browser.seen(rows.row) or "")]
        if not rows.selected and self.browser.seen(rows.row) is None:
            self.say("Its changes are still loading; look, then press r again.")
        elif not all(row.badge for row, _ in shown):
            self.say(
                "Only a note with a state can be reviewed: i adds an input, and b records the first baseline."
            )
        else:
            tokens = {self._locate(row): token for row, token in shown}
            self.browser.clear_selection()
            self.write(
                lambda: _reviewed(self.workspace.review(*tokens, seen=tokens).reviewed), to_first_ready=True
            )

    def action_review_trivial(self) -> None:
        self.write(lambda: _reviewed(self.workspace.review(only=TRIVIAL).reviewed), to_first_ready=True)

    def action_baseline(self) -> None:
        self.write(
            lambda: (
                f"Recorded a baseline of {counted(len(self.workspace.review(all=True).reviewed), 'note')}."
            )
        )

    def action_undo(self) -> None:
        self.write_in_turn(lambda: f"Took back: {self.workspace.undo()}.")

    def action_accept(self) -> None:
        def accept() -> str:
            self.workspace.accept_findings(findings)
            return f"Accepted {counted(len(findings), 'finding')}. u undoes it."

        if (findings := self._findings()) and not self.is_writing:
            self.browser.clear_selection()
            self.write(accept)

    def action_fix(self) -> None:
        findings = self._findings()
        if len(findings) > 1:
            self.browser.clear_selection()
            self.write(lambda: _fixed(self.workspace.fix(findings=findings).count))
        elif findings and self.browser.board:
            self._offer_remedies(self.browser.board, findings[0])

    def action_fix_all(self) -> None:
        self.write(lambda: _fixed(self.workspace.fix().count))

    @work(thread=True, exclusive=True, group="offer")
    def _offer_remedies(self, board: Board, finding: Finding) -> None:
        def mend(choice: Row) -> str:
            self.workspace.mend(finding, choice.title)
            return f"Done: {choice.title}. u undoes it."

        try:
            choices = [Row(title, "", "", title) for title in board.view.remedies(finding)]
        except VaultdagError as error:
            self.say(str(error), is_error=True)
            return
        if not choices:
            self.say("This one needs your judgement: e opens the line, and a accepts it.")
        elif finding.fixable:
            self.call_later(self.write, partial(mend, choices[0]))
        else:
            self.call_later(self._pick, finding.message, partial(Listing, choices), mend)

    async def action_add_input(self) -> None:
        row, board = self.browser.rows.row, self.browser.board
        if not (row and board and has_properties(row.path)):
            self.say("Only a note can have inputs.")
            return

        def add(choice: Row) -> str:
            self.workspace.add_input(self._locate(row), self._locate(choice))
            return f"{row.title} now reads {choice.title}."

        await self._pick(f"{row.title} was written from…", partial(input_choices, board, row.path), add)

    async def _pick(
        self, question: str, choices: Callable[[], Listing], action: Callable[[Row], str]
    ) -> None:
        def picked(choice: Row | None) -> None:
            if choice:
                self.write(partial(action, choice))

        await self.push_screen(Picker(question, choices), picked)

    def action_edit(self) -> None:
        if row := self.browser.rows.row:
            try:
                command = editor_command(self._locate(row), row.finding.line if row.finding else 1)
                with self.suspend():
                    trouble = run_editor(command)
            except (VaultdagError, SuspendNotSupported) as error:
                trouble = str(error)
            if trouble:
                self.say(trouble, is_error=True)
            else:
                self.reload()

    @work(thread=True)
    def action_obsidian(self) -> None:
        if row := self.browser.rows.row:
            try:
                open_url(obsidian_url(self.workspace.name, row.path))
            except VaultdagError as error:
                self.say(str(error), is_error=True)

    def action_filter(self) -> None:
        self.browser.action_filter()

    def action_help(self) -> None:
        self.push_screen(Help())

    def action_reload(self) -> None:
        self.reload()

    def _findings(self) -> list[Finding]:
        rows = self.browser.rows
        chosen: list[Row | None] = [row for row, _ in rows.selected.values()] if rows.selected else [rows.row]
        return [row.finding for row in chosen if row and row.finding]

    def _locate(self, row: Row) -> str:
        return os.path.normpath(os.path.join(self.workspace.root, row.path))


def _reviewed(keys: tuple[str, ...]) -> str:
    return f"Reviewed {listed(keys)}. u undoes it." if keys else "Nothing to review."


def _fixed(count: int) -> str:
    return (
        f"Fixed {counted(count, 'finding')}. u undoes it." if count else "None of them has one right answer."
    )
