from collections.abc import Iterator

from vaultdag.graph.dag import DECLARED_KINDS
from vaultdag.notes.properties import Name
from vaultdag.rules.finding import ERROR, Finding
from vaultdag.rules.rule import rule
from vaultdag.similarity import within
from vaultdag.vault.vault import Vault


@rule("invalid-node", ERROR)
def invalid_node(vault: Vault) -> Iterator[Finding]:
    """A `kind` that is unknown, `inputs` that are not text, or a `review-every` that is no time.

    The kinds are source, derived, leaf and projection. An unknown one is reported where it is
    a near miss or the vault has valid declared nodes, since `kind` may be yours for other uses.

    Fails:

        ==> Plan.md <==
        ---
        node: plan
        kind: derivd
        ---

    Passes:

        ==> Plan.md <==
        ---
        node: plan
        kind: derived
        ---
    """
    for path in vault.misdeclared:
        mark = vault.valued(Name.KIND)[path][0]
        near = within(mark.text.lower(), DECLARED_KINDS, 2)
        help = f'did you mean "{near}"?' if near else f"the kinds are {', '.join(DECLARED_KINDS)}"
        yield Finding.at(path, mark, f'unknown kind "{mark.text}"', help, Name.KIND)
    for path in vault.declared.keys() & vault.having(Name.INPUTS):
        entries = vault.notes[path].properties.entries(Name.INPUTS)
        if odd := next((entry for entry in entries if not entry.is_text), None):
            yield Finding.at(path, odd, "inputs must be text or a list of text", None, "input")
    for path, marks in vault.valued(Name.REVIEW_EVERY).items():
        from vaultdag.notes.interval import is_interval

        if not is_interval(marks[0].text):
            message = f'review-every "{marks[0].text}" is not a length of time'
            yield Finding.at(path, marks[0], message, "write 90d, 2w, 6m or 1y", Name.REVIEW_EVERY)
