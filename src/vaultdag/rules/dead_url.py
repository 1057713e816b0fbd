"""The `dead-url` rule."""

from typing import TYPE_CHECKING

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Rule
from vaultdag.findings.web_check import DEAD_URL, Verdict
from vaultdag.sources.config import Severity

if TYPE_CHECKING:
    from vaultdag.syntax.web_addresses import WebAddress

_WAYBACK_MACHINE = "https://web.archive.org/web/"

_EXPLANATION = """A web address whose page is gone. It is checked only with `--web`.

    An address is dead if its server answers 404 or 410, or if its host's name does not exist while
    other hosts answer. A block, a server's error or a timeout is counted as "could not tell", and
    is never reported. The help gives the page's address in the Wayback Machine.

    Fails:

        ==> Glazes.md <==
        The recipe is from [this page](https://example.org/gone).

    Passes:

        ==> Glazes.md <==
        The recipe is from [this page](https://example.org/glazes).
    """


class _WebRule(Rule):
    """A rule whose findings come from the network, so that no ordinary run has any."""

    def check_all(self, context: Context) -> Findings:
        """Yield nothing. See `linter/web_findings.py` for a run with `--web`."""
        yield from ()


dead_url = _WebRule(DEAD_URL, Severity.WARNING, _EXPLANATION, {})


def report_dead_address(path: str, address: "WebAddress", verdict: Verdict) -> Finding:
    """Return the finding for one place where a dead address stands."""
    from urllib.parse import urlsplit  # slow to import

    return Finding.at(
        path,
        address,
        f'"{address.page}" is dead: {verdict.reason}',
        help=f"the Wayback Machine may have a copy: {_WAYBACK_MACHINE}{address.page}",
        subject=address.page,
        group=urlsplit(address.page).hostname,
    )
