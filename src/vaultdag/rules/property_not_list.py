"""The `property-not-list` rule."""

import re

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Fix, file_rule
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity
from vaultdag.syntax.properties import Properties, PropertyName
from vaultdag.syntax.tags import find_tags_in_value
from vaultdag.syntax.yaml_item import QUOTED_STYLES, YamlItem, YamlStyle
from vaultdag.write.splice import Splice

_PLACEHOLDER = r"\{\{|<%"  # of a template, which may stand for a whole list


def _make_list(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return a fix for each list that the value may stand for."""
    from vaultdag.syntax.yaml12 import format_scalar  # ruamel.yaml is slow to import

    properties = context.index.facts(finding.path).properties
    fixes = []
    for _, item in properties.find_pairs(finding.subject):
        if not item.is_scalar or properties.locate(item).start != finding.start:
            continue
        start = properties.cursor.offset_of(item.start)
        end = properties.cursor.offset_of(item.end)
        for texts in _list_readings(properties, finding.subject, item):
            written = f"[{', '.join(format_scalar(text, item.style) for text in texts)}]"
            fixes.append(Fix(f"write {written}", [Splice(start, end, written.encode())]))
    return fixes


@file_rule(
    "property-not-list",
    Severity.HINT,
    files_with=[Trait.HAS_TEXT_FOR_LIST],
    fixes=_make_list,
    needs_valid_properties=True,
)
def property_not_list(context: Context, path: str) -> Findings:
    """`tags`, `aliases` or `cssclasses` holds a piece of text instead of a list.

    Obsidian's release notes say that since version 1.9 these must be lists. `--fix` makes one,
    unless the text could be either one item or several, as in `aliases: Smith, John`.

    Fails:

        ==> Kiln.md <==
        ---
        tags: pottery
        ---

    Passes:

        ==> Kiln.md <==
        ---
        tags: [pottery]
        ---
    """
    properties = context.index.facts(path).properties
    for key, item in properties.find_texts_for_lists():
        if re.search(_PLACEHOLDER, item.text):
            continue
        name = key.text.lower()
        yield Finding.at(
            path,
            properties.locate(item),
            f'the property "{key.text}" should be a list, and is text',
            help="put it in square brackets",
            subject=name,
            fixable=len(_list_readings(properties, name, item)) == 1,
            group=name,
        )


def _list_readings(properties: Properties, name: str, item: YamlItem) -> list[list[str]]:
    """Return each list of items that a property's text may stand for.

    There are none unless the text is all that is written, on one line and with no YAML anchor.
    """
    source = properties.block[item.start : item.end]
    is_plain = item.style is YamlStyle.PLAIN and source == item.text
    is_quoted = item.style in QUOTED_STYLES and source.startswith(item.style)
    if "\n" in source or not (is_plain or is_quoted):
        return []
    separator = "," if name == PropertyName.ALIASES else r"[,\s]"
    parts = [part.strip() for part in re.split(separator, item.text) if part.strip()]
    if parts == [item.text.strip()]:
        return [parts]
    if name == PropertyName.TAGS and find_tags_in_value(item.text.strip()):
        return [parts]
    return [[item.text], parts]
