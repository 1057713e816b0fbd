"""Applying a vault's settings to the rules: which are on, how severe, and where silenced."""

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from vaultdag.errors import ConfigError
from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Rule
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.linter.scope import Scope
from vaultdag.rules.table import RULES, build_rule_table, find_rules, require_known_names
from vaultdag.similarity import find_nearest
from vaultdag.sources.config import FILE_NAME, OFF, Config, RuleSetting
from vaultdag.syntax.facts import MarkerRole
from vaultdag.syntax.properties import PropertyName

_EVERY_RULE = "all"
_MOST_SLIPS = 2  # in a name that is taken for a misspelling


def check_rule_names(
    config: Config, location: str = FILE_NAME, plugins: Sequence[Rule] = ()
) -> None:
    """Raise `ConfigError` if the settings, read from `location`, misspell the name of a rule.

    A name that is like no rule's is let by, since it may be that of a plugin that others load.
    """
    known = _list_rule_names(config, plugins)
    for name in find_missing_rules(config, plugins):
        if meant := find_nearest(name, known, _MOST_SLIPS):
            raise ConfigError(f'{location}: unknown rule "{name}"; did you mean "{meant}"?')


def find_missing_rules(config: Config, plugins: Sequence[Rule]) -> list[str]:
    """Return the names that the settings give a severity, and that no rule has, sorted."""
    names = set(config.rules)
    for folder in config.folders:
        names.update(folder.rules)
    return sorted(names.difference(_list_rule_names(config, plugins)))


def _list_rule_names(config: Config, plugins: Sequence[Rule]) -> list[str]:
    return [*RULES, *(check.name for check in config.checks), *(rule.name for rule in plugins)]


def validate_checks(config: Config) -> None:
    """Raise `ConfigError` if a check has a mistake that can be told without reading the vault."""
    from vaultdag.checks.check import validate_patterns  # most vaults have no checks

    build_rule_table(config)
    for check in config.checks:
        validate_patterns(check)


def list_enabled_rules(config: Config, table: Mapping[str, Rule]) -> list[Rule]:
    """Return the rules that are on in the whole vault or in some folder, in the table's order."""
    return [rule for rule in table.values() if _is_on_anywhere(config, rule)]


def _is_on_anywhere(config: Config, rule: Rule) -> bool:
    """Return whether a rule is on for the vault, or some folder turns it on."""
    if config.rules.get(rule.name) is not OFF:
        return True
    return any(folder.rules.get(rule.name, OFF) is not OFF for folder in config.folders)


def apply_settings(index: Index, rule: Rule, findings: Iterable[Finding]) -> Findings:
    """Yield the findings that the vault wants reported, with their rule, node and severity."""
    return _apply_settings(index, rule, findings, index.config.rules.get(rule.name, rule.severity))


def apply_settings_in_scope(
    index: Index, rule: Rule, findings: Iterable[Finding], scope: Scope
) -> Findings:
    """Do as `apply_settings`, but with a rule that the vault has off on if a scope selects it."""
    if rule.name in scope.select and index.config.rules.get(rule.name) is OFF:
        return _apply_settings(index, rule, findings, rule.severity)
    return apply_settings(index, rule, findings)


def run_disabled_rules(context: Context, scope: Scope, table: Mapping[str, Rule]) -> Findings:
    """Yield the findings of the rules that a scope selects although the vault has them off.

    Raises `UsageError` if the scope selects or ignores a rule that does not exist.
    """
    index = context.index
    selected = find_rules(scope.select, table)
    require_known_names(scope.ignore, table)
    for rule in selected:
        if index.config.rules.get(rule.name) is not OFF:
            continue
        for finding in _apply_settings(index, rule, rule.check_all(context), rule.severity):
            # Where a folder has its own setting, the usual run has dealt with the file.
            folders = index.config.folders_containing(finding.path)
            if not any(rule.name in folder.rules for folder in folders):
                yield finding


def _apply_settings(
    index: Index, rule: Rule, findings: Iterable[Finding], vault_setting: RuleSetting
) -> Findings:
    """Do as `apply_settings`, with `vault_setting` in force wherever no folder has its own."""
    skipped = rule.skipped_files(index)
    silencing = index.files_with(Trait.SILENCES_RULES)
    for path, findings_in_file in groupby(findings, key=lambda finding: finding.path):
        if path in skipped or (rule.needs_valid_properties and path in index.broken):
            continue
        severity = vault_setting
        for folder in index.config.folders_containing(path):  # the innermost comes last, and wins
            severity = folder.rules.get(rule.name, severity)
        silence = _read_silence(index, path, rule) if path in silencing else _NO_SILENCE
        if severity is OFF or silence.is_whole_note:
            continue
        node = index.node_name(path)
        for finding in findings_in_file:
            if finding.line not in silence.lines:
                yield finding._replace(rule=rule.name, node=node, severity=severity)


class _Silence(NamedTuple):
    """Where a note has asked not to be told of one rule's findings."""

    is_whole_note: bool
    lines: Container[int]


_NO_SILENCE = _Silence(is_whole_note=False, lines=())


def _read_silence(index: Index, path: str, rule: Rule) -> _Silence:
    """Return where a note's `vaultdag-ignore` property and comments silence a rule."""
    facts = index.facts(path)
    lines = set()
    for marker in facts.markers:
        if marker.role is MarkerRole.IGNORE_HERE and _covers_rule(marker.text, rule):
            lines.add(marker.line)
        elif marker.role is MarkerRole.IGNORE_BELOW and _covers_rule(marker.text, rule):
            lines.add(marker.line + 1)
    requests = facts.properties.texts(PropertyName.IGNORE)
    return _Silence(any(_covers_rule(request, rule) for request in requests), lines)


def _covers_rule(request: str, rule: Rule) -> bool:
    """Return whether a request to ignore names this rule, says `all`, or names no rule."""
    names = re.findall(r"[\w-]+", request.lower())
    return not names or rule.name in names or _EVERY_RULE in names
