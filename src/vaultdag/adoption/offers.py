"""The settings that `init` offers but never makes unasked, with what each would change."""

from collections.abc import Sequence

from vaultdag.adoption.results import Offer, OfferKind
from vaultdag.findings.finding import Finding
from vaultdag.index.refresh import fork_with_settings
from vaultdag.linter.hotspots import find_hotspots, make_exclude_pattern
from vaultdag.linter.linter import Linter
from vaultdag.linter.scope import Scope
from vaultdag.properties.results import SuggestedCheck
from vaultdag.properties.selection import NoteChoice
from vaultdag.properties.suggestions import suggest_checks
from vaultdag.sources.check_config import parse_checks
from vaultdag.sources.config import Config, Severity
from vaultdag.sources.toml_values import TomlTable


def find_offers(linter: Linter, findings: Sequence[Finding], raw_folder: str | None) -> list[Offer]:
    """Return the settings worth offering to a vault with these findings.

    `raw_folder` is a folder of raw sources, which is worth excluding even if it is no hotspot.
    """
    offers = []
    if unwritten := sum(finding.is_unwritten for finding in findings):
        offers.append(Offer(OfferKind.ALLOW_UNWRITTEN, findings=unwritten))
    offers += _offer_exclusions(linter, findings, raw_folder)
    if not linter.index.config.checks:
        offers += _offer_checks(linter, findings)
    return offers


def _offer_exclusions(
    linter: Linter, findings: Sequence[Finding], raw_folder: str | None
) -> list[Offer]:
    """Return an offer for each place whose exclusion would leave fewer findings."""
    config = linter.index.config
    places = [place.path for place in find_hotspots(linter.index, findings, Scope()).places]
    if raw_folder:
        places = [raw_folder, *(place for place in places if not place.startswith(raw_folder))]

    offers = []
    for place in places:
        pattern = make_exclude_pattern(place)
        left = _count_findings(linter, config._replace(exclude=(*config.exclude, pattern)))
        if left < len(findings):
            removed = len(findings) - left
            offers.append(Offer(OfferKind.EXCLUDE, removed, names=(place,), pattern=pattern))
    return offers


def _offer_checks(linter: Linter, findings: Sequence[Finding]) -> list[Offer]:
    """Return an offer of the checks that `properties --suggest` prints, if it prints any."""
    suggested = suggest_checks(linter.index, NoteChoice(), linter.rules)
    if not suggested:
        return []
    checks = parse_checks([_make_table(check) for check in suggested], list(Severity))
    added = _count_findings(linter, linter.index.config._replace(checks=checks)) - len(findings)
    return [Offer(OfferKind.CHECKS, added, names=tuple(check.name for check in suggested))]


def _make_table(check: SuggestedCheck) -> TomlTable:
    """Return a suggested check as it would be read from vaultdag.toml."""
    table: dict[str, object] = {"name": check.name, "properties": check.properties}
    if check.where is not None:
        table["where"] = check.where
    return table


def _count_findings(linter: Linter, config: Config) -> int:
    """Return how many findings the vault would have under other settings."""
    index = fork_with_settings(linter.index, linter.index.settings._replace(config=config))
    return len(linter.for_index(index).lint(Scope()).findings)
