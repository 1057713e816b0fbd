"""The `unused-check` rule."""

import re
from contextlib import suppress

from vaultdag.checks.selected import selects_any_note
from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, vault_rule
from vaultdag.index.delta import Subject, Topic
from vaultdag.index.index import Index
from vaultdag.sources.config import FILE_NAME, OFF, Severity


def _list_dependencies(index: Index) -> list[Subject]:
    """Return what can change which notes a check selects, which is nothing if there is no check."""
    return [Topic.EDITS, Topic.CHECKED_NOTES] if index.config.checks else []


@vault_rule("unused-check", Severity.HINT, depends_on=_list_dependencies)
def unused_check(context: Context) -> Findings:
    """A `[[check]]` in vaultdag.toml does not apply to any note.

    Its `where` may misspell a folder, a tag or a property, in which case the notes that it was
    meant for are not being checked. A check that is turned off is left alone.

    Fails:

        ==> vaultdag.toml <==
        [[check]]
        name = "project"
        where = 'file.hasTag("porject")'
        headings = ["Next steps"]
        ==> Kiln.md <==
        #project
        ## Next steps

    Passes:

        ==> vaultdag.toml <==
        [[check]]
        name = "project"
        where = 'file.hasTag("project")'
        headings = ["Next steps"]
        ==> Kiln.md <==
        #project
        ## Next steps
    """
    if context.has_unopened_notes:
        return
    index = context.index
    for check in index.config.checks:
        if index.config.rules.get(check.name) is OFF or selects_any_note(index, check.name):
            continue
        yield Finding(
            FILE_NAME,
            line=_find_line(index, check.name),
            column=1,
            message=f'the check "{check.name}" selects no note',
            help=None if check.where is None else 'see whether its "where" has a misspelling',
            subject=check.name,
        )


def _find_line(index: Index, name: str) -> int:
    """Return the line of vaultdag.toml that gives a check its name, or else the first line."""
    naming = rf"""\s*name\s*=\s*["']{re.escape(name)}["']"""
    with suppress(OSError):
        lines = index.files.read(FILE_NAME).decode("utf-8", "replace").split("\n")
        for number, line in enumerate(lines, start=1):
            if re.match(naming, line):
                return number
    return 1
