"""The `unquoted-link` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Fix, file_rule
from vaultdag.index.links import links_in
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import LinkFlag
from vaultdag.syntax.yaml_item import YamlStyle
from vaultdag.text import fold
from vaultdag.write.splice import Splice


def _add_quotes(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return the fix that puts the link in double quotes."""
    from vaultdag.syntax.yaml12 import format_scalar  # ruamel.yaml is slow to import

    quoted = format_scalar(data[finding.start : finding.end].decode(), YamlStyle.DOUBLE_QUOTED)
    return [Fix(f"write {quoted}", [Splice(finding.start, finding.end, quoted.encode())])]


@file_rule(
    "unquoted-link", Severity.WARNING, files_with=[Trait.HAS_UNQUOTED_LINK], fixes=_add_quotes
)
def unquoted_link(context: Context, path: str) -> Findings:
    """A link in a property has no quotes around it.

    Without quotes, the brackets mean a list inside a list. Obsidian does not show it as a link, and
    does not update it when you rename the note. vaultdag still counts it as an input.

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
    entry_starts = {entry.start for entry in context.index.entries(path)}
    for _, link, reached in links_in(context.index, path, without=LinkFlag.NONE):
        if not link.has(LinkFlag.UNQUOTED):
            continue
        is_surely_a_link = reached is not None or link.start in entry_starts
        if is_surely_a_link or not _may_be_a_list(link.target):
            yield Finding.at(
                path,
                link,
                f"[[{link.text}]] has no quotes, so it is read as a list, not as a link",
                help="put it in quotes",
                subject=fold(link.target),
                fixable=True,
            )


def _may_be_a_list(target: str) -> bool:
    """Return whether a list in a list may well be what was meant, as by `[[a, b]]` or `[[7]]`."""
    return "," in target or target.replace(".", "").isdigit()
