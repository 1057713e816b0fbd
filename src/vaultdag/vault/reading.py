"""The job that a worker runs for each batch of notes."""

from collections.abc import Sequence

from vaultdag.errors import reason
from vaultdag.notes.facts import Dialect
from vaultdag.notes.parse import parse_all
from vaultdag.vault.files import read
from vaultdag.vault.workers import Outcome, Row

_MOST_BYTES_HELD = 8 * 1024 * 1024


def read_facts(dialect: Dialect, jobs: Sequence[Row]) -> list[Outcome]:
    outcomes: dict[str, Outcome] = {}
    held: dict[str, bytes] = {}
    size = 0
    for count, (source, path, _) in enumerate(jobs, 1):
        try:
            held[path] = read(source)
            size += len(held[path])
        except OSError as error:
            outcomes[path] = reason(error)
        if size > _MOST_BYTES_HELD or count == len(jobs):
            outcomes.update(zip(held, map(tuple, parse_all(held, dialect)), strict=True))
            held, size = {}, 0
    return [outcomes[path] for _, path, _ in jobs]
