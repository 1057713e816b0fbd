"""The `property-typo` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Fix, file_rule
from vaultdag.index.terms import HasPropertyWhere
from vaultdag.sources.config import Config, Severity
from vaultdag.syntax.file_names import looks_like_path
from vaultdag.syntax.links import find_links, is_url
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.typos import RETIRED_NAMES, find_intended_property
from vaultdag.write.splice import Splice

_HAS_NEAR_MISS = HasPropertyWhere(lambda name: find_intended_property(name) is not None)


def _rename_property(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return the fix that renames the property, unless another has or may want that name."""
    meant = finding.suggestion
    others = set(context.index.facts(finding.path).property_names) - {finding.subject}
    if not meant or any(meant in (name, find_intended_property(name)) for name in others):
        return []
    return [Fix(f"rename it to {meant}", [Splice(finding.start, finding.end, meant.encode())])]


@file_rule(
    "property-typo",
    Severity.WARNING,
    files_with=[_HAS_NEAR_MISS],
    fixes=_rename_property,
    fixes_when_chosen=True,
    needs_valid_properties=True,
)
def property_typo(context: Context, path: str) -> Findings:
    """A property's name looks like a misspelling of one that Obsidian or vaultdag uses.

    The misspelt property has no effect. The names that are checked are `aliases`, `tags`,
    `cssclasses`, `inputs`, `review-every`, `index-of` and `vaultdag-ignore`. Obsidian no longer
    reads `alias`, `tag` and `cssclass`. `input` counts as a typo only if it holds a link or a path.

    Fails:

        ==> Kiln.md <==
        ---
        aliaes: [Oven]
        ---

    Passes:

        ==> Kiln.md <==
        ---
        aliases: [Oven]
        task: fire it
        input: gas
        ---
    """
    facts = context.index.facts(path)
    properties = facts.properties
    for name in set(facts.property_names) - _list_configured_names(context.index.config, path):
        meant = find_intended_property(name)
        if meant is None or not _has_telling_value(properties, name):
            continue
        key_item, _ = properties.find_pairs(name)[0]
        key = properties.locate(key_item)
        who = "Obsidian no longer" if name in RETIRED_NAMES else "nothing"
        yield Finding.at(
            path,
            key,
            f'{who} reads the property "{key.text}"',
            help=f'did you mean "{meant}"?',
            subject=name,
            group=name,
            suggestion=str(meant),
        )


def _list_configured_names(config: Config, path: str) -> set[str]:
    """Return the property names that the settings give for a note, which are therefore meant."""
    names = set(config.input_properties)
    for check in config.checks:
        names.update(each.name.lower() for each in check.properties)
    for folder in config.folders_containing(path):
        names.update(name.lower() for name in folder.required_properties)
    return names


def _has_telling_value(properties: Properties, name: str) -> bool:
    """Return whether a property holds something that would be lost if its name were a typo."""
    values = properties.entries(name)
    if name == "input":  # also an ordinary name, as in `input: keyboard`
        return any(_names_a_file(value.text) for value in values)
    return bool(values)


def _names_a_file(text: str) -> bool:
    """Return whether some text holds a link, or looks like a path that is no web address."""
    return any(find_links(text)) or (looks_like_path(text) and not is_url(text))
