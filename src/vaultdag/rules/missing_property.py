"""The `missing-property` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import MarkerRole


@file_rule("missing-property", Severity.WARNING, files_with=[Trait.IN_CONFIGURED_FOLDER])
def missing_property(context: Context, path: str) -> Findings:
    """A property that vaultdag.toml requires in a folder is absent or empty.

    Bases and queries silently leave such a note out.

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
    fault = facts.fault
    # To Obsidian, a note whose block is never closed has no properties at all.
    is_unclosed = fault is not None and fault.role is MarkerRole.UNCLOSED
    if fault is not None and not is_unclosed:
        return  # its properties are unknown, and another rule says why
    spellings = {
        name.lower(): name
        for folder in context.index.config.folders_containing(path)
        for name in folder.required_properties
    }
    for name, spelling in spellings.items():
        if is_unclosed or not facts.properties.entries(name):
            message = f'the property "{spelling}" is required here'
            yield Finding.at(path, None, message, subject=name)
