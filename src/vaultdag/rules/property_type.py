import re

from vaultdag.findings.finding import WARNING, Finding
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.syntax.properties import ALIAS, LISTS, Item, is_empty, is_scalar, pairs

# YAML 1.2's core schema
_NUMBER = (
    r"[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?|0o[0-7]+|0x[\da-fA-F]+|[-+]?\.(?:inf|Inf|INF)"
)
_BOOLEAN = "true|True|TRUE|false|False|FALSE"
_DATE = r"\d{4}-\d\d-\d\d.*"
_EXPECTED = {
    "text": "text",
    "number": "a number",
    "checkbox": "true or false",
    **dict.fromkeys(("date", "datetime"), "a date"),
    **dict.fromkeys(("multitext", "aliases", "tags"), "a list"),
}
_ALSO_TAKEN = {("text", "a date"), ("a list", "text"), ("a list", "a date")}


@file_rule("property-type", WARNING, Trait.TYPED, trusts_properties=True)
def property_type(context: Context, path: str) -> Findings:
    """A value that is not of the type that its property has in Obsidian.

    Obsidian flags it, and bases sort and filter it wrongly. The types are those in
    .obsidian/types.json. Empty values and links are exempt.

    Fails:

        ==> .obsidian/types.json <==
        {"types": {"due": "date"}}
        ==> Kiln.md <==
        ---
        due: soon
        ---

    Passes:

        ==> .obsidian/types.json <==
        {"types": {"due": "date"}}
        ==> Kiln.md <==
        ---
        due: 2031-04-09
        ---
    """
    types, properties = context.index.obsidian.types, context.index.facts(path).properties
    for key, item in pairs(properties.items):
        expected = is_scalar(key) and _EXPECTED.get(types.get(key[1].lower(), ""))
        source = properties.block[item[2] : item[3]]
        if (
            not expected
            or _is_blank(item)
            or item[0] == ALIAS
            or re.search(r"\[\[|\]\(|\{\{|<%|\A!", source)
        ):
            continue
        if (found := _type_of(item)) != expected and (expected, found) not in _ALSO_TAKEN:
            name, help = (
                key[1],
                "put it in quotes" if expected == "text" and is_scalar(item) else None,
            )
            message = f'the property "{name}" should be {expected}, and is {found}'
            yield Finding.at(path, properties.value(item), message, help, name.lower()).because(
                name
            )


def _is_blank(item: Item) -> bool:
    return is_empty(item) or (item[0] in LISTS and all(map(is_empty, item[1])))


def _type_of(item: Item) -> str:
    style, value, _, _ = item
    if not is_scalar(item):
        return "a list" if style in LISTS else "a mapping"
    if not style and re.fullmatch(_NUMBER, value):
        return "a number"
    if not style and re.fullmatch(_BOOLEAN, value):
        return "true or false"
    return "a date" if re.match(_DATE, value) else "text"
