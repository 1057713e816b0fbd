from collections.abc import Iterator

from vaultdag.notes.facts import Flag
from vaultdag.rules._links import link_at
from vaultdag.rules.finding import WARNING, Finding
from vaultdag.rules.rule import Remedy, rule
from vaultdag.text import fold
from vaultdag.vault.links import is_input
from vaultdag.vault.vault import Vault


def _fix(vault: Vault, finding: Finding, data: bytes) -> list[Remedy]:
    from vaultdag.edits.splice import Splice
    from vaultdag.notes.yaml12 import scalar

    link = link_at(vault, finding)
    if link is None:
        return []
    quoted = scalar(data[link.start : link.end].decode(), '"')
    return [Remedy(f"write {quoted}", [Splice(link.start, link.end, quoted.encode())])]


@rule("unquoted-link", WARNING, _fix)
def unquoted_link(vault: Vault) -> Iterator[Finding]:
    """A link in a property that has no quotes, so that YAML reads it as a list in a list.

    Obsidian shows no link and will not update it on a rename. As an input it still counts.

    Fails:

        ==> Kiln.md <==
        ---
        up: [[Studio]]
        ---
        ==> Studio.md <==

    Passes:

        ==> Kiln.md <==
        ---
        up: "[[Studio]]"
        bounds: [[0, 0], [9, 9]]
        ---
        ==> Studio.md <==
    """
    for path, facts in vault.notes.items():
        for link in facts.links if facts.names else ():
            if not link.flags & Flag.UNQUOTED:
                continue
            # `[[a, b]]` and `[[7]]` may well be lists, unless a note has that name.
            is_list = "," in link.target or link.target.replace(".", "").isdigit()
            if not is_list or is_input(vault, path, link) or vault.resolver.resolve(link.target, path):
                message = f"[[{link.text}]] has no quotes, so it is a list and no link"
                yield Finding.at(path, link, message, "put it in quotes", fold(link.target), fixable=True)
