"""The job that a worker runs for each note."""

from vaultdag.notes.facts import Dialect
from vaultdag.notes.parse import parse
from vaultdag.vault.files import Source, read
from vaultdag.vault.workers import Row


def read_facts(dialect: Dialect, source: Source, path: str, _: None) -> Row:
    return tuple(parse(read(source), path, dialect))
