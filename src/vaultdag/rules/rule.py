"""What a rule is."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from vaultdag.rules.finding import Finding
from vaultdag.vault.vault import Vault

if TYPE_CHECKING:
    from vaultdag.edits.splice import Splice


class Remedy(NamedTuple):
    """One way to mend a finding, as splices of its file. A fixable finding's first is the right one."""

    title: str
    splices: "list[Splice]"


Check = Callable[[Vault], Iterator[Finding]]
Fix = Callable[[Vault, Finding, bytes], list[Remedy]]


class Rule(NamedTuple):
    name: str
    severity: str
    check: Check
    fix: Fix | None

    @property
    def explanation(self) -> str:
        """A line of summary, why it matters, and a failing and a passing vault, which the tests run."""
        from inspect import cleandoc

        return cleandoc(self.check.__doc__ or "")

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]


def rule(name: str, severity: str, fix: Fix | None = None) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, severity, check, fix)
