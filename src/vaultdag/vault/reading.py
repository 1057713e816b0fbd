"""The job that a worker runs for each note."""

from vaultdag.notes.parse import parse
from vaultdag.vault.files import Source, read
from vaultdag.vault.workers import Row


def read_facts(source: Source, path: str, _: None) -> Row:
    return tuple(parse(read(source), path))
