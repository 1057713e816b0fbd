"""The `missing-property` rule."""

from vaultdag.checks.required import find_missing_properties, has_unknown_properties
from vaultdag.findings.context import Context
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity
from vaultdag.syntax.properties import Properties


@file_rule("missing-property", Severity.WARNING, files_with=[Trait.IN_CONFIGURED_FOLDER])
def missing_property(context: Context, path: str) -> Findings:
    """A note lacks a property that vaultdag.toml requires in its folder, or leaves it empty.

    Bases and queries that rely on the property leave the note out without telling you.

    Fails:

        ==> vaultdag.toml <==
        [[folder]]
        path = "Papers/"
        require = ["author"]
        ==> Papers/Ash glazes.md <==

    Passes:

        ==> vaultdag.toml <==
        [[folder]]
        path = "Papers/"
        require = ["year"]
        ==> Papers/Ash glazes.md <==
        ---
        year: 1998
        ---
    """
    facts = context.index.facts(path)
    if has_unknown_properties(facts):
        return
    spellings = {
        name.lower(): name
        for folder in context.index.config.folders_containing(path)
        for name in folder.required_properties
    }
    properties = facts.properties if facts.fault is None else Properties()
    yield from find_missing_properties(path, properties, spellings.values())
