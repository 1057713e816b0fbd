"""A report as one HTML page that loads nothing from the network."""

from collections.abc import Sequence

import jinja2
from markupsafe import Markup

from vaultdag.checklist.quotes import shorten
from vaultdag.reports import html_chart
from vaultdag.reports.html_quotes import split_diff, split_passage
from vaultdag.reports.overview import SEVERITY_COLUMNS, STATE_COLUMNS, Overview, choose_titles
from vaultdag.reports.queue_text import explain_state
from vaultdag.reports.report_commands import format_report_command
from vaultdag.reviews.items import QueueItem
from vaultdag.syntax import prose
from vaultdag.text import format_count, make_printable


class _Places:
    """The HTML ids within one vault's part of the page.

    A note is listed under each change that affects it, and links lead to the first of them.
    """

    def __init__(self, overview: Overview, vault_id: str) -> None:
        self.vault = vault_id
        self._first_rows: dict[str, QueueItem] = {}
        self._notes: dict[str, str] = {}
        for item in overview.queue.items:
            if item.node not in self._notes:
                self._first_rows[item.node] = item
                self._notes[item.node] = f"{vault_id}-note-{len(self._notes)}"
        self._changes = {
            change.input: f"{vault_id}-change-{number}"
            for number, change in enumerate(overview.queue.changes)
        }

    def of_row(self, item: QueueItem) -> str | None:
        """Return the id of a row, or None if it is not its note's first."""
        return self._notes[item.node] if self._first_rows[item.node] is item else None

    def of_change(self, name: str) -> str:
        """Return the id of the change to an input."""
        return self._changes[name]

    def find(self, name: str) -> str | None:
        """Return the id of a note's row, or else of the change to it, if the page has either."""
        return self._notes.get(name) or self._changes.get(name)


def render_html(overviews: Sequence[Overview], failures: Sequence[str]) -> str:
    """Return the report as a page, with its styles and script inside it."""
    template = _create_environment().get_template("report.html")
    return template.render(
        overviews=overviews,
        failures=failures,
        titles=choose_titles(overviews),
        places=[_Places(one, f"v{number}") for number, one in enumerate(overviews, start=1)],
        state_columns=STATE_COLUMNS,
        severity_columns=SEVERITY_COLUMNS,
        chart_size=(html_chart.WIDTH, html_chart.HEIGHT),
    )


def _create_environment() -> jinja2.Environment:
    """Return the Jinja environment for `templates/`, with the filters that they use."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("vaultdag.reports"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        charts=html_chart.draw_charts,
        command=format_report_command,
        counted=format_count,
        diff_lines=split_diff,
        number=_format_number,
        passage_runs=split_passage,
        printable=make_printable,
        prose=_render_prose,
        reason=explain_state,
        shortened=shorten,
    )
    return environment


def _format_number(number: int) -> str:
    return f"{number:,}"


def _render_prose(markdown: str) -> Markup:
    """Return Markdown as HTML that Jinja will not escape again."""
    return Markup(prose.render_html(markdown))
