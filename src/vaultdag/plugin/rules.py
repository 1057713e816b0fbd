"""The decorators that make a rule of a function that checks one `Note`."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal

from vaultdag.findings.context import Context
from vaultdag.findings.rule import FileRule, Findings, Selectors
from vaultdag.plugin.note import Note, Vault
from vaultdag.plugin.problems import Problem
from vaultdag.sources.config import Severity

if TYPE_CHECKING:
    from vaultdag.plugin.running import PluginRule

Check = Callable[[Note], Iterable[Problem] | None]
SeverityName = Literal["error", "warning", "hint"]

_NAME = r"[a-z0-9][a-z0-9_-]*"  # what an ignore comment and `--select` can spell


def rule(name: str, severity: SeverityName = "warning") -> Callable[[Check], "PluginRule"]:
    """Return a decorator that makes a rule of a function, which yields one note's problems.

    The function's docstring is the rule's documentation. Raise `ValueError` for a name that is not
    lower-case letters, digits, `-` and `_`, or for an unknown severity.
    """
    from vaultdag.plugin.running import PluginRule  # slow to import, and no built-in rule needs it

    if not isinstance(name, str):
        raise TypeError('a rule needs a name, as in @rule("my-rule", "warning")')
    if not re.fullmatch(_NAME, name) or name == "all":
        raise ValueError(f'"{name}" cannot name a rule; use lower-case words joined by "-"')
    if severity not in tuple(Severity):
        raise ValueError(f'the severity of "{name}" must be one of {", ".join(Severity)}')
    return lambda check: PluginRule(name, Severity(severity), check)


def built_in_rule(
    name: str, severity: SeverityName, *, files_with: Selectors
) -> Callable[[Check], FileRule]:
    """Do as `rule`, for one of vaultdag's own that looks only at the note that it is given.

    Nothing then needs recording, and only the files that match one of `files_with` are checked. So
    the rule costs a vault nothing where it has nothing to say. It offers no fixes.
    """

    def decorate(check: Check) -> FileRule:
        def check_file(context: Context, path: str) -> Findings:
            for problem in check(Note(Vault(context.index), path)) or ():
                yield problem.finding

        check_file.__doc__ = check.__doc__
        return FileRule(name, Severity(severity), check_file, files_with, {})

    return decorate
