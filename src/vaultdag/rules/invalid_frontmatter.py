"""The `invalid-frontmatter` rule."""

import re

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Fix, file_rule
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import LinkFlag, MarkerRole
from vaultdag.syntax.links import WIKILINK
from vaultdag.syntax.positions import newline_of
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.yaml_item import YamlStyle
from vaultdag.write.splice import Splice, apply_splices

# A property whose value is a `|` or `>` block, with all its lines. What is in one is only text.
_TEXT_BLOCK = r"^[^\n]*?:[ \t]++[|>][-+\d]*+[ \t]*+\r?(?:\n(?:[ \t][^\n]*+|\r?$))*+"
# Several links in a row, or one link and a comma.
_ROW_OF_LINKS = rf"{WIKILINK}(?:[ \t]*+[,;]?[ \t]*+{WIKILINK})++[ \t]*?,?|{WIKILINK},"
# A row of links that is the whole of a list item or of a value. A text block matches too, with no
# `links`, so that the search passes over it.
_UNQUOTED_LIST = (
    rf"(?m){_TEXT_BLOCK}"
    r"|^(?:(?P<dash>[ \t]*+- )|[^\n:#]++:)[ \t]*+"
    rf"(?P<links>{_ROW_OF_LINKS})(?=[ \t]*+(?:#|\r?$))"
)


def _make_lists(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return the fix that turns each row of unquoted links into a list, if that is enough."""
    if not finding.fixable:
        return []
    splices = _plan_lists(context.index.facts(finding.path).properties)
    return [Fix("make lists of the unquoted links", splices)] if splices else []


@file_rule(
    "invalid-frontmatter",
    Severity.ERROR,
    files_with=[MarkerRole.INVALID, MarkerRole.UNCLOSED],
    fixes=_make_lists,
)
def invalid_frontmatter(context: Context, path: str) -> Findings:
    """A note's properties are written in a way that Obsidian rejects.

    After a single mistake, such as a repeated name, Obsidian ignores every property of the note,
    including its aliases, tags and links. vaultdag still checks the rest of the note. `--fix` fixes
    one common mistake, `related: [[a]], [[b]]`, by making it a list.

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
    index = context.index
    facts = index.facts(path)
    fault = index.fault_of(path)
    message = f"invalid properties: {fault.text}"
    if fault.role is not MarkerRole.INVALID:
        # To Obsidian, an unclosed block is body text. That is wrong only in a would-be node.
        if index.is_declared(path) or index.inputs(path):
            yield Finding.at(path, fault, message, help="end them with a line of ---")
    elif facts.has_link_with(LinkFlag.SALVAGED) and _plan_lists(facts.properties):
        yield Finding.at(
            path,
            fault,
            message,
            help='write links as a list, in quotes: ["[[a]]", "[[b]]"]',
            fixable=True,
            group="lists of unquoted links",
        )
    else:
        yield Finding.at(path, fault, message)


def _plan_lists(properties: Properties) -> list[Splice]:
    """Return the splices that make a list of each row such as `related: [[a]], [[b]]`.

    There are none unless they would leave the properties valid.
    """
    from vaultdag.syntax.frontmatter import parse_manifest  # the YAML libraries are slow to import

    block = properties.block.encode()
    newline = newline_of(block).decode()
    splices = []
    for row in re.finditer(_UNQUOTED_LIST, properties.block):
        if row["links"]:
            start = properties.cursor.offset_of(row.start("links"))
            end = properties.cursor.offset_of(row.end("links"))
            splices.append(Splice(start, end, _format_list(row, newline).encode()))
    if not splices:
        return []
    # Splices count from the start of the file, so padding stands in for what precedes the block.
    padding = bytes(properties.base)
    fixed_block = apply_splices(padding + block, splices)[len(padding) :]
    return [] if parse_manifest(fixed_block.decode()).fault else splices


def _format_list(row: re.Match[str], newline: str) -> str:
    """Return a row's links in quotes: as more items if it is a list item, or else in brackets."""
    from vaultdag.syntax.yaml12 import format_scalar  # ruamel.yaml is slow to import

    quoted = [
        format_scalar(link[0], YamlStyle.DOUBLE_QUOTED)
        for link in re.finditer(WIKILINK, row["links"])
    ]
    if row["dash"]:
        return f"{newline}{row['dash']}".join(quoted)
    return f"[{', '.join(quoted)}]"
