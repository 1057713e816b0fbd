"""A report to read inside Obsidian."""

from collections.abc import Sequence

from vaultdag.diagrams.mermaid import Picture, render
from vaultdag.diffs.diff import shortened
from vaultdag.groups import by_key
from vaultdag.reports.overview import Overview, titles
from vaultdag.reports.paint import Lines
from vaultdag.reports.picture import whole_chains
from vaultdag.reports.queue_text import reason
from vaultdag.sources.discovery import is_within
from vaultdag.syntax.escapes import as_code, as_text, as_wikilink
from vaultdag.syntax.file_names import name_of, without_md
from vaultdag.text import counted

_MOST_ROWS = 500  # of one list; Obsidian is slow to open a very long note
_MOST_BOXES, _MOST_ARROWS = 60, 400


def markdown_report(overviews: Sequence[Overview], failures: Sequence[str], location: str) -> str:
    lines = [
        "---",
        "vaultdag-report: true",
        "---",
        "",
        "vaultdag wrote this note, and will overwrite it.\n",
    ]
    for failure in failures:
        lines += ["> [!failure] Not checked", f"> {as_text(failure)}", ""]
    for overview, title in zip(overviews, titles(overviews), strict=True):
        section = _Section(overview, is_home=is_within(location, overview.root))
        lines += [f"# {as_text(title)}", "", *section.lines()]
    return "\n".join(lines)


class _Section:
    def __init__(self, overview: Overview, *, is_home: bool) -> None:
        self._overview = overview
        self._is_home = is_home

    def lines(self) -> Lines:
        overview, lint = self._overview, self._overview.lint
        size = f"{counted(lint.note_count, 'note')}, {counted(lint.node_count, 'node')}"
        yield from (f"{size}, {lint.excluded} excluded, {lint.accepted} accepted.", "")
        yield from ("## Review queue", "", *self._queue(), "## Findings", "")
        findings = (finding for group, _ in overview.groups for finding in group.findings)
        by_rule = by_key(((finding.severity, finding.rule), finding) for finding in findings)
        for severity, rule, count in lint.by_rule:
            yield from (f"### {rule}: {counted(count, severity)}", "")
            shown = by_rule.get((severity, rule), [])[:_MOST_ROWS]
            for finding in shown:
                help = f" ({as_text(finding.help)})" if finding.help else ""
                yield f"- {self._link(finding.path)}, line {finding.line}: {as_text(finding.message)}{help}"
            yield from _rest(count - len(shown), f"vaultdag lint --select {rule}")
        if not lint.findings:
            yield from ("No findings.", "")

    def _queue(self) -> Lines:
        overview = self._overview
        if overview.queue.baseline:
            yield from (
                "No reviews are recorded yet. `vaultdag init` finds what is already out of date.",
                "",
            )
            return
        if not overview.entries:
            yield from ("Every note is fresh.", "")
            return
        states = {entry.node: entry.state for entry in whole_chains(overview, _MOST_BOXES)}
        arrows = [
            (start, end) for start, end in overview.arrows if start in states and end in states
        ]
        boxes = [(key, f"{name_of(key) or key} ({state})") for key, state in states.items()]
        picture = Picture(boxes, arrows[:_MOST_ARROWS], (), states)
        yield from (", ".join(f"{count:,} {state}" for state, count in overview.by_state) + ".", "")
        yield from (*as_code(render(picture), "mermaid"), "")
        for entry in overview.entries[:_MOST_ROWS]:
            yield f"- **{entry.state}** {self._link(entry.path)}: {as_text(reason(entry))}"
            for diff in filter(None, (cause.diff for cause in entry.causes)):
                yield from ("", *(f"  {line}" for line in as_code(shortened(diff), "diff")), "")
        yield from _rest(len(overview.queue.nodes) - _MOST_ROWS, "vaultdag stale")

    def _link(self, path: str) -> str:
        if not (url := self._overview.urls[path]):
            return as_text(path)
        if self._is_home and (link := as_wikilink(path)):
            return link
        return f"[{as_text(without_md(path))}]({url})"


def _rest(count: int, command: str) -> list[str]:
    return ["", f"`{command}` lists {count:,} more.", ""] if count > 0 else [""]
