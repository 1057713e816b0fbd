"""A report to read inside Obsidian."""

from collections.abc import Iterable, Sequence

from vaultdag.checklist.quotes import quote_passages, shorten
from vaultdag.findings.finding import Finding
from vaultdag.reports.overview import SEVERITY_COLUMNS, STATE_COLUMNS, Overview, choose_titles
from vaultdag.reports.paint import Lines
from vaultdag.reports.queue_text import explain_state
from vaultdag.reports.report_findings import ShownRule
from vaultdag.reports.report_queue import ShownChange
from vaultdag.reviews.items import QueueItem
from vaultdag.sources.discovery import is_within
from vaultdag.syntax.escapes import escape_markdown, format_code_block, format_wikilink
from vaultdag.syntax.file_names import without_md
from vaultdag.text import format_count, format_list

_MAX_RUNS = 10  # in the table of past runs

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
    titles = choose_titles(overviews)
    if len(overviews) > 1:
        lines += _compare_vaults(overviews, titles)
    for overview, title in zip(overviews, titles, strict=True):
        section = _VaultSection(overview, use_wikilinks=is_within(location, overview.root))
        lines += [f"# {escape_markdown(title)}", "", *section.format()]
    return "\n".join(lines)


def _compare_vaults(overviews: Sequence[Overview], titles: Sequence[str]) -> Lines:
    """Yield a table with a row of counts for each vault."""
    rows = []
    for overview, title in zip(overviews, titles, strict=True):
        counts = overview.counts
        states = [counts[state] if overview.is_tracked else None for state in STATE_COLUMNS]
        severities = [counts[severity] for severity in SEVERITY_COLUMNS]
        rows.append((title, [overview.note_count, *states, *severities]))
    yield from _format_table(
        ["Vault", "Notes", *STATE_COLUMNS.values(), *SEVERITY_COLUMNS.values()], rows
    )


class _VaultSection:
    """One vault's part of the note. Wikilinks work only if the note is saved in that vault."""

    def __init__(self, overview: Overview, *, use_wikilinks: bool) -> None:
        self._overview = overview
        self._use_wikilinks = use_wikilinks

    def format(self) -> Lines:
        """Yield the vault's size, its past counts, its review queue and its findings."""
        overview = self._overview
        yield from _format_paragraph(f"{overview.size}. Run any command in the vault's folder.")
        if len(overview.history) > 1:
            yield from _format_paragraph("## Recent runs")
            yield from _format_table(
                ["Date", "Notes to review", "Errors", "Warnings"],
                [
                    (run.date, [run.to_review, run.errors, run.warnings])
                    for run in overview.history[-_MAX_RUNS:]
                ],
            )
        yield from _format_paragraph("## Review queue")
        yield from self._format_queue()
        yield from _format_paragraph("## Findings")
        if not overview.parts:
            yield from _format_paragraph("No findings.")
        for part in overview.parts:
            yield from _format_paragraph(f"### {part.title}")
            yield from _format_step(*part.step)
            for rule in part.rules:
                yield from self._format_rule(rule)

    def _format_queue(self) -> Lines:
        """Yield the counts by state, each change with its notes, and the rest of the queue."""
        overview = self._overview
        queue = overview.queue
        if not overview.is_tracked:
            yield from _format_paragraph(
                "Not tracked: no reviews are recorded yet. "
                "`vaultdag init` finds what is already out of date."
            )
            return
        counts = [f"{count:,} {state}" for state, count in overview.state_counts.items()]
        yield from _format_paragraph(", ".join(counts) + "." if counts else "Every note is fresh.")
        for change in queue.changes:
            yield from self._format_change(change)
        yield from _mention_rest(
            queue.change_count - len(queue.changes), "more change", "stale --by-change"
        )
        for listed in queue.others:
            yield from _format_paragraph(f"### {listed.heading} ({listed.total:,})")
            for item in listed.items:
                yield f"- {self._format_link(item.path)}: {escape_markdown(explain_state(item))}"
            yield ""
            yield from _mention_rest(listed.total - len(listed.items), "more note", "stale")

    def _format_change(self, change: ShownChange) -> Lines:
        """Yield a heading for a change, each of its diffs with its notes, and how to review it."""
        notes = format_count(change.note_count, "note")
        yield from _format_paragraph(f"### {escape_markdown(change.input)} {change.verb} ({notes})")
        if change.path and self._overview.urls[change.path]:
            yield from _format_paragraph(f"Open {self._format_link(change.path)}.")
        for commit in change.commits:
            line = f"{commit.date}: {commit.subject} ({commit.author})"
            yield from _format_paragraph(escape_markdown(line))
        for version in change.versions:
            if version.cause.diff:
                lines = [shorten(line) for line in version.cause.diff.split("\n")]
                yield from format_code_block("\n".join(lines), "diff")
                yield ""
            yield from _mention_rest(version.hidden_files, "other diff", "why NOTE")
            for item in version.items:
                yield from self._format_stale_note(item)
            yield ""
        hidden_count = change.note_count - len(change.items)
        yield from _mention_rest(hidden_count, "more note", "stale --by-change")
        if change.command:
            yield from _format_step(change.command_label, change.command)

    def _format_stale_note(self, item: QueueItem) -> Lines:
        """Yield a list item for one note, with its passages indented beneath it."""
        remarks = ["edited since its review"] if item.revised else []
        if item.waiting_on:
            remarks.append(f"waits on {escape_markdown(format_list(item.waiting_on))}")
        link = self._format_link(item.path)
        yield f"- {link}: {'; '.join(remarks)}" if remarks else f"- {link}"
        for line in quote_passages(item):
            yield f"  - {line}"

    def _format_rule(self, rule: ShownRule) -> Lines:
        """Yield a heading for a rule, and each of its groups with its findings and its command."""
        yield from _format_paragraph(f"#### {rule.name}: {format_count(rule.total, 'finding')}")
        for group in rule.groups:
            count = format_count(group.total, "finding")
            guess = f". Did you mean {escape_markdown(group.guess)}?" if group.guess else ""
            yield from _format_paragraph(f"##### {escape_markdown(group.title)} ({count}){guess}")
            for finding in group.findings:
                yield self._format_finding(finding)
            if 0 < len(group.findings) < group.total:
                yield f"- and {group.total - len(group.findings):,} more"
            yield ""
            yield from _format_step(*group.step)
        yield from _mention_rest(rule.hidden_groups, "smaller group", f"lint --group={rule.name}")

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


def _format_table(
    headings: Sequence[str], rows: Iterable[tuple[str, Sequence[int | None]]]
) -> Lines:
    """Yield a table whose rows each have a name and some counts. None means "not tracked"."""
    yield f"| {' | '.join(headings)} |"
    yield "|---|" + "--:|" * (len(headings) - 1)
    for name, counts in rows:
        cells = ["not tracked" if count is None else f"{count:,}" for count in counts]
        yield f"| {escape_markdown(name)} | {' | '.join(cells)} |"
    yield ""


def _format_step(label: str, command: str) -> Lines:
    """Yield a command or a setting after the words that introduce it."""
    # A code block alters what a plugin could act on, and the command must be copied as it is.
    if "<" in command or "%%" in command:
        yield f"{label}: {escape_markdown(command)}"
    else:
        yield f"{label}:"
        yield from format_code_block(command, "")
    yield ""


def _mention_rest(hidden_count: int, noun: str, command: str) -> Lines:
    """Yield a paragraph that names the command which shows what was left out, if anything was."""
    if hidden_count > 0:
        rest = format_count(hidden_count, noun)
        yield from _format_paragraph(f"`vaultdag {command}` shows {rest}.")
