import re

from vaultdag.findings.finding import ERROR, Finding
from vaultdag.findings.rule import Context, Findings, Remedy, file_rule
from vaultdag.syntax.facts import Flag, Role
from vaultdag.syntax.links import WIKILINK
from vaultdag.syntax.positions import newline_of
from vaultdag.syntax.properties import Properties
from vaultdag.write.splice import Splice, spliced

_TEXT_BLOCK = r"^[^\n]*?:[ \t]++[|>][-+\d]*+[ \t]*+\r?(?:\n(?:[ \t][^\n]*+|\r?$))*+"
_LINKS = rf"(?P<links>{WIKILINK}(?:[ \t]*+[,;]?[ \t]*+{WIKILINK})++[ \t]*?,?|{WIKILINK},)"
_BARE_LIST = (
    rf"(?m){_TEXT_BLOCK}|^(?:(?P<dash>[ \t]*+- )|[^\n:#]++:)[ \t]*+{_LINKS}(?=[ \t]*+(?:#|\r?$))"
)


def _fix(context: Context, finding: Finding, data: bytes) -> list[Remedy]:
    splices = _quoted_lists(context.index.facts(finding.path).properties) if finding.fixable else []
    return [Remedy("make lists of the unquoted links", splices)] if splices else []


def _quoted_lists(properties: Properties) -> list[Splice]:
    """The splices that make a list of `related: [[a]], [[b]]`, if that is all that is wrong."""
    from vaultdag.syntax.frontmatter import manifest_front  # the YAML libraries are slow to import
    from vaultdag.syntax.yaml12 import scalar

    block, splices = properties.block.encode(), []
    for found in re.finditer(_BARE_LIST, properties.block):
        if found["links"]:
            quoted = [scalar(link[0], '"') for link in re.finditer(WIKILINK, found["links"])]
            between = newline_of(block).decode() + found["dash"] if found["dash"] else ", "
            text = between.join(quoted) if found["dash"] else f"[{between.join(quoted)}]"
            start, end = map(properties.cursor.offset, found.span("links"))
            splices.append(Splice(start, end, text.encode()))
    mended = spliced(bytes(properties.base) + block, splices)[properties.base :]
    return splices if splices and not manifest_front(mended.decode()).fault else []


@file_rule("invalid-frontmatter", ERROR, Role.INVALID, Role.UNCLOSED, fix=_fix)
def invalid_frontmatter(context: Context, path: str) -> Findings:
    """Properties that Obsidian rejects.

    One fault, a repeated name included, and Obsidian drops every property of the note: its
    aliases, tags and links too. The body is still checked. `--fix` mends one kind of fault,
    `related: [[a]], [[b]]`, by making it a list.

    Fails:

        ==> Book.md <==
        ---
        title: Clay: a history
        ---

    Passes:

        ==> Book.md <==
        ---
        title: "Clay: a history"
        ---
    """
    index, fault = context.index, context.index.fault(path)
    if fault.role == Role.INVALID:
        facts, message = index.facts(path), f"invalid properties: {fault.text}"
        if facts.flags & Flag.SALVAGED and _quoted_lists(facts.properties):
            help = 'write links as a list, in quotes: ["[[a]]", "[[b]]"]'
            yield Finding.at(path, fault, message, help, fixable=True).because(
                "lists of unquoted links"
            )
        else:
            yield Finding.at(path, fault, message)
    # To Obsidian an unclosed block is body text. That is a fault only if the note was meant to be a node.
    elif path in index.declared or index.inputs(path):
        yield Finding.at(
            path, fault, f"invalid properties: {fault.text}", "end them with a line of ---"
        )
