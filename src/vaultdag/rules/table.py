"""The table of the built-in rules, and that of all the rules of one vault."""

from collections.abc import Collection, Iterable, Mapping

from vaultdag.errors import ConfigError, UsageError
from vaultdag.findings.rule import Rule
from vaultdag.rules.ambiguous_link import ambiguous_link
from vaultdag.rules.broken_anchor import broken_anchor
from vaultdag.rules.broken_embed import broken_embed
from vaultdag.rules.broken_footnote import broken_footnote
from vaultdag.rules.broken_link import broken_link
from vaultdag.rules.broken_query import broken_query
from vaultdag.rules.cycle import cycle
from vaultdag.rules.dead_url import dead_url
from vaultdag.rules.duplicate_block import duplicate_block
from vaultdag.rules.duplicate_key import duplicate_key
from vaultdag.rules.duplicate_note import duplicate_note
from vaultdag.rules.edited_diagram import edited_diagram
from vaultdag.rules.empty_note import empty_note
from vaultdag.rules.incomplete_index import incomplete_index
from vaultdag.rules.invalid_base import invalid_base
from vaultdag.rules.invalid_frontmatter import invalid_frontmatter
from vaultdag.rules.invalid_node import invalid_node
from vaultdag.rules.missing_property import missing_property
from vaultdag.rules.note_feeds_non_sink import note_feeds_non_sink
from vaultdag.rules.orphan import orphan
from vaultdag.rules.outdated_diagram import outdated_diagram
from vaultdag.rules.property_not_list import property_not_list
from vaultdag.rules.property_type import property_type
from vaultdag.rules.property_typo import property_typo
from vaultdag.rules.source_has_inputs import source_has_inputs
from vaultdag.rules.sync_conflict import sync_conflict
from vaultdag.rules.tag_variant import tag_variant
from vaultdag.rules.unclosed_fence import unclosed_fence
from vaultdag.rules.unknown_input import unknown_input
from vaultdag.rules.unlinked_note import unlinked_note
from vaultdag.rules.unmatched_query import unmatched_query
from vaultdag.rules.unpaired_marker import unpaired_marker
from vaultdag.rules.unportable_name import unportable_name
from vaultdag.rules.unquoted_link import unquoted_link
from vaultdag.rules.unreadable_file import unreadable_file
from vaultdag.rules.untracked_input import untracked_input
from vaultdag.rules.unused_attachment import unused_attachment
from vaultdag.rules.unused_check import unused_check
from vaultdag.similarity import did_you_mean
from vaultdag.sources.config import FILE_NAME, Config

# By name. `--fix` goes in this order, so that a fix sees the result of those above it.
RULES: dict[str, Rule] = {
    rule.name: rule
    for rule in (
        invalid_frontmatter,
        unquoted_link,
        unknown_input,
        cycle,
        duplicate_key,
        source_has_inputs,
        note_feeds_non_sink,
        orphan,
        invalid_node,
        unreadable_file,
        broken_embed,
        broken_link,
        broken_anchor,
        dead_url,
        invalid_base,
        broken_query,
        incomplete_index,
        outdated_diagram,
        edited_diagram,
        unpaired_marker,
        sync_conflict,
        missing_property,
        property_typo,
        property_type,
        property_not_list,
        untracked_input,
        tag_variant,
        broken_footnote,
        duplicate_block,
        unclosed_fence,
        unportable_name,
        empty_note,
        duplicate_note,
        unlinked_note,
        unused_attachment,
        ambiguous_link,
        unmatched_query,
        unused_check,
    )
}


def build_rule_table(config: Config, plugins: Iterable[Rule] = ()) -> dict[str, Rule]:
    """Return a vault's rules by name: those that are built in, its checks, and then any plugins.

    Raises `ConfigError` if a check has a mistake, or two rules have one name.
    """
    table = dict(RULES)
    for check in config.checks:
        from vaultdag.checks.check import make_check_rule  # most vaults have no checks

        if check.name in table:
            raise ConfigError(
                f'{FILE_NAME}: the check "{check.name}" has the name of a built-in rule; '
                "choose another"
            )
        table[check.name] = make_check_rule(check)
    for plugin in plugins:
        if plugin.name in table:
            raise ConfigError(
                f'a plugin\'s rule is called "{plugin.name}", as another rule is; rename one'
            )
        table[plugin.name] = plugin
    return table


def find_rules(names: Collection[str], table: Mapping[str, Rule]) -> list[Rule]:
    """Return the rules with these names. Raises `UsageError` for the first that is unknown."""
    require_known_names(names, table)
    return [table[name] for name in names]


def require_known_names(names: Iterable[str], known: Collection[str]) -> None:
    """Raise `UsageError` for the first name that no rule has, and suggest the nearest."""
    for name in names:
        if name not in known:
            raise UsageError(f'unknown rule "{name}"{did_you_mean(name, known)}')


def rules_by_severity(table: Mapping[str, Rule] = RULES) -> list[Rule]:
    """Return a table's rules, with those whose default severity is most serious first."""
    return sorted(table.values(), key=lambda rule: rule.severity.rank)
