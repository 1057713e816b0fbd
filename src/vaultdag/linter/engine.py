"""Running rules, with the vault's exclusions, silences and severities."""

import re
from collections.abc import Iterable
from collections.abc import Set as AbstractSet

from vaultdag.errors import ConfigError, UsageError
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Context, Findings, Rule
from vaultdag.index.index import Index
from vaultdag.rules.table import RULES, rules_named
from vaultdag.sources.config import FILE_NAME, OFF, Config
from vaultdag.syntax.facts import Role
from vaultdag.syntax.properties import Name

_WHOLE_NOTE = 0
_EVERY_RULE = "all"
_SILENCERS = (Name.IGNORE, Role.IGNORE_HERE, Role.IGNORE_BELOW)


def check_rule_names(config: Config, location: str = FILE_NAME) -> None:
    try:
        rules_named([*config.rules, *(name for folder in config.folders for name in folder.rules)])
    except UsageError as error:
        raise ConfigError(f"{location}: {error}") from None


def enabled_rules(config: Config) -> list[Rule]:
    """In the table's order."""
    off = {name for name, severity in config.rules.items() if severity == OFF}
    off -= {
        name
        for folder in config.folders
        for name, severity in folder.rules.items()
        if severity != OFF
    }
    return [rule for name, rule in RULES.items() if name not in off]


def check(context: Context, rule: Rule, paths: AbstractSet[str] | None = None) -> Findings:
    """What a rule says of some files, or of all, before it is judged."""
    index = context.index
    if not rule.traits:  # so it is of the whole vault
        yield from rule.check(context)
        return
    sets = map(index.filed.of, rule.traits)
    having = set[str]().union(*(sets if paths is None else (found & paths for found in sets)))
    for path in having - rule.unchecked(index):
        yield from rule.check(context, path)


def judged(
    index: Index, rule: Rule, findings: Iterable[Finding], *, is_selected: bool = False
) -> Findings:
    """Those that count, with their rule, severity and node. Selecting a rule runs it even if it is off."""
    config, name = index.config, rule.name
    usual = config.rules.get(name, rule.severity)
    usual = rule.severity if usual == OFF and is_selected else usual
    unchecked = rule.unchecked(index)
    last_path, severity, node, silenced = None, usual, "", set[int]()
    for finding in findings:
        if (path := finding.path) != last_path:
            is_skipped = path in unchecked or (rule.trusts_properties and path in index.broken)
            severities = [
                usual,
                *(f.rules[name] for f in config.folders_over(path) if name in f.rules),
            ]
            last_path, severity = path, OFF if is_skipped else severities[-1]
            node = index.declared.get(path, ("",))[0] or index.key_of(path)
            silenced = _silenced_lines(index, path, name)
        if severity != OFF and not (silenced and silenced & {_WHOLE_NOTE, finding.line}):
            yield Finding(*finding[:-3], name, severity, node)


def _silenced_lines(index: Index, path: str, rule: str) -> set[int]:
    """Where a note has asked not to get a rule's findings, by a property or a comment."""
    if not any(path in index.filed.of(trait) for trait in _SILENCERS):
        return set()
    facts = index.facts(path)
    requests = [(_WHOLE_NOTE, text) for text in facts.properties.texts(Name.IGNORE)]
    comments = (marker for marker in facts.markers if marker.role in _SILENCERS)
    requests += [
        (marker.line + (marker.role == Role.IGNORE_BELOW), marker.text) for marker in comments
    ]
    named = ((line, re.findall(r"[\w-]+", text.lower())) for line, text in requests)
    return {line for line, rules in named if not rules or rule in rules or _EVERY_RULE in rules}
