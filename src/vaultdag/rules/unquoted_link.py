from vaultdag.findings.finding import WARNING, Finding
from vaultdag.findings.rule import Context, Findings, Remedy, file_rule
from vaultdag.index.links import links_in
from vaultdag.index.terms import Trait
from vaultdag.syntax.facts import Flag
from vaultdag.text import fold
from vaultdag.write.splice import Splice


def _fix(context: Context, finding: Finding, data: bytes) -> list[Remedy]:
    from vaultdag.syntax.yaml12 import scalar  # ruamel.yaml is slow to import

    quoted = scalar(data[finding.start : finding.end].decode(), '"')
    return [Remedy(f"write {quoted}", [Splice(finding.start, finding.end, quoted.encode())])]


@file_rule("unquoted-link", WARNING, Trait.UNQUOTED, fix=_fix)
def unquoted_link(context: Context, path: str) -> Findings:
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
    listed = {found.start for found in context.index.entries(path)}
    for _, link, reached in links_in(context.index, path, without=0):
        # `[[a, b]]` and `[[7]]` may well be lists, unless a note has that name.
        is_list = "," in link.target or link.target.replace(".", "").isdigit()
        if link.flags & Flag.UNQUOTED and (not is_list or link.start in listed or reached):
            message = f"[[{link.text}]] has no quotes, so it is a list and no link"
            yield Finding.at(
                path, link, message, "put it in quotes", fold(link.target), fixable=True
            )
