"""The `broken-query` rule."""

from functools import partial

from vaultdag.errors import RefusedError
from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Fix, file_rule
from vaultdag.index.terms import Trait
from vaultdag.references.reference import Reference
from vaultdag.rules.common.queries import describe_miss, find_misses, show_name
from vaultdag.sources.config import Severity
from vaultdag.text import fold, format_list


def _use_suggestions(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return a fix for each name that the finding's reference was probably meant to be."""
    from vaultdag.references.rewriting import rewrite_references  # slow to import

    def rename(name: str, reference: Reference) -> str | None:
        return name if reference.start == finding.start else None

    facts = context.index.facts(finding.path)
    fixes = []
    for reference, miss in find_misses(context, finding.path):
        for name in miss.suggestions if reference.start == finding.start else []:
            try:
                splices = rewrite_references(finding.path, facts, partial(rename, name))
            except RefusedError:
                continue
            fixes.append(Fix(f"change it to {show_name(reference, name)}", splices))
    return fixes


@file_rule(
    "broken-query",
    Severity.WARNING,
    files_with=[Trait.HAS_QUERY],
    fixes=_use_suggestions,
    fixes_when_chosen=True,
    checks_used_templates=True,
)
def broken_query(context: Context, path: str) -> Findings:
    """A query names a folder, tag, note or property that has moved, or misspells one.

    Such a query shows nothing, or the wrong rows, and gives no error. The filters and formulas of
    bases are checked, and the `FROM` clause of Dataview queries. `--fix` follows a move that git or
    your reviews show. A similar name is only a guess, which `--group NAME --fix` applies.

    Fails:

        ==> Glazes.base <==
        filters: file.inFolder("Glaze")
        ==> Glazes/Celadon.md <==
        Pale green.

    Passes:

        ==> Glazes.base <==
        filters: file.inFolder("Glazes")
        ==> Glazes/Celadon.md <==
        Pale green.
    """
    for reference, miss in find_misses(context, path):
        if not miss.suggestions:
            continue
        shown = [show_name(reference, name) for name in miss.suggestions]
        names = format_list([f'"{name}"' for name in shown])
        group = show_name(reference, reference.name)
        yield Finding.at(
            path,
            reference,
            describe_miss(reference),
            help=f"it has moved to {names}" if miss.has_moved else f"did you mean {names}?",
            subject=fold(group),
            fixable=miss.has_moved and len(shown) == 1,
            group=group,
            suggestion=shown[0],
        )
