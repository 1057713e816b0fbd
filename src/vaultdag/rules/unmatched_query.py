"""The `unmatched-query` rule."""

from typing import TYPE_CHECKING

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.rules.common.queries import describe_miss, find_misses, list_bases, show_name
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import QueryText
from vaultdag.text import fold

if TYPE_CHECKING:
    from vaultdag.queries.bases import Base


@file_rule(
    "unmatched-query", Severity.HINT, files_with=[Trait.HAS_QUERY], checks_used_templates=True
)
def unmatched_query(context: Context, path: str) -> Findings:
    """A query names a folder, tag, note or property that nothing in the vault has.

    Nothing suggests a mistake, so most of these are simply not used yet. Each name is reported
    once in a file. A function that Bases does not have is reported here too, since a plugin may
    add it.

    Fails:

        ==> Glazes.base <==
        filters: file.hasTag("glaze")

    Passes:

        ==> Glazes.base <==
        filters: file.hasTag("glaze")
        ==> Celadon.md <==
        A pale green #glaze.
    """
    findings = list(_report_names(context, path))
    for query, base in list_bases(context, path):
        findings += _report_functions(path, query, base)
    first_uses: dict[str, Finding] = {}
    for finding in findings:
        first_uses.setdefault(fold(finding.message), finding)
    yield from first_uses.values()


def _report_names(context: Context, path: str) -> Findings:
    """Yield a finding for each reference that matches nothing, and resembles nothing."""
    for reference, miss in find_misses(context, path):
        if not miss.suggestions:
            name = show_name(reference, reference.name)
            message = describe_miss(reference)
            yield Finding.at(path, reference, message, subject=fold(name), group=name)


def _report_functions(path: str, query: QueryText, base: "Base") -> Findings:
    """Yield a finding for each call of a function that the language does not have."""
    from vaultdag.expressions.analysis import find_unknown_calls  # both are slow to import
    from vaultdag.references.places import QueryMap, ScalarMap

    places = QueryMap(query)
    for _, tree, item, fault in base.list_expressions():
        if tree is None or item is None or fault:
            continue
        scalar = ScalarMap(query.text, item)
        for call in find_unknown_calls(tree):
            span = scalar.find(call.name_start, call.name_start + len(call.name))
            name = f"{call.name}()"
            yield Finding.at(
                path,
                places.locate(*span),
                f"the base calls {name}, which vaultdag does not know",
                help="check its spelling, unless a plugin adds it",
                subject=name,
                group=name,
            )
