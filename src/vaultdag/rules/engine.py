"""Running rules over a vault, with its exclusions, silences and severities."""

from collections.abc import Collection, Iterator

from vaultdag.errors import ConfigError, UsageError
from vaultdag.notes.facts import Role
from vaultdag.rules._links import has_a_past
from vaultdag.rules.finding import Finding
from vaultdag.rules.rule import Rule
from vaultdag.rules.silence import Silences
from vaultdag.rules.table import RULES, rules_named
from vaultdag.vault.config import FILE_NAME, OFF, Config
from vaultdag.vault.discovery import is_hidden
from vaultdag.vault.vault import Vault, per_vault

# Their evidence lies in the properties, which in a broken note are only guessed at.
_NEED_PROPERTIES = {
    "unknown-input",
    "untracked-input",
    "cycle",
    "source-has-inputs",
    "note-feeds-non-sink",
    "orphan",
    "invalid-node",
}
_silences = per_vault(Silences)


def check_rule_names(config: Config, location: str = FILE_NAME) -> None:
    try:
        rules_named([*config.rules, *(name for folder in config.folders for name in folder.rules)])
    except UsageError as error:
        raise ConfigError(f"{location}: {error}") from None


def chosen_rules(config: Config, select: Collection[str], ignore: Collection[str]) -> list[Rule]:
    """In the table's order. Selecting a rule runs it even if the configuration has turned it off."""
    rules_named([*select, *ignore])
    off = {name for name, severity in config.rules.items() if severity == OFF}
    off -= {name for folder in config.folders for name, severity in folder.rules.items() if severity != OFF}
    names = [name for name in RULES if (name in select if select else name not in off) and name not in ignore]
    return [RULES[name] for name in names]


def run_rule(vault: Vault, rule: Rule, *, selected: bool = False) -> Iterator[Finding]:
    config, name, silences = vault.config, rule.name, _silences(vault)
    usual = config.rules.get(name, rule.severity)
    usual = rule.severity if usual == OFF and selected else usual
    varies = any(name in folder.rules for folder in config.folders)
    skipped = vault.excluded if name == "sync-conflict" else vault.unchecked
    skipped = {*skipped, *vault.broken} if name in _NEED_PROPERTIES else skipped
    last_path = node = ""
    for finding in rule.check(vault):
        path, severity = finding.path, usual
        if varies:
            severity = [usual, *(f.rules[name] for f in config.folders_over(path) if name in f.rules)][-1]
        if (
            severity == OFF
            or path in skipped
            or (path in silences.paths and silences.cover(path, finding.line, name))
        ):
            continue
        if path != last_path:
            last_path, node = path, vault.graph.declared.get(path, ("",))[0] or vault.graph.key_of(path)
        yield tuple.__new__(Finding, (*finding[:-3], name, severity, node))


def run_rules(vault: Vault, select: Collection[str], ignore: Collection[str]) -> list[Finding]:
    rules = chosen_rules(vault.config, select, ignore)
    return sorted(found for rule in rules for found in run_rule(vault, rule, selected=bool(select)))


def depends_only_on_the_walk(vault: Vault) -> bool:
    """False if findings also depend on files under `roots`, on reviews and the date, or on a failed read."""
    shows_status = any(
        "status" in m.text.lower() for ms in vault.marked(Role.DIAGRAM_START).values() for m in ms
    )
    unopened = vault.marked(Role.UNOPENED, everywhere=True).keys() - vault.files.faults.keys()
    entries = (found.target for inputs in vault.graph.entries.values() for found in inputs)
    return not (
        has_a_past(vault) or vault.config.roots or shows_status or unopened or any(map(is_hidden, entries))
    )
