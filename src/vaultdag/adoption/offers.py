"""The settings that `init` offers but never makes unasked, with what each would change."""

from collections.abc import Sequence

from vaultdag.adoption.results import Offer, OfferKind
from vaultdag.checks.check import make_check_rule
from vaultdag.findings.finding import Finding
from vaultdag.index.index import Index
from vaultdag.linter.hotspots import find_hotspots, make_exclude_pattern
from vaultdag.linter.linter import Linter
from vaultdag.linter.scope import Scope
from vaultdag.properties.results import SuggestedCheck
from vaultdag.properties.selection import NoteChoice
from vaultdag.properties.suggestions import suggest_checks
from vaultdag.sources.check_config import parse_checks
from vaultdag.sources.config import Severity
from vaultdag.sources.toml_values import TomlTable


def find_offers(linter: Linter, findings: Sequence[Finding], raw_folder: str | None) -> list[Offer]:
    """Return the settings worth offering to a vault with these findings.

    `raw_folder` is a folder of raw sources, which is worth excluding even if it is no hotspot.
    """
    offers = []
    if unwritten := sum(finding.is_unwritten for finding in findings):
        offers.append(Offer(OfferKind.ALLOW_UNWRITTEN, findings=unwritten))
    offers += _offer_exclusions(linter.index, findings, raw_folder)
    if not linter.index.config.checks:
        offers += _offer_checks(linter)
    return offers


def _offer_exclusions(
    index: Index, findings: Sequence[Finding], raw_folder: str | None
) -> list[Offer]:
    """Return an offer to exclude each hotspot, and the folder of raw sources."""
    places = [place.path for place in find_hotspots(index, findings, Scope()).places]
    if raw_folder:
        places = [raw_folder, *(place for place in places if not place.startswith(raw_folder))]

    offers = []
    for place in places:
        held = Scope([place.removesuffix("/")]).filter(list(findings))
        pattern = make_exclude_pattern(index, place)
        offers.append(Offer(OfferKind.EXCLUDE, len(held), names=(place,), pattern=pattern))
    return offers


def _offer_checks(linter: Linter) -> list[Offer]:
    """Return an offer of the checks that `properties --suggest` prints, if it prints any."""
    suggested = suggest_checks(linter.index, NoteChoice(), linter.rules)
    if not suggested:
        return []
    checks = parse_checks([_make_table(check) for check in suggested], list(Severity))
    # They are run as plugins are, since new settings would have the whole index built again.
    rules = [make_check_rule(check) for check in checks]
    checked = Linter(linter.index.fork(), plugins=rules).lint(Scope())
    added = sum(finding.rule in checked.own_rules for finding in checked.findings)
    return [Offer(OfferKind.CHECKS, added, names=tuple(check.name for check in suggested))]


def _make_table(check: SuggestedCheck) -> TomlTable:
    """Return a suggested check as it would be read from vaultdag.toml."""
    table: dict[str, object] = {"name": check.name, "properties": check.properties}
    if check.where is not None:
        table["where"] = check.where
    return table
