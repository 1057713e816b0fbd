"""What a rule is."""

from collections.abc import Callable, Iterable, Iterator
from textwrap import dedent
from typing import Any, NamedTuple

from vaultdag.index.index import Index
from vaultdag.rules.context import Context
from vaultdag.rules.finding import Finding
from vaultdag.write.splice import Splice


class Remedy(NamedTuple):
    """One way to mend a finding, as splices of its file. A fixable finding's first is the right one."""

    title: str
    splices: list[Splice]


Fix = Callable[[Context, Finding, bytes], list[Remedy]]


class Rule(NamedTuple):
    name: str
    severity: str
    check: Callable[..., Iterator[Finding]]
    fix: Fix | None = None
    traits: tuple[str, ...] = ()  # it checks each file that has one, whenever that file is in the delta
    needs: Callable[[Index], Iterable[str]] | None = None  # or the whole vault, on these topics of the delta
    trusts_properties: bool = False  # so it says nothing of a broken note, whose properties are guessed at
    checks_copies: bool = False  # a sync conflict's copy is otherwise left alone
    records: Callable[[Context, list[Finding]], Any] | None = None  # a fix's change to shared state

    @property
    def explanation(self) -> str:
        """A line of summary, why it matters, and a failing and a passing vault, which the tests run."""
        summary, _, rest = (self.check.__doc__ or "").partition("\n")
        return f"{summary}\n{dedent(rest)}".strip()

    @property
    def description(self) -> str:
        """The explanation without its examples, as one paragraph."""
        return " ".join(self.explanation.partition("Fails:")[0].split())

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]


def file_rule(
    name: str, severity: str, *traits: str, **options: Any
) -> Callable[[Callable[[Context, str], Iterator[Finding]]], Rule]:
    return lambda check: Rule(name, severity, check, traits=traits, **options)


def vault_rule(
    name: str, severity: str, *topics: str, **options: Any
) -> Callable[[Callable[[Context], Iterator[Finding]]], Rule]:
    """It is also run again when a file that it has reported is in the delta."""
    options.setdefault("needs", lambda _: topics)
    return lambda check: Rule(name, severity, check, **options)
