"""The `unclosed-fence` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import MarkerRole


@file_rule("unclosed-fence", Severity.HINT, files_with=[MarkerRole.UNCLOSED_FENCE])
def unclosed_fence(context: Context, path: str) -> Findings:
    """A code block that is never closed.

    The rest of the note is then code, and so is anything that you add to it later. Its links, tags
    and headings no longer count.

    Fails:

        ==> Kiln.md <==
        ~~~
        ramp 100

        See [[Glazes]].

    Passes:

        ==> Kiln.md <==
        ~~~
        ramp 100
        ~~~
    """
    for marker in context.index.facts(path).markers:
        if marker.role is MarkerRole.UNCLOSED_FENCE:
            message = "this code block is never closed, so the rest of the note is code"
            yield Finding.at(path, marker, message, help=f"end it with a line of {marker.text}")
