"""What a rule is given to look at."""

from collections.abc import Callable
from datetime import date
from typing import TypeVar, cast

from vaultdag.findings.finding import Finding
from vaultdag.index.index import Index
from vaultdag.index.links import Edge, links_in
from vaultdag.sources.renames import MoveHistory
from vaultdag.syntax.facts import Link, LinkFlag

Result = TypeVar("Result")


class Context:
    """The vault as the rules see it during one run. It must not outlive a change to the index.

    Attributes:
        index: The vault's index.
        moves: Where files have gone, as far as git and the review ledger know.
        today: The date to go by, if it is not the clock's.
        has_unopened_notes: Whether some note or folder could not be opened. It may hold any link
            or key, so a rule must not then report that something is absent from the whole vault.
    """

    def __init__(self, index: Index, moves: MoveHistory, today: date | None = None) -> None:
        self.index = index
        self.moves = moves
        self.today = today
        self.has_unopened_notes = index.has_unopened_notes
        self._computed: dict[object, object] = {}
        # Findings come file by file, so only the links of the last file asked about are kept.
        self._last_path: str | None = None
        self._links_by_start: dict[int, Link] = {}

    def compute_once(self, compute: Callable[[Index], Result]) -> Result:
        """Return `compute(index)`, calling it only the first time that it is asked for.

        This is how a rule keeps work from one file to the next, or shares it with another rule.
        """
        if compute not in self._computed:
            self._computed[compute] = compute(self.index)
        return cast(Result, self._computed[compute])

    def links_to_check(self, path: str) -> list[Edge]:
        """Return the links in a file that can be reported as links, each with what it reaches.

        Those in input properties are left out, since they are checked as inputs.
        """
        return links_in(self.index, path, without=LinkFlag.QUIET, include_inputs=False)

    def link_at(self, finding: Finding) -> Link | None:
        """Return the link that begins where a finding does, if there is one."""
        if finding.path != self._last_path:
            links = self.index.facts(finding.path).links
            self._links_by_start = {link.start: link for link in links}
            self._last_path = finding.path
        return self._links_by_start.get(finding.start)
