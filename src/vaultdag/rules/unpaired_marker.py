from collections.abc import Iterator

from vaultdag.notes.markers import stray_message
from vaultdag.rules._diagrams import pages
from vaultdag.rules.finding import WARNING, Finding
from vaultdag.rules.rule import rule
from vaultdag.vault.vault import Vault


@rule("unpaired-marker", WARNING)
def unpaired_marker(vault: Vault) -> Iterator[Finding]:
    """A DAG:START with no DAG:END, or the reverse.

    Nothing is drawn there, since vaultdag cannot tell where your own text begins again.

    Fails:

        ==> Map.md <==
        <!-- DAG:START -->

    Passes:

        ==> Map.md <==
        Markers in code, like `<!-- DAG:START -->`, are text.
    """
    for page in pages(vault):
        for mark in page.strays:
            yield Finding.at(page.path, mark, stray_message(mark), None, mark.role)
