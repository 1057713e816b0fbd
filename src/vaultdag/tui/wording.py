"""What the header and an empty screen say."""

from textual.content import Content

from vaultdag.freshness.states import STATES
from vaultdag.reports.adoption_text import usage_text
from vaultdag.sources.config import SEVERITIES
from vaultdag.text import counted, printable
from vaultdag.tui.board import Board
from vaultdag.tui.listing import Listing
from vaultdag.tui.tabs import FINDINGS, NOTES, QUEUE

_COLOURS = {
    "stale": "error",
    "unreadable": "error",
    "waiting": "warning",
    "new": "success",
    "due": "accent",
}
_COLOURS |= {"error": "error", "warning": "warning"}


def counts(board: Board, tab: str) -> Content:
    names = SEVERITIES if tab == FINDINGS else STATES
    words = {
        n: counted(board.counts[n], n, "" if tab == FINDINGS else n)
        for n in names
        if board.counts[n]
    }
    parts = [
        Content.styled(text, f"$text-{_COLOURS.get(name, 'primary')}")
        for name, text in words.items()
    ]
    return Content(" · ").join(parts) if parts else Content(printable(board.view.name))


def size(board: Board, tab: str, listing: Listing) -> int:
    """A group counts as its members."""
    if tab == QUEUE:
        return sum(not row.members for row in listing.rows)
    return len(board.findings if tab == FINDINGS else listing.positions)


def advice(board: Board, tab: str) -> Content:
    """What to do next, when a tab has no rows."""
    if tab == FINDINGS:
        return _advice("No findings", "Every link and input resolves.")
    if tab == NOTES:
        return _advice(
            "No notes here", "Start vaultdag tui in your vault, or give it the vault's path."
        )
    if board.trouble:
        return _advice("The reviews cannot be used", printable(board.trouble), "error")
    if board.freshness and (adoptable := board.freshness.queue.adoptable):
        found = "\n".join(f"{usage.name}: {usage_text(usage)}" for usage in adoptable)
        steps = "Press enter to run init, which tracks them and finds from git what is out of date."
        return _advice("These notes already name their sources", f"{found}\n\n{steps}", "primary")
    if not board.has_nodes:
        steps = "Press 2, pick a note, and press i to say what it was written from."
        return _advice("No note has inputs yet", steps)
    if board.needs_baseline:
        steps = "Press enter to run init, which finds from git what is already out of date.\n"
        steps += (
            f"Press b to take all {counted(board.view.index.node_count, 'node')} as reviewed today."
        )
        return _advice("No reviews yet", steps, "primary")
    findings = f"Press 3 for {counted(len(board.findings), 'finding')}."
    return _advice(
        "Everything is fresh", findings if board.findings else "Press q, and go and write."
    )


def _advice(title: str, text: str, colour: str = "success") -> Content:
    return Content.assemble((title, f"bold $text-{colour}"), "\n\n", text)
