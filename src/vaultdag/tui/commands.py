"""The app's keys and the command palette's entries, and when each applies."""

from typing import NamedTuple

from textual.binding import Binding, BindingType

from vaultdag.tui.board import Board
from vaultdag.tui.keys import REVIEW_KEY
from vaultdag.tui.tabs import TabName


class Command(NamedTuple):
    """An entry in the command palette."""

    action: str  # the app's method is `action_` and this
    title: str
    description: str


COMMANDS = (
    Command("review", "Review", "Mark the note, the change or the selection as reviewed"),
    Command("review_with_reason", "Review with a reason", "Review, and save a reason with it"),
    Command(
        "review_trivial",
        "Review minor changes",
        "Approve changes that affect only formatting, links or properties",
    ),
    Command(
        "init",
        "Run init",
        "Track the inputs that notes list, and use git to find what is out of date",
    ),
    Command("baseline", "Mark everything as reviewed", "Start from the notes as they are today"),
    Command("add_input", "Add an input", "Say what these notes were written from"),
    Command("fix", "Fix", "Fix this finding, or all that share its cause"),
    Command("fix_all", "Fix everything that has one right answer", "The same as lint --fix"),
    Command("accept", "Accept", "Hide these findings from now on"),
    Command("move", "Move", "Move or rename, keeping links and reviews"),
    Command("trash", "Trash", "Put in the vault's trash, unless it is still used"),
    Command("group", "Group", "Group the queue by change, or findings by note"),
    Command("sort", "Sort", "Switch to the next sort order"),
    Command("edit", "Edit", "Open the note in $EDITOR at its passage, with its diff"),
    Command("obsidian", "Open in Obsidian", "Open the note in Obsidian"),
    Command("undo", "Undo", "Undo the last change that vaultdag made"),
    Command("help", "Help", "Show the keys, and what each state means"),
)

# The titles of Textual's own commands that the palette keeps.
BUILT_IN_COMMANDS = ("Theme", "Quit")

APP_BINDINGS: list[BindingType] = [
    Binding(REVIEW_KEY, "review", "review"),
    Binding("R", "review_with_reason", show=False),
    Binding("enter", "init", "init"),
    Binding("b", "baseline", "review all"),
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

# These keys only look around, so they never wait for a write to finish.
NAVIGATION_KEYS = {
    *("j", "k", "g", "G", "J", "K", "h", "l", "1", "2", "3"),
    *("up", "down", "left", "right", "home", "end", "pageup", "pagedown"),
}

# These keys act on the detail that the user has seen, so they wait until it is drawn.
KEYS_THAT_NEED_THE_DETAIL = {REVIEW_KEY, "R", "enter", "space", "e"}

_ACTIONS_THAT_NEED_A_BOARD = {"filter", *(command.action for command in COMMANDS)} - {"help"}


def is_action_available(action: str, board: Board | None, tab: TabName, *, has_rows: bool) -> bool:
    """Return whether an action applies on a tab. `board` is None while the vault is being read."""
    if board is None:
        return action not in _ACTIONS_THAT_NEED_A_BOARD
    match action:
        case "init":
            return board.reviews.can_init and tab is TabName.QUEUE and not has_rows
        case "baseline":
            return board.reviews.needs_baseline and board.has_nodes
        case "review_trivial":
            return bool(board.reviews.queue)
        case "group":
            return has_rows and tab is not TabName.NOTES
        case "review" | "review_with_reason" | "add_input":
            return has_rows and tab is not TabName.FINDINGS
        case "fix" | "accept":
            return has_rows and tab is TabName.FINDINGS
        case "edit" | "obsidian" | "filter" | "sort" | "move" | "trash":
            return has_rows
        case _:
            return True
