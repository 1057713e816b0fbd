"""The `unpaired-marker` rule."""

from collections.abc import Iterator

from vaultdag.plugin import Note, Problem
from vaultdag.plugin.rules import built_in_rule
from vaultdag.syntax.facts import MarkerRole
from vaultdag.syntax.markers import describe_stray, pair_markers


@built_in_rule(
    "unpaired-marker",
    "warning",
    files_with=[MarkerRole.DIAGRAM_START, MarkerRole.DIAGRAM_END],
)
def unpaired_marker(note: Note) -> Iterator[Problem]:
    """A diagram has a DAG:START marker without a DAG:END, or the other way round.

    Nothing is drawn there, because vaultdag cannot tell the diagram from your own text. Add the
    missing marker.

    Fails:

        ==> Map.md <==
        <!-- DAG:START -->

    Passes:

        ==> Map.md <==
        Markers in code, like `<!-- DAG:START -->`, are text.
    """
    _, unpaired = pair_markers(note.markers)
    for marker in unpaired:
        yield note.finding(describe_stray(marker), at=marker, subject=marker.role.value)
