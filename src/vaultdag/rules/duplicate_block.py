"""The `duplicate-block` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import MarkerRole


@file_rule("duplicate-block", Severity.HINT, files_with=[MarkerRole.REPEATED_BLOCK_ID])
def duplicate_block(context: Context, path: str) -> Findings:
    """A block id that a note uses more than once.

    A link to that id can reach only one of the blocks. This often happens when a paragraph is
    copied.

    Fails:

        ==> Kiln.md <==
        Load the shelves. ^step

        Close the door. ^step

    Passes:

        ==> Kiln.md <==
        Load the shelves. ^load

        Close the door. ^close
    """
    for marker in context.index.facts(path).markers:
        if marker.role is MarkerRole.REPEATED_BLOCK_ID:
            message = f"an earlier block also has the id ^{marker.text}"
            help = "give one of them another id, or remove it"
            yield Finding.at(path, marker, message, help=help, subject=marker.text)
