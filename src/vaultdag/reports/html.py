"""One HTML page that loads nothing from the network."""

from collections.abc import Sequence
from hashlib import blake2b

import jinja2
from markupsafe import Markup

from vaultdag.diffs.diff import by_word, shortened
from vaultdag.reports import picture
from vaultdag.reports.overview import Overview, titles
from vaultdag.reports.queue_text import reason
from vaultdag.syntax import prose
from vaultdag.text import counted, printable


def html_report(overviews: Sequence[Overview], failures: Sequence[str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("vaultdag.reports"),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        one.__name__: one for one in (by_word, counted, printable, reason, shortened)
    }
    environment.filters |= {
        "anchor": lambda key, vault: (
            f"{vault}-{blake2b(ascii(key).encode(), digest_size=6).hexdigest()}"
        ),
        "number": "{:,}".format,
        "layout": picture.layout,
        "prose": lambda text: Markup(prose.html(text)),
    }
    page = environment.get_template("report.html")
    sizes = {"box_width": picture.WIDTH, "line_height": picture.LINE}
    return page.render(overviews=overviews, failures=failures, titles=titles(overviews), **sizes)
