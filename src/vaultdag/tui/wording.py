"""What the header and an empty screen say."""

from textual.content import Content

from vaultdag.freshness.states import STATES
from vaultdag.reports.queue_text import no_graph_advice
from vaultdag.sources.config import SEVERITIES
from vaultdag.text import counted, printable
from vaultdag.tui.listing import FINDINGS, NOTES, Board

_COLOURS = {"stale": "error", "unreadable": "error", "waiting": "warning", "new": "success", "due": "accent"}
_COLOURS |= {"error": "error", "warning": "warning"}


def counts(board: Board, tab: str) -> Content:
    names = SEVERITIES if tab == FINDINGS else STATES
    words = {n: counted(board.counts[n], n, "" if tab == FINDINGS else n) for n in names if board.counts[n]}
    parts = [Content.styled(text, f"$text-{_COLOURS.get(name, 'primary')}") for name, text in words.items()]
    return Content(" · ").join(parts) if parts else Content(printable(board.view.name))


def advice(board: Board, tab: str) -> Content:
    """What to do next, when a tab has no rows."""
    if tab == FINDINGS:
        return _advice("No findings", "Every link and input resolves.")
    if tab == NOTES:
        return _advice("No notes here", "Start vaultdag tui in your vault, or give it the vault's path.")
    if board.trouble:
        return _advice("The reviews cannot be used", printable(board.trouble), "error")
    if board.freshness and (adoptable := board.freshness.queue.adoptable):
        return _advice("No graph yet", printable(no_graph_advice(adoptable, "vaultdag {}".format)), "primary")
    if not board.has_nodes:
        return _advice(
            "No note has inputs yet", "Press 2, pick a note, and press i to say what it was written from."
        )
    if board.needs_baseline:
        nodes = counted(len(board.view.index.dag), "node")
        steps = f"Press b to record a baseline of {nodes}.\nA note then turns up here when its inputs change."
        return _advice("No reviews yet", steps, "primary")
    findings = len(board.listings[FINDINGS].rows)
    return _advice(
        "Everything is fresh",
        f"Press 3 for {counted(findings, 'finding')}." if findings else "Press q, and go and write.",
    )


def _advice(title: str, text: str, colour: str = "success") -> Content:
    return Content.assemble((title, f"bold $text-{colour}"), "\n\n", text)
