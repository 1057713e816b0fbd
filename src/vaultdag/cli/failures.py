"""Errors that must not stop a run over several vaults."""

from collections.abc import Iterator
from contextlib import contextmanager

from vaultdag.cli.output import print_problem
from vaultdag.errors import VaultdagError


class Failures:
    """The messages of the errors that a run has met and carried on from."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    @contextmanager
    def caught(self, subject: str) -> Iterator[None]:
        """Print and keep any expected error in a block, naming `subject`, instead of raising it."""
        try:
            yield
        except VaultdagError as error:
            message = error.message_about(subject)
            self.messages.append(message)
            print_problem(message)
