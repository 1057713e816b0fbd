"""The TUI's keys and commands. Each calls the same `Workspace` as the command line does."""

import asyncio
import os
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, ClassVar

from textual import work
from textual.app import SuspendNotSupported, SystemCommand
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Input

from vaultdag.errors import RefusedError, UsageError, VaultdagError
from vaultdag.findings.finding import Finding, grouped
from vaultdag.index.links import links_in
from vaultdag.reports.adoption_text import unknown_lines
from vaultdag.reports.overview import obsidian_url
from vaultdag.syntax.content import TRIVIAL
from vaultdag.syntax.file_names import is_note
from vaultdag.text import counted, listed
from vaultdag.tui.choices import Choices, destinations, file_row, places
from vaultdag.tui.dialogs import Confirmation, Help, Picker
from vaultdag.tui.launch import edit_beside_diff, open_url
from vaultdag.tui.listing import Listing, Row, short_name
from vaultdag.tui.live import LiveApp
from vaultdag.tui.tabs import FINDINGS, NOTES, ORDERS, QUEUE

_COMMANDS = {
    "review": ("Review", "Record the note, the group or the selection as up to date"),
    "review_trivial": (
        "Review trivial changes",
        "Clear what moved only in formatting, links or properties",
    ),
    "init": ("Run init", "Take the inputs that notes state, and find from git what is late"),
    "baseline": ("Record a baseline", "Take today's notes as reviewed"),
    "add_input": ("Add an input", "Say what these notes were written from"),
    "fix": ("Fix", "Mend this finding, or all that share its cause"),
    "fix_all": ("Fix all that is certain", "The same as lint --fix"),
    "accept": ("Accept", "Hide these findings from now on"),
    "move": ("Move", "Move or rename, keeping links and reviews"),
    "trash": ("Trash", "Put in the vault's trash, unless it is still used"),
    "group": ("Group", "By cause, or not"),
    "sort": ("Sort", "In the next order"),
    "edit": ("Edit", "Open the note in $EDITOR, with its diff"),
    "obsidian": ("Open in Obsidian", "Open the note in Obsidian"),
    "undo": ("Undo", "Take back the last write"),
    "help": ("Help", "Keys and states"),
}
_BUILT_IN = ("Theme", "Quit")
_ONLY_LOOKING = {*"jkgGJKhl123", "up", "down", "left", "right", "home", "end", "pageup", "pagedown"}


