from collections.abc import Iterator

from vaultdag.notes.facts import Role
from vaultdag.notes.kinds import is_note
from vaultdag.rules.finding import WARNING, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.vault import Vault


@rule("missing-property", WARNING)
def missing_property(vault: Vault) -> Iterator[Finding]:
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
    if not any(folder.require for folder in vault.config.folders):
        return
    for path in vault.notes:
        if is_note(path) and (path not in vault.broken or vault.broken[path].role == Role.UNCLOSED):
            properties = vault.notes[path].properties
            required = {
                name.lower(): name for folder in vault.config.folders_over(path) for name in folder.require
            }
            for name, spelled in required.items():
                if path in vault.broken or not properties.entries(name):
                    yield Finding.at(path, None, f'the property "{spelled}" is required here', None, name)
