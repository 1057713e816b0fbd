"""The exit codes of the command line."""

from enum import IntEnum


class ExitCode(IntEnum):
    """How a command ended."""

    CLEAN = 0
    FOUND = 1  # There are findings, or notes that are not fresh.
    PROBLEM = 2  # A usage, configuration or state problem, or a refused edit.
    BUG = 3
    INTERRUPTED = 130
    BROKEN_PIPE = 141


def exit_code_for(*, has_found: bool) -> ExitCode:
    """Return `FOUND` if a command has something to report, or else `CLEAN`."""
    return ExitCode.FOUND if has_found else ExitCode.CLEAN
