"""The `broken-footnote` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import MarkerRole


@file_rule("broken-footnote", Severity.HINT, files_with=[MarkerRole.UNDEFINED_FOOTNOTE])
def broken_footnote(context: Context, path: str) -> Findings:
    """A footnote mark whose footnote is missing.

    This often happens when a paragraph is moved to another note and its footnote stays behind.

    Fails:

        ==> Kiln.md <==
        It reaches cone 10.[^1]

    Passes:

        ==> Kiln.md <==
        It reaches cone 10.[^1]

        [^1]: According to its manual.
    """
    for marker in context.index.facts(path).markers:
        if marker.role is MarkerRole.UNDEFINED_FOOTNOTE:
            mark = f"[^{marker.text}]"
            message = f"the footnote {mark} is not in this note"
            help = f'add a line that begins with "{mark}:", or remove the mark'
            yield Finding.at(path, marker, message, help=help, subject=marker.text)
