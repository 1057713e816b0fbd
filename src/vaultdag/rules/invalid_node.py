from collections.abc import Iterator

from vaultdag.graph.dag import DECLARED_KINDS
from vaultdag.notes.facts import Role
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
    for path in vault.graph.misdeclared:
        mark = vault.marked(Role.KIND)[path][0]
        near = within(mark.text.lower(), DECLARED_KINDS, 2)
        help = f'did you mean "{near}"?' if near else f"the kinds are {', '.join(DECLARED_KINDS)}"
        yield Finding.at(path, mark, f'unknown kind "{mark.text}"', help, Role.KIND)
    for path, marks in vault.marked(Role.BAD_INPUT).items():
        if path in vault.graph.declared or vault.graph.inputs.get(path):
            yield Finding.at(path, marks[0], "inputs must be text or a list of text", None, Role.INPUT)
    for path, marks in vault.marked(Role.REVIEW_EVERY).items():
        from vaultdag.notes.interval import is_interval

        if not is_interval(marks[0].text):
            message = f'review-every "{marks[0].text}" is not a length of time'
            yield Finding.at(path, marks[0], message, "write 90d, 2w, 6m or 1y", Role.REVIEW_EVERY)
