"""The TUI's commands. Each gathers what the user chose, and hands it to the workspace."""

import asyncio
from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import SuspendNotSupported, SystemCommand
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input

from vaultdag.errors import RefusedError, VaultdagError
from vaultdag.findings.finding import Finding
from vaultdag.reports.overview import build_obsidian_url
from vaultdag.text import format_count
from vaultdag.tui import commands, wording
from vaultdag.tui.choices import (
    DestinationChoices,
    TargetChoices,
    make_file_row,
    make_fix_rows,
    make_link_rows,
    read_fix_choice,
)
from vaultdag.tui.dialogs import Help, Picker, ReviewConfirmation
from vaultdag.tui.fix_picker import FixPicker
from vaultdag.tui.launch import edit_beside_diff, open_url
from vaultdag.tui.listing import ChoiceBadge, Listing, Row
from vaultdag.tui.live import Write
from vaultdag.tui.reviewing import ReviewingApp
from vaultdag.workspace import triage
from vaultdag.workspace.link_choices import LinkAction, offer_link_choices, plan_choice
from vaultdag.workspace.triage import FixMethod, Target


class VaultdagApp(ReviewingApp):
    """The app that `vaultdag tui` runs.

    A command acts on the chosen rows: the selection, or else the row under the cursor.
    """

    TITLE = "vaultdag"
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = commands.APP_BINDINGS

    def is_ready_for(self, key: str) -> bool:
        """Return whether all that a key would act on is up to date and on screen."""
        browser = self.browser
        if isinstance(self.screen, ReviewConfirmation):
            return key == "escape" or self.screen.is_drawn
        if self.screen is not browser or browser.board is None:
            return True
        if isinstance(self.focused, Input):
            return key != "enter" or not browser.current_list.is_filtering
        if key in commands.NAVIGATION_KEYS:
            return True
        if self.job_count > 0:
            return False
        return key not in commands.KEYS_THAT_NEED_THE_DETAIL or browser.is_settled

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Tell Textual whether an action applies now. If not, its key is hidden and is ignored."""
        browser = self.browser
        return commands.is_action_available(
            action, browser.board, browser.tab, has_rows=browser.has_rows
        )

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        """Yield the command palette's entries: ours that apply now, then a few of Textual's."""
        for command in commands.COMMANDS:
            if self.check_action(command.action, ()):
                method = getattr(self, f"action_{command.action}")
                yield SystemCommand(command.title, command.description, method)
        for built_in in super().get_system_commands(screen):
            if built_in.title in commands.BUILT_IN_COMMANDS:
                yield built_in

    def action_undo(self) -> None:
        """Undo the last write, and go to any row that comes back."""
        self.start_write(lambda: f"Undid: {self.workspace.undo()}.", moves_cursor=True)

    # Findings

    def action_accept(self) -> None:
        """Accept the chosen findings, which hides them from now on."""
        findings = self._list_chosen_findings()

        def accept() -> str:
            count = self.workspace.accept_findings(findings)
            return f"Accepted {format_count(count, 'finding')}"

        self._start_undoable_write(accept)

    async def action_fix(self) -> None:
        """Fix the chosen findings, asking how if there is more than one way."""
        findings = self._list_chosen_findings()
        if not findings:
            return
        board = self.board
        try:
            offer = await asyncio.to_thread(triage.offer_fixes, board.workspace, findings)
        except VaultdagError as error:
            self.say(str(error), is_error=True)
            return

        fix_rows = make_fix_rows(offer.titles)
        apply_choice = partial(self._apply_fix_choice, findings)
        match offer.method:
            case FixMethod.APPLY_CERTAIN:
                self._start_undoable_write(partial(self._apply_certain_fixes, findings))
            case FixMethod.APPLY_FIRST:
                self._start_undoable_write(partial(apply_choice, fix_rows[0]))
            case FixMethod.CHOOSE_FIX_OR_TARGET:
                links = await asyncio.to_thread(offer_link_choices, board.workspace.view, findings)
                choices = TargetChoices(board.index, [*fix_rows, *make_link_rows(links)])
                await self._ask(FixPicker(choices.search, findings, board), apply_choice)
            case FixMethod.CHOOSE_FIX:
                await self._ask(FixPicker(Listing(fix_rows).filter, findings, board), apply_choice)
            case FixMethod.BY_HAND:
                self.say("There is no automatic fix. Press e to edit the line, or a to accept it.")

    def action_fix_all(self) -> None:
        """Apply every fix in the vault that has one right answer."""
        self._start_undoable_write(self._apply_certain_fixes)

    def _apply_certain_fixes(self, findings: list[Finding] | None = None) -> str:
        """Fix those findings, or else all, that have one right answer. Return the message."""
        count = self.workspace.fix(findings=findings).count
        if count == 0:
            raise RefusedError(
                "There is no automatic fix. Press enter to open the group, or a to accept it."
            )
        return wording.describe_fixes(count)

    def _apply_fix_choice(self, findings: list[Finding], row: Row) -> str:
        """Fix findings in the way that a row of the picker stands for. Return the message."""
        fixed = wording.describe_fixes(len(findings))
        choice = read_fix_choice(row)
        if isinstance(choice, Target):
            triage.relink_findings(self.workspace, findings, choice)
            return f"{fixed}: link to {row.title}"
        if isinstance(choice, LinkAction):
            self.workspace.apply(plan_choice(self.board.workspace.view, findings, choice))
        else:
            self.workspace.apply_fix(findings, choice)
        return f"{fixed}: {row.title}"

    # Notes

    async def action_add_input(self) -> None:
        """Ask what the chosen notes were written from, and add that to their inputs."""
        index = self.board.index
        notes = self.browser.current_list.chosen_paths
        offer = triage.offer_inputs(index, notes)
        if offer is None:
            self.say("Only a note can have inputs.")
            return

        def add_input(choice: Row) -> str:
            assert choice.path is not None
            triage.add_input(self.workspace, notes, Target(choice.path, choice.anchor))
            return wording.describe_new_input(notes, choice.title)

        linked_rows = [make_file_row(path, ChoiceBadge.LINKED) for path in offer.linked]
        choices = TargetChoices(index, linked_rows, offer.excluded)
        picker = Picker(f"{wording.name_notes(notes)}: written from…", choices.search)
        await self._ask(picker, add_input)

    async def action_move(self) -> None:
        """Ask for a folder or a new name, and move the chosen files there."""
        paths = self.browser.current_list.chosen_paths
        if not paths or self._refuse_findings_about_lines():
            return

        def move(choice: Row) -> str:
            assert choice.path is not None
            result = triage.move_files(self.workspace, paths, choice.path)
            return wording.describe_move(paths, result)

        choices = DestinationChoices(self.board.index, paths)
        await self._ask(Picker(f"Move {wording.name_notes(paths)} to…", choices.search), move)

    def action_trash(self) -> None:
        """Put the chosen files in the vault's trash, unless they are still used."""
        paths = self.browser.current_list.chosen_paths
        if not paths or self._refuse_findings_about_lines():
            return

        def trash() -> str:
            result = self.workspace.remove(*paths)
            return f"Put {wording.name_notes(move.old for move in result.moves)} in the trash"

        self._start_undoable_write(trash)

    def _refuse_findings_about_lines(self) -> bool:
        """If a chosen finding is about one line and not its whole file, say so and return True."""
        if triage.are_about_whole_files(self._list_chosen_findings()):
            return False
        self.say("That finding is about one line. To act on its note, find it under Notes.")
        return True

    # Looking

    def action_group(self) -> None:
        self.rearrange(self.browser.arrangement.with_grouping_toggled())

    def action_sort(self) -> None:
        self.rearrange(self.browser.arrangement.with_next_order())

    def action_toggle_fold(self) -> None:
        """List the findings of the row under the cursor beneath it, or stop listing them."""
        row = self.browser.current_list.current_row
        if row:
            self.rearrange(self.browser.arrangement.with_fold_toggled(row.id))

    def action_edit(self) -> None:
        """Open the current row's file in the user's editor, at its finding or its passage."""
        row = self.browser.current_list.current_row
        detail = self.browser.pane.detail
        if row is None or row.path is None or detail is None:
            return
        place = row.findings[0] if row.findings else self.browser.pane.chosen_passage
        line = place.line if place else 1
        try:
            edit_beside_diff(self.workspace.root, row.path, line, detail.diff, self.suspend)
        except (VaultdagError, SuspendNotSupported) as error:
            self.say(str(error), is_error=True)
        else:
            self.reload([row.path])

    @work(thread=True)
    def action_obsidian(self) -> None:
        """Open the current row's file in Obsidian."""
        row = self.browser.current_list.current_row
        if row is None or row.path is None:
            return
        try:
            url = build_obsidian_url(self.board.index, row.path)
            if url:
                open_url(url)
            else:
                self.say(f"{row.path} is not a file in the vault", is_error=True)
        except VaultdagError as error:
            self.say(str(error), is_error=True)

    def action_filter(self) -> None:
        self.browser.open_filter()

    def action_help(self) -> None:
        self.push_screen(Help())

    def action_reload(self) -> None:
        self.reload()

    # Shared steps

    def _list_chosen_findings(self) -> list[Finding]:
        """Return the findings of the chosen rows, each once."""
        rows = self.browser.current_list.chosen_rows
        return list(dict.fromkeys(finding for row in rows for finding in row.findings))

    def _start_undoable_write(self, write: Write) -> None:
        """Clear the selection and start a write, adding to its message how to undo it."""
        self.browser.deselect_rows()
        self.start_write(lambda: wording.add_undo_hint(write()))

    async def _ask(self, picker: Picker, write: Callable[[Row], str]) -> None:
        """Open a picker, and start `write` with the row that the user picks, if any."""

        def write_if_picked(choice: Row | None) -> None:
            if choice is not None:
                self._start_undoable_write(partial(write, choice))

        await self.push_screen(picker, write_if_picked)
