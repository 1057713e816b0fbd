from vaultdag.findings.finding import WARNING, Finding
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.syntax.facts import Role
from vaultdag.syntax.markers import pair_markers, stray_message


@file_rule("unpaired-marker", WARNING, Role.DIAGRAM_START, Role.DIAGRAM_END)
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
    for marker in pair_markers(context.index.facts(path).markers)[1]:
        yield Finding.at(path, marker, stray_message(marker), None, marker.role)
