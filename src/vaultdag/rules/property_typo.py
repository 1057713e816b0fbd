from vaultdag.findings.finding import WARNING, Finding
from vaultdag.findings.rule import Context, Findings, Remedy, file_rule
from vaultdag.index.terms import Trait
from vaultdag.syntax.file_names import looks_like_path
from vaultdag.syntax.links import is_url, links_in_text
from vaultdag.syntax.typos import RETIRED, meant_property
from vaultdag.write.splice import Splice


def _fix(context: Context, finding: Finding, data: bytes) -> list[Remedy]:
    if not finding.suggestion or finding.suggestion in context.index.facts(finding.path).names:
        return []
    rename = Splice(finding.start, finding.end, finding.suggestion.encode())
    return [Remedy(f"rename it to {finding.suggestion}", [rename])]


@file_rule("property-typo", WARNING, Trait.MISNAMED, fix=_fix, trusts_properties=True)
def property_typo(context: Context, path: str) -> Findings:
    """A near miss of a property that Obsidian or vaultdag reads, so that neither does.

    Those are `aliases`, `tags`, `cssclasses`, `inputs`, `review-every`, `index-of` and
    `vaultdag-ignore`. Obsidian no longer reads `alias`, `tag` and `cssclass`. `input` is a
    typo only where it holds a link or a path.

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
    config, facts = context.index.config, context.index.facts(path)
    required = (name.lower() for folder in config.folders_over(path) for name in folder.require)
    chosen, properties = {*config.input_properties, *required}, facts.properties
    for name in set(facts.names) - chosen:
        meant = meant_property(name)
        values = properties.entries(name) if meant else []
        if values and (name != "input" or any(_names_a_file(value.text) for value in values)):
            key = properties.value(properties.named(name)[0][0])
            reader = "Obsidian no longer" if name in RETIRED else "nothing"
            message = f'{reader} reads the property "{key.text}"'
            yield Finding.at(path, key, message, f'did you mean "{meant}"?', name).because(
                name, meant
            )


def _names_a_file(text: str) -> bool:
    return any(links_in_text(text)) or (looks_like_path(text) and not is_url(text))
