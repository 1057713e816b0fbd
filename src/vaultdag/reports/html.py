"""A report as one HTML page that loads nothing from the network."""

from collections.abc import Sequence
from hashlib import blake2b

import jinja2
from markupsafe import Markup

from vaultdag.diffs.diff import truncate_diff, word_diff
from vaultdag.reports import picture
from vaultdag.reports.overview import Overview, choose_titles
from vaultdag.reports.queue_text import explain_state
from vaultdag.syntax import prose
from vaultdag.text import format_count, make_printable


def render_html(overviews: Sequence[Overview], failures: Sequence[str]) -> str:
    """Return the report as a page, with its styles and script inside it."""
    template = _create_environment().get_template("report.html")
    return template.render(
        overviews=overviews,
        failures=failures,
        titles=choose_titles(overviews),
        box_width=picture.BOX_WIDTH,
        line_height=picture.LINE_HEIGHT,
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
        anchor=_make_element_id,
        by_word=word_diff,
        counted=format_count,
        layout=picture.lay_out,
        number=_format_number,
        printable=make_printable,
        prose=_render_prose,
        reason=explain_state,
        shortened=truncate_diff,
    )
    return environment


def _make_element_id(key: str, vault_id: str) -> str:
    """Return an HTML id for a node. The key is hashed, since it may hold any character."""
    digest = blake2b(ascii(key).encode(), digest_size=6).hexdigest()
    return f"{vault_id}-{digest}"


def _format_number(number: int) -> str:
    return f"{number:,}"


def _render_prose(markdown: str) -> Markup:
    """Return Markdown as HTML that Jinja will not escape again."""
    return Markup(prose.render_html(markdown))
