"""The `broken-query` rule."""

from functools import partial

from vaultdag.errors import RefusedError
from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Fix, file_rule
from vaultdag.index.terms import Trait
from vaultdag.references.reference import Kind, Reference, Spelling
from vaultdag.rules.common.queries import describe_miss, find_misses, show_name
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import FileFacts
from vaultdag.text import fold, format_list


def _use_suggestions(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return a fix for each name that the finding's reference was probably meant to be."""
    from vaultdag.references.rewriting import rewrite_references  # slow to import

    def rename(starts: set[int], name: str, reference: Reference) -> str | None:
        return name if reference.start in starts else None

    facts = context.index.facts(finding.path)
    fixes = []
    for reference, miss in find_misses(context, finding.path):
        for name in miss.suggestions if reference.start == finding.start else []:
            renamed = [reference, *_list_columns_to_rename(facts, reference, name)]
            starts = {each.start for each in renamed}
            try:
                splices = rewrite_references(finding.path, facts, partial(rename, starts, name))
            except RefusedError:
                continue
            fixes.append(Fix(f"change it to {show_name(reference, name)}", splices))
    return fixes


def _list_columns_to_rename(facts: FileFacts, fixed: Reference, new_name: str) -> list[Reference]:
    """Return the columns that show or sort by a misspelled property, to be fixed along with it.

    They have no findings of their own, so they go with the file's first use of the property. If a
    column already has the new name, they are left, since a view would then list it twice.
    """
    from vaultdag.references.search import list_references  # slow to import

    properties = [each for each in list_references(facts) if each.kind is Kind.PROPERTY]
    columns = [each for each in properties if each.spelling is Spelling.COLUMN]
    uses = (each for each in properties if each.spelling is not Spelling.COLUMN)
    first_use = next((each for each in uses if each.name == fixed.name), None)
    if first_use != fixed or any(column.name == new_name for column in columns):
        return []
    return [column for column in columns if column.name == fixed.name]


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