class VaultdagApp(LiveApp):
    TITLE = "vaultdag"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("r", "review", "review"),
        Binding("enter", "init", "init"),
        Binding("b", "baseline", "baseline"),
        Binding("f", "fix", "fix"),
        Binding("a", "accept", "accept"),
        Binding("i", "add_input", "input"),
        Binding("e", "edit", "edit"),
        Binding("c", "group", "group"),
        Binding("slash", "filter", "filter"),
        Binding("question_mark", "help", "help"),
        Binding("q", "quit", "quit"),
        Binding("u", "undo", show=False),
        Binding("s", "sort", show=False),
        Binding("m", "move", show=False),
        Binding("D,delete", "trash", show=False),
        Binding("o", "obsidian", show=False),
        Binding("t", "toggle_dark", show=False),
        Binding("ctrl+c", "quit", show=False),
        Binding("ctrl+r", "reload", show=False),
    ]

    def is_ready_for(self, key: str) -> bool:
        """A command waits for the last one's list, and a review for its diff to be drawn."""
        if isinstance(self.screen, Confirmation):
            return key == "escape" or self.screen.is_drawn
        if self.screen is not self.browser or self.browser.board is None:
            return True
        if isinstance(self.focused, Input):
            return key != "enter" or self.browser.is_filtered
        if key in _ONLY_LOOKING:
            return True
        return not self.jobs and (key not in ("r", "space", "e") or self.browser.is_settled)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """The footer and the palette offer only what applies to this tab."""
        board, tab = self.browser.board, self.browser.tab
        if board is None:
            return action not in (*_COMMANDS, "filter") or action == "help"
        has_rows = bool(self.browser.listings[tab].rows)
        applies = {
            "init": board.can_adopt and tab == QUEUE and not has_rows,
            "baseline": board.needs_baseline and board.has_nodes,
            "review_trivial": bool(board.entries),
            "group": has_rows and tab != NOTES,
            **dict.fromkeys(("review", "add_input"), has_rows and tab != FINDINGS),
            **dict.fromkeys(("fix", "accept"), has_rows and tab == FINDINGS),
            **dict.fromkeys(("edit", "obsidian", "filter", "sort", "move", "trash"), has_rows),
        }
        return applies.get(action, True)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for action, (title, about) in _COMMANDS.items():
            if self.check_action(action, ()):
                yield SystemCommand(title, about, getattr(self, f"action_{action}"))
        yield from (
            found for found in super().get_system_commands(screen) if found.title in _BUILT_IN
        )

    # Reviews

    async def action_review(self) -> None:
        """Each note goes with the token of what was drawn of it. What was not drawn is shown first."""
        board, drawn = self.browser.board, self.browser.pane.drawn
        paths = [path for path in self._paths() if board and board.state_of(path) and is_note(path)]
        if not board or not paths:
            self.say(
                "Only a note with a state can be reviewed: i adds an input, and b records a baseline."
            )
        elif not self.browser.rows.selected and self.browser.pane.turn_to_unseen():
            self.say("This changed too. Press r again once you have read it.")
        elif undrawn := tuple(path for path in paths if path not in drawn):
            row = Row(
                "selection", "", "", f"Review {counted(len(paths), 'note')}?", members=undrawn
            )
            dialog = Confirmation(row, board)
            await self.push_screen(
                dialog, lambda seen: self._review(paths, drawn | seen) if seen else None
            )
        else:
            self._review(paths, drawn)

    def _review(self, paths: list[str], drawn: dict[str, str]) -> None:
        paths = [
            path for path in paths if path in drawn
        ]  # more than the dialog could hold are left
        tokens = {self._locate(path): drawn[path] for path in paths}
        if self.browser.move_on(
            paths
        ):  # what is left was skipped, so further presses are not for it
            self.drop_held("r")
        self.write(
            lambda: _reviewed(self.workspace.review(*tokens, seen=tokens).reviewed), moves_on=True
        )

    def action_review_trivial(self) -> None:
        self.write(lambda: _reviewed(self.workspace.review(only=TRIVIAL).reviewed))

    def action_baseline(self) -> None:
        self.write(lambda: _reviewed(self.workspace.review(all=True).reviewed))

    def action_init(self) -> None:
        def init() -> str:
            adoption = self.workspace.init()
            late = f"{counted(len(adoption.late), 'note')} out of date, going by git. u undoes it."
            return next(unknown_lines(adoption), late)

        self.write(init, moves_on=True)

    def action_undo(self) -> None:
        self.write(lambda: f"Took back: {self.workspace.undo()}.", moves_on=True)

    # Findings

    def action_accept(self) -> None:
        findings = self._findings()
        self._change(
            lambda: f"Accepted {counted(self.workspace.accept_findings(findings), 'finding')}"
        )

    async def action_fix(self) -> None:
        findings, board = self._findings(), self.browser.board
        if not findings or not board:
            return
        first, has_one_cause = findings[0], len(grouped(findings)) == 1 and bool(findings[0].cause)
        if not has_one_cause and len(findings) > 1:
            self._change(lambda: _fixed(self.workspace.fix(findings=findings).count))
            return
        try:
            titles = await asyncio.to_thread(board.view.remedies, first)
        except VaultdagError as error:
            self.say(str(error), is_error=True)
            return

        def mend(choice: Row) -> str:
            if choice.path:
                self.workspace.relink(first.cause, self._name_of(choice), within=findings)
            else:
                self.workspace.mend(findings, choice.title)
            return f"{_fixed(len(findings))}: {'link to ' * bool(choice.path)}{choice.title}"

        rows = [Row(title, "", "", title) for title in titles]
        question = f"{counted(len(findings), 'finding')}: {first.message}"
        if first.fixable and rows and len(findings) == 1:
            self._change(partial(mend, rows[0]))
        elif first.can_be_relinked:
            await self._pick(question, places(board.view.index, rows, ()), mend)
        elif rows:
            await self._pick(question, Listing(rows).filtered, mend)
        else:
            self.say("This needs your judgement: e opens the line, and a accepts it.")

    def action_fix_all(self) -> None:
        self._change(lambda: _fixed(self.workspace.fix().count))

    # Notes

    async def action_add_input(self) -> None:
        notes, board = self._paths(), self.browser.board
        if not board or not all(map(board.view.index.is_note, notes)):
            self.say("Only a note can have inputs.")
            return

        def add(choice: Row) -> str:
            anchor = self._name_of(choice)[len(choice.path) + 1 :]
            self.workspace.add_input(map(self._locate, notes), self._locate(choice.path), anchor)
            return f"{_named(notes)} now {'reads' if len(notes) == 1 else 'read'} {choice.title}"

        index = board.view.index
        taken = {
            *notes,
            *(i.path for i in index.entries(notes[0]) if len(notes) == 1 and not i.anchor),
        }
        linked = dict.fromkeys(
            edge.path for edge in links_in(index, notes[0]) if edge.path not in taken
        )
        rows = [file_row(path, "linked") for path in linked if path]
        await self._pick(f"{_named(notes)}: written from…", places(index, rows, taken), add)

    async def action_move(self) -> None:
        def move(choice: Row) -> str:
            moved = self.workspace.move(paths, choice.path.lstrip("/") or f"{self.workspace.root}/")
            left = listed([f"{found.path}:{found.line}" for found in moved.mentions])
            return f"Moved {_named(paths)} to {moved.new}{left and f'; check {left}'}"

        if (paths := self._files()) and (board := self.browser.board):
            await self._pick(
                f"Move {_named(paths)} to…", destinations(board.view.index, paths), move
            )

    def action_trash(self) -> None:
        if paths := self._files():
            remove = partial(self.workspace.remove, *paths)
            self._change(
                lambda: f"Put {_named([move.old for move in remove().moves])} in the trash"
            )

    # Looking

    def action_group(self) -> None:
        self._arrange(by_cause=not self.browser.arrangement.by_cause)

    def action_sort(self) -> None:
        self._arrange(order=(self.browser.arrangement.order + 1) % len(ORDERS[self.browser.tab]))

    def action_unfold(self) -> None:
        if row := self.browser.rows.row:
            self._arrange(opened=self.browser.arrangement.opened ^ {row.id})

    def action_edit(self) -> None:
        if (row := self.browser.rows.row) and (detail := self.browser.pane.detail):
            try:
                line = row.findings[0].line if row.findings else 1
                edit_beside_diff(self.workspace.root, row.path, line, detail.diff, self.suspend)
                self.reload([row.path])
            except (VaultdagError, SuspendNotSupported) as error:
                self.say(str(error), is_error=True)

    @work(thread=True)
    def action_obsidian(self) -> None:
        if (row := self.browser.rows.row) and (board := self.browser.board):
            try:
                if not (url := obsidian_url(board.view.index, row.path)):
                    raise UsageError(f"{row.path} is no file of the vault")
                open_url(url)
            except VaultdagError as error:
                self.say(str(error), is_error=True)

    def action_filter(self) -> None:
        self.browser.action_filter()

    def action_help(self) -> None:
        self.push_screen(Help())

    def action_reload(self) -> None:
        self.reload()

    def _arrange(self, **changes: Any) -> None:
        self.browser.arrangements[self.browser.tab] = self.browser.arrangement._replace(**changes)
        self.rearrange()

    def _change(self, action: Callable[[], str]) -> None:
        self.browser.clear_selection()
        self.write(lambda: f"{action()}. u undoes it.")

    async def _pick(self, question: str, choices: Choices, action: Callable[[Row], str]) -> None:
        picker = Picker(question, choices)
        await self.push_screen(
            picker, lambda row: self._change(partial(action, row)) if row else None
        )

    def _paths(self) -> list[str]:
        return list(dict.fromkeys(path for row in self.browser.rows.chosen for path in row.paths))

    def _findings(self) -> list[Finding]:
        return list(
            dict.fromkeys(finding for row in self.browser.rows.chosen for finding in row.findings)
        )

    def _files(self) -> list[str]:
        """A note is never moved or trashed for a finding that is about one place in it."""
        if any(finding.start or finding.end for finding in self._findings()):
            self.say("That finding is about one line. To act on its note, find it under Notes.")
            return []
        return self._paths()

    def _locate(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.workspace.root, path))

    @staticmethod
    def _name_of(choice: Row) -> str:
        return "#".join(filter(None, choice.id)) if isinstance(choice.id, tuple) else choice.path


def _named(paths: list[str]) -> str:
    return listed(list(map(short_name, paths)), 2)


def _reviewed(keys: tuple[str, ...]) -> str:
    return f"Reviewed {_named(list(keys))}. u undoes it." if keys else "Nothing to review."


def _fixed(count: int) -> str:
    if not count:
        raise RefusedError(
            "None of them has one right answer. enter opens the group, and a accepts it."
        )
    return f"Fixed {counted(count, 'finding')}"
