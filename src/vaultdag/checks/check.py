"""Making a rule of a `[[check]]` table."""

from vaultdag.checks.conditions import Condition, Pattern, Where
from vaultdag.checks.explanation import explain_check
from vaultdag.checks.headings import RequiredHeading
from vaultdag.checks.properties import PropertyCheck
from vaultdag.checks.required import find_missing_properties, has_unknown_properties
from vaultdag.checks.selected import selected_key
from vaultdag.errors import ConfigError, UsageError
from vaultdag.findings.accepted import FILE_SUBJECT
from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.note_rule import NoteRule
from vaultdag.findings.recording_vault import RecordingVault
from vaultdag.findings.rule import Findings, Fix
from vaultdag.sources.check_config import CheckConfig, describe_mistake
from vaultdag.sources.config import FILE_NAME, Severity
from vaultdag.syntax.facts import FileFacts, LinkFlag
from vaultdag.syntax.file_names import name_of, without_md
from vaultdag.syntax.properties import Properties
from vaultdag.text import nfc


def make_check_rule(config: CheckConfig) -> NoteRule:
    """Return the rule that a check describes. Raise ConfigError if an expression is faulty."""
    try:
        check = _Check(config)
    except UsageError as error:
        raise _make_error(config, error) from None
    return NoteRule(
        config.name,
        Severity(config.severity),
        check.check,
        docstring=explain_check(config),
        identity=repr(config),
        options={"fixes": check.list_fixes},
    )


def validate_patterns(config: CheckConfig) -> None:
    """Raise ConfigError if one of a check's regular expressions is invalid.

    `make_check_rule` leaves this out, because compiling one needs a library that is slow to import.
    """
    sources = [config.file_name, *(each.pattern for each in config.properties)]
    try:
        for source in filter(None, sources):
            Pattern(source).is_found_in("")
    except UsageError as error:
        raise _make_error(config, error) from None


def _make_error(config: CheckConfig, error: UsageError) -> ConfigError:
    return ConfigError(f"{FILE_NAME}: {describe_mistake(config.name, error)}")


class _Check:
    """A check whose expressions have been parsed."""

    def __init__(self, config: CheckConfig) -> None:
        self._config = config
        self._where = None if config.where is None else Where(config.where)
        self._file_name = None if config.file_name is None else Pattern(config.file_name)
        self._links_to = None if config.links_to is None else Condition(config.links_to)
        self._assertions = [Condition(source) for source in config.assertions]
        self._headings = [RequiredHeading(written) for written in config.headings]
        self._required = [each.name for each in config.properties if each.is_required]
        self._properties = [
            PropertyCheck(config.name, each) for each in config.properties if each.limits_values
        ]

    def check(self, vault: RecordingVault, path: str) -> Findings:
        """Yield a note's findings, if the check selects it."""
        try:
            if self._where and not self._where.selects(vault, path):
                return
            vault.note_read(selected_key(self._config.name))
            facts = vault.index.facts(path)
            if has_unknown_properties(facts):
                return
            for finding in self._check_requirements(vault, path, facts):
                advice = " ".join(filter(None, (finding.help, self._config.message)))
                yield finding._replace(help=advice or None)
        except UsageError as error:
            raise _make_error(self._config, error) from None

    def list_fixes(self, context: Context, finding: Finding, data: bytes) -> list[Fix]:
        """Return the fixes that put an allowed value in place of a wrong one."""
        properties = context.index.facts(finding.path).properties
        return [
            fix for each in self._properties for fix in each.list_fixes(finding, data, properties)
        ]

    def _check_requirements(self, vault: RecordingVault, path: str, facts: FileFacts) -> Findings:
        """Yield a finding for each requirement of the check that a note fails."""
        if self._file_name:
            yield from _check_file_name(path, self._file_name)
        if self._headings and (outline := facts.outline):
            for heading in self._headings:
                yield from heading.check(vault.index, path, outline.headings)
        if self._links_to:
            yield from _check_links(vault, path, facts, self._links_to)
        for assertion in self._assertions:
            yield from _check_assertion(vault, path, facts, assertion)
        if self._required or self._properties:
            properties = vault.unpack_properties(facts) if facts.fault is None else Properties()
            yield from find_missing_properties(path, properties, self._required)
            for property_check in self._properties:
                yield from property_check.check(vault, path, properties)


def _check_file_name(path: str, pattern: Pattern) -> Findings:
    """Yield a finding if a pattern is not found in a note's name."""
    name = nfc(without_md(name_of(path)))
    if not pattern.is_found_in(name):
        message = f'the file name should match /{pattern.source}/, and is "{name}"'
        yield Finding.at(path, None, message, subject="file name", group="file name")


def _check_links(
    vault: RecordingVault, path: str, facts: FileFacts, condition: Condition
) -> Findings:
    """Yield a finding at each link that reaches another file, for which a condition fails."""
    failures = {}  # by the target as it is written, the file that it reaches and what is wrong
    for target in facts.targets:
        file = vault.resolve(target, path)
        if file is None or file == path:
            continue
        if reason := condition.explain_failed_link(vault, file, source=path):
            failures[target] = (file, reason)
    if not failures:
        return
    for link in facts.links_to(failures):
        if not link.has(LinkFlag.UNSEEN):
            file, reason = failures[link.target]
            verb = "embed" if link.has(LinkFlag.EMBED) else "link to"
            message = f"this note should not {verb} {file}, for which {reason}"
            yield Finding.at(path, link, message, subject=FILE_SUBJECT + file, group=file)


def _check_assertion(
    vault: RecordingVault, path: str, facts: FileFacts, assertion: Condition
) -> Findings:
    """Yield a finding if an assertion fails, at the value of the first property that it names."""
    reason = assertion.explain_failure(vault, path, this=path)
    if reason is None:
        return
    properties = facts.properties
    names = assertion.list_named_properties()
    entries = (entry for name in names for entry in properties.entries(name.lower()))
    yield Finding.at(
        path,
        next(entries, None),
        f"{reason} for this note",
        subject=f"assert: {assertion.shown}",
        group=assertion.shown.strip("`"),
    )
