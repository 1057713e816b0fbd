"""A report to read inside Obsidian."""

from collections.abc import Sequence

from vaultdag.checklist.quotes import quote_passages, shorten
from vaultdag.diagrams.mermaid import Picture, render
from vaultdag.diffs.diff import truncate_diff
from vaultdag.findings.finding import Finding
from vaultdag.groups import group_by_key
from vaultdag.reports.overview import Overview, choose_titles
from vaultdag.reports.paint import Lines
from vaultdag.reports.picture import select_whole_chains
from vaultdag.reports.queue_text import explain_state
from vaultdag.reviews.items import QueueItem
from vaultdag.sources.discovery import is_within
from vaultdag.syntax.escapes import escape_markdown, format_code_block, format_wikilink
from vaultdag.syntax.file_names import name_of, without_md
from vaultdag.syntax.flowchart import Box
from vaultdag.text import format_count

_MAX_ROWS = 500  # in one list, because Obsidian is slow to open a very long note
_MAX_BOXES = 60
_MAX_ARROWS = 400

_HEADER = """\
---
vaultdag-report: true
---

vaultdag wrote this note, and will overwrite it.
"""


def render_markdown(overviews: Sequence[Overview], failures: Sequence[str], location: str) -> str:
    """Return the report as a note that will be saved at the absolute path `location`."""
    lines = [_HEADER]
    for failure in failures:
        lines += ["> [!failure] Not checked", f"> {escape_markdown(failure)}", ""]
    for overview, title in zip(overviews, choose_titles(overviews), strict=True):
        section = _VaultSection(overview, use_wikilinks=is_within(location, overview.root))
        lines += [f"# {escape_markdown(title)}", "", *section.format()]
    return "\n".join(lines)


class _VaultSection:
    """One vault's part of the note. Wikilinks work only if the note is saved in that vault."""

    def __init__(self, overview: Overview, *, use_wikilinks: bool) -> None:
        self._overview = overview
        self._use_wikilinks = use_wikilinks

    def format(self) -> Lines:
        """Yield the vault's size, its review queue and its findings."""
        lint = self._overview.lint
        size = f"{format_count(lint.note_count, 'note')}, {format_count(lint.node_count, 'node')}"
        yield from _format_paragraph(f"{size}, {lint.excluded} excluded, {lint.accepted} accepted.")
        yield from _format_paragraph("## Review queue")
        yield from self._format_queue()
        yield from _format_paragraph("## Findings")
        yield from self._format_findings()

    def _format_queue(self) -> Lines:
        """Yield the counts by state, a diagram, and a list of the notes with their diffs."""
        overview = self._overview
        if overview.queue.baseline:
            yield from _format_paragraph(
                "No reviews are recorded yet. `vaultdag init` finds what is already out of date."
            )
            return
        if not overview.queue_items:
            yield from _format_paragraph("Every note is fresh.")
            return

        counts = [f"{count:,} {state}" for state, count in overview.state_counts.items()]
        yield from _format_paragraph(", ".join(counts) + ".")
        yield from format_code_block(self._draw_queue(), "mermaid")
        yield ""
        for item in overview.queue_items[:_MAX_ROWS]:
            yield from self._format_queue_item(item)
        yield from _end_list(len(overview.queue.nodes) - _MAX_ROWS, "vaultdag stale")

    def _draw_queue(self) -> str:
        """Return a Mermaid diagram of as much of the queue as fits."""
        items = select_whole_chains(self._overview, _MAX_BOXES)
        states = {item.node: item.state for item in items}
        boxes = [Box(key, f"{name_of(key) or key} ({state})") for key, state in states.items()]
        arrows = [
            arrow
            for arrow in self._overview.arrows
            if arrow.start in states and arrow.end in states
        ]
        return render(Picture(boxes, arrows[:_MAX_ARROWS], states=states))

    def _format_queue_item(self, item: QueueItem) -> Lines:
        """Yield a list item for one note, with its passages and diffs indented beneath it."""
        reason = escape_markdown(explain_state(item))
        yield f"- **{item.state}** {self._format_link(item.path)}: {reason}"
        for line in quote_passages(item):
            yield f"  - {line}"
        for cause in item.causes:
            if cause.diff:
                lines = [shorten(line) for line in truncate_diff(cause.diff).split("\n")]
                yield ""
                for line in format_code_block("\n".join(lines), "diff"):
                    yield f"  {line}"
                yield ""

    def _format_findings(self) -> Lines:
        """Yield a heading and a list for each rule that has findings."""
        overview = self._overview
        if not overview.lint.findings:
            yield from _format_paragraph("No findings.")
            return
        findings_by_rule = group_by_key(
            ((finding.severity, finding.rule), finding) for finding in overview.shown_findings
        )
        for severity, rule, count in overview.lint.by_rule:
            yield from _format_paragraph(f"### {rule}: {format_count(count, severity)}")
            shown = findings_by_rule.get((severity, rule), [])[:_MAX_ROWS]
            for finding in shown:
                yield self._format_finding(finding)
            yield from _end_list(count - len(shown), f"vaultdag lint --select {rule}")

    def _format_finding(self, finding: Finding) -> str:
        """Return a list item for one finding."""
        link = self._format_link(finding.path)
        row = f"- {link}, line {finding.line}: {escape_markdown(shorten(finding.message))}"
        return f"{row} ({escape_markdown(finding.help)})" if finding.help else row

    def _format_link(self, path: str) -> str:
        """Return a wikilink or an `obsidian://` link to a file, or plain text if neither works."""
        url = self._overview.urls[path]
        if url is None:
            return escape_markdown(path)
        if self._use_wikilinks and (wikilink := format_wikilink(path)):
            return wikilink
        return f"[{escape_markdown(without_md(path))}]({url})"


def _format_paragraph(text: str) -> Lines:
    """Yield one line of text and the blank line that ends it."""
    yield text
    yield ""


def _end_list(hidden_count: int, command: str) -> Lines:
    """Yield the blank line after a list and, if rows were left out, the command that lists them."""
    yield ""
    if hidden_count > 0:
        yield from _format_paragraph(f"`{command}` lists {hidden_count:,} more.")
