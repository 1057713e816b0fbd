"""What the TUI says: in the header, on an empty tab, and after a command."""

from collections.abc import Iterable, Sequence

from textual.content import Content

from vaultdag.adoption.results import InitResult
from vaultdag.freshness.states import QUEUE_STATES, State
from vaultdag.refactor.results import MoveResult
from vaultdag.reports.adoption_text import describe_unknown_history, describe_usage
from vaultdag.reviews.review import Review
from vaultdag.sources.config import Severity
from vaultdag.text import format_count, format_list, make_printable
from vaultdag.tui.board import Board
from vaultdag.tui.listing import Listing, shorten_path
from vaultdag.tui.row_list import RowList
from vaultdag.tui.tabs import SortOrder, TabName

_MAX_NOTES_NAMED = 2

# The theme's colour for each count in the header.
_COUNT_COLOURS: dict[State | Severity, str] = {
    State.CHANGED: "$text-primary",
    State.STALE: "$text-error",
    State.WAITING: "$text-warning",
    State.NEW: "$text-success",
    State.DUE: "$text-accent",
    State.UNREADABLE: "$text-error",
    Severity.ERROR: "$text-error",
    Severity.WARNING: "$text-warning",
    Severity.HINT: "$text-primary",
}


# The header and the list's frame


def format_tab_label(board: Board, tab: TabName, listing: Listing) -> str:
    """Return a tab's name and how many notes or findings it has. A group counts as its members."""
    if tab is TabName.QUEUE:
        size = len({row.path for row in listing.rows if not row.members})
    elif tab is TabName.FINDINGS:
        size = len(board.findings)
    else:
        size = len(listing.positions)
    return f"{tab.title()} {size:,}"


def format_counts(board: Board, tab: TabName) -> Content:
    """Return the counts by severity on Findings and by state elsewhere, or the vault's name."""
    parts = []
    if tab is TabName.FINDINGS:
        for severity in Severity:
            count = board.severity_counts[severity]
            if count:
                text = format_count(count, severity)
                parts.append(Content.styled(text, _COUNT_COLOURS[severity]))
    else:
        for state in QUEUE_STATES:
            count = board.state_counts[state]
            if count:
                parts.append(Content.styled(f"{count:,} {state}", _COUNT_COLOURS[state]))
        if board.reviews.retired_count:
            parts.append(Content(f"{board.reviews.retired_count:,} retired"))
    if not parts:
        return Content(make_printable(board.workspace.name))
    return Content(" · ").join(parts)


def format_list_status(rows: RowList, order: SortOrder) -> str:
    """Return how many rows are selected, how many the filter found, and their order."""
    parts = []
    if rows.selected_ids:
        parts.append(f"{len(rows.selected_ids):,} selected")
    if rows.typed_query:
        parts.append(f"{len(rows.listing.positions):,} found")
    parts.append(order.value)
    return " · ".join(parts)


# Empty tabs


def explain_empty_tab(board: Board, tab: TabName) -> Content:
    """Return why a tab has no rows, and what to do next."""
    if tab is TabName.FINDINGS:
        return _format_notice("No findings", "There are no problems to show.")
    if tab is TabName.NOTES:
        advice = "Start vaultdag tui in your vault, or give it the vault's path."
        return _format_notice("No notes here", advice)
    return _explain_empty_queue(board)


def _explain_empty_queue(board: Board) -> Content:
    """Return the next step in setting a vault up or, if it is set up, that everything is fresh."""
    reviews = board.reviews
    if reviews.error:
        title = "The reviews cannot be used"
        return _format_notice(title, make_printable(reviews.error), colour="$text-error")
    if reviews.adoptable_properties:
        usages = [
            f"{usage.name}: {describe_usage(usage)}" for usage in reviews.adoptable_properties
        ]
        advice = (
            "Press enter to run init, which tracks them and finds from git what is out of date."
        )
        text = "\n".join([*usages, "", advice])
        title = "These notes already name their sources"
        return _format_notice(title, text, colour="$text-primary")
    if not board.has_nodes:
        advice = "Press 2, pick a note, and press i to say what it was written from."
        return _format_notice("No note has inputs yet", advice)
    if reviews.needs_baseline:
        nodes = format_count(board.index.node_count, "tracked file")
        advice = (
            "Press enter to run init, which finds from git what is already out of date.\n"
            f"Press b to mark all {nodes} as reviewed today."
        )
        return _format_notice("No reviews yet", advice, colour="$text-primary")
    if board.findings:
        advice = f"Press 3 for {format_count(len(board.findings), 'finding')}."
    else:
        advice = "There is nothing to review. Press q to quit."
    return _format_notice("Everything is fresh", advice)


def _format_notice(title: str, text: str, colour: str = "$text-success") -> Content:
    """Return a bold, coloured title over some plain text."""
    return Content.assemble((title, f"bold {colour}"), "\n\n", text)


# The results of commands


def name_notes(paths: Iterable[str]) -> str:
    """Return the short names of the first few notes, and how many more there are."""
    return format_list([shorten_path(path) for path in paths], _MAX_NOTES_NAMED)


def add_undo_hint(message: str) -> str:
    """Finish the sentence that says what a write did, and say how to undo it."""
    return f"{message}. u undoes it."


def describe_review(review: Review) -> str:
    """Return which notes were reviewed."""
    if not review.reviewed:
        return "Nothing to review."
    return add_undo_hint(f"Reviewed {name_notes(review.reviewed)}")


def describe_reviews(reviews: Sequence[Review], inputs: Sequence[str]) -> str:
    """Return which notes were reviewed or, given their `inputs`, which changes were approved."""
    if not inputs:
        return describe_review(reviews[0])
    notes = dict.fromkeys(note for review in reviews for note in review.reviewed)
    if not notes:
        return "Nothing was approved, because an input of these notes cannot be read."
    if len(inputs) > 1:
        changes = format_count(len(inputs), "change")
        return f"Approved {changes} for {name_notes(notes)}. u undoes one change at a time."
    name = shorten_path(inputs[0])
    return add_undo_hint(f"Approved the change to {name} for {format_count(len(notes), 'note')}")


def describe_init(result: InitResult) -> str:
    """Return what git could not tell `init` or, if it could, how many notes are out of date."""
    unknown = list(describe_unknown_history(result))
    if unknown:
        return unknown[0]
    return add_undo_hint(f"{format_count(len(result.late), 'note')} out of date, according to git")


def describe_fixes(count: int) -> str:
    """Return how many findings were fixed."""
    return f"Fixed {format_count(count, 'finding')}"


def describe_new_input(notes: Sequence[str], input_name: str) -> str:
    """Return that some notes now read an input."""
    verb = "reads" if len(notes) == 1 else "read"
    return f"{name_notes(notes)} now {verb} {input_name}"


def describe_move(paths: Sequence[str], result: MoveResult) -> str:
    """Return where files went, and which lines still mention their old names."""
    message = f"Moved {name_notes(paths)} to {result.new}"
    if not result.mentions:
        return message
    places = [f"{mention.path}:{mention.line}" for mention in result.mentions]
    return f"{message}; check {format_list(places)}"
