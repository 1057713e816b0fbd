from vaultdag.findings.finding import WARNING, Finding
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.syntax.facts import Role


@file_rule("missing-property", WARNING, Trait.CONFIGURED)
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
    index, facts = context.index, context.index.facts(path)
    required = {
        name.lower(): name for folder in index.config.folders_over(path) for name in folder.require
    }
    for name, spelled in (
        required.items() if not facts.fault or facts.fault.role == Role.UNCLOSED else ()
    ):
        if facts.fault or not facts.properties.entries(name):
            yield Finding.at(path, None, f'the property "{spelled}" is required here', None, name)
