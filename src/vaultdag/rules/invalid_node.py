from vaultdag.findings.finding import ERROR, Finding
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.graph.dag import DECLARED_KINDS
from vaultdag.similarity import within
from vaultdag.syntax.interval import is_interval
from vaultdag.syntax.properties import Name


@file_rule("invalid-node", ERROR, Name.NODE, Name.REVIEW_EVERY, trusts_properties=True)
def invalid_node(context: Context, path: str) -> Findings:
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
    index, properties = context.index, context.index.facts(path).properties
    for kind in properties.entries(Name.KIND)[:1] if path in index.declared else ():
        if index.is_misdeclared(kind.text.lower()):
            near = within(kind.text.lower(), DECLARED_KINDS, 2)
            help = (
                f'did you mean "{near}"?' if near else f"the kinds are {', '.join(DECLARED_KINDS)}"
            )
            yield Finding.at(path, kind, f'unknown kind "{kind.text}"', help, Name.KIND)
    odd = [entry for entry in properties.entries(Name.INPUTS) if not entry.is_text]
    if odd and path in index.declared:
        yield Finding.at(path, odd[0], "inputs must be text or a list of text", None, "input")
    for interval in properties.entries(Name.REVIEW_EVERY)[:1]:
        if not is_interval(interval.text):
            message = f'review-every "{interval.text}" is not a length of time'
            yield Finding.at(path, interval, message, "write 90d, 2w, 6m or 1y", Name.REVIEW_EVERY)
