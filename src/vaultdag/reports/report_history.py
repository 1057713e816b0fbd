"""The counts of past runs of `nightly --report`, which are kept on this machine for its chart."""

from typing import NamedTuple

from vaultdag.write.local_state import load_local, save_local

_FILE_NAME = "counts.json"
_MAX_RUNS = 90


class RunCounts(NamedTuple):
    """What one run found. `to_review` is None if the vault had no reviews."""

    date: str
    to_review: int | None
    errors: int
    warnings: int


def record_run(root: str, counts: RunCounts) -> list[RunCounts]:
    """Add a run to a vault's history, and return the history, oldest first.

    A run that finds the same as the last one on the same day adds nothing.
    """
    runs = []
    for row in load_local(root, _FILE_NAME, list):
        match row:
            case [str(), int() | None, int(), int()]:
                runs.append(RunCounts(*row))
    if runs[-1:] != [counts]:
        runs.append(counts)
    runs = runs[-_MAX_RUNS:]
    save_local(root, _FILE_NAME, [list(run) for run in runs])
    return runs
