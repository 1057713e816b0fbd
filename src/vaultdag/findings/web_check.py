"""What a check of web addresses has found out. The checking itself is in `vaultdag.web`."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from enum import StrEnum
from typing import NamedTuple

from vaultdag.findings.accepted import Identity
from vaultdag.findings.finding import WebCounts
from vaultdag.text import nfc

DEAD_URL = "dead-url"


class Status(StrEnum):
    """Whether an address leads to a page."""

    ALIVE = "alive"
    DEAD = "dead"
    UNKNOWN = "unknown"  # A block, an error or a timeout, none of which shows that it is dead.
    SKIPPED = "skipped"  # It was not fetched, by a setting or for safety.


class Verdict(NamedTuple):
    """An address's status, and the words that say how it was reached."""

    status: Status
    reason: str = ""


class WebCheck(NamedTuple):
    """The verdicts on some notes' addresses, which have no fragments.

    Attributes:
        addresses_by_path: The addresses that were checked in each note.
        verdicts: The verdict on each of those addresses.
        is_partial: Whether only the addresses that a change added were checked.
    """

    addresses_by_path: Mapping[str, Collection[str]]
    verdicts: Mapping[str, Verdict]
    is_partial: bool = False

    @property
    def counts(self) -> WebCounts:
        """How many different addresses have each status."""
        totals = Counter(verdict.status for verdict in self.verdicts.values())
        return WebCounts(
            alive=totals[Status.ALIVE],
            dead=totals[Status.DEAD],
            unknown=totals[Status.UNKNOWN],
            skipped=totals[Status.SKIPPED],
        )

    def list_addresses(self, path: str, *statuses: Status) -> list[str]:
        """Return those of a note's addresses that have one of these statuses."""
        addresses = self.addresses_by_path.get(path, ())
        return [address for address in addresses if self.verdicts[address].status in statuses]


def make_undecided_test(web: WebCheck | None) -> Callable[[Identity], bool]:
    """Return a test for an earlier finding of which a run cannot say whether it is fixed.

    That is a dead link which the run did not try, or could not tell about.
    """
    if web is None or web.is_partial:
        return lambda identity: identity.rule == DEAD_URL
    undecided = {
        Identity(nfc(path), DEAD_URL, nfc(address))
        for path in web.addresses_by_path
        for address in web.list_addresses(path, Status.UNKNOWN, Status.SKIPPED)
    }
    return lambda identity: identity in undecided
