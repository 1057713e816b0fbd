"""The `invalid-base` rule."""

from typing import TYPE_CHECKING

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.rules.common.queries import list_bases
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import QueryText

if TYPE_CHECKING:
    from vaultdag.queries.bases import Base


@file_rule(
    "invalid-base", Severity.WARNING, files_with=[Trait.HAS_QUERY], checks_used_templates=True
)
def invalid_base(context: Context, path: str) -> Findings:
    """Obsidian cannot show a base, in a `.base` file or a `base` code block, as it is written.

    Its YAML or one of its expressions is invalid, it uses a formula that it does not define, its
    formulas depend on each other in a circle, or it has the syntax from before Obsidian 1.9.2. A
    base in a template folder is checked if a note embeds it or links to it.

    Fails:

        ==> Glazes.base <==
        filters: 'file.size >'

    Passes:

        ==> Glazes.base <==
        filters: 'file.size > 0'
    """
    for query, base in list_bases(context, path):
        yield from _report_faults(path, query, base)


def _report_faults(path: str, query: QueryText, base: "Base") -> Findings:
    """Yield a finding for each fault of one base."""
    from vaultdag.queries.bases import FaultKind  # both are slow to import
    from vaultdag.references.places import QueryMap

    advice = {
        FaultKind.YAML: 'an expression that begins with "!" or holds ": " needs quotes around it',
        FaultKind.OLD_SYNTAX: 'write a method, as in tags.contains("a") or !due.isEmpty()',
        FaultKind.UNKNOWN_FORMULA: 'define it under "formulas", or remove this use of it',
    }
    places = QueryMap(query)
    for kind, message, index in base.faults:
        yield Finding.at(
            path,
            places.locate_rest_of_line(index),
            f"the base is invalid: {message}",
            help=advice.get(kind),
            subject=message,
        )
