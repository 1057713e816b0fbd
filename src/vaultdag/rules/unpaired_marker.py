"""The `unpaired-marker` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import MarkerRole
from vaultdag.syntax.markers import describe_stray, pair_markers


@file_rule(
    "unpaired-marker",
    Severity.WARNING,
    files_with=[MarkerRole.DIAGRAM_START, MarkerRole.DIAGRAM_END],
)
def unpaired_marker(context: Context, path: str) -> Findings:
    """A DAG:START with no DAG:END, or the reverse.

    Nothing is drawn there, since vaultdag cannot tell where your own text begins again.

    Fails:

        ==> Map.md <==
        <!-- DAG:START -->

    Passes:

        ==> Map.md <==
        Markers in code, like `<!-- DAG:START -->`, are text.
    """
    _, unpaired = pair_markers(context.index.facts(path).markers)
    for marker in unpaired:
        yield Finding.at(path, marker, describe_stray(marker), subject=marker.role.value)
