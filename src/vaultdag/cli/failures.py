"""Errors that must not stop a run over several vaults."""

from collections.abc import Iterator
from contextlib import contextmanager

from vaultdag.cli.output import print_problem
from vaultdag.errors import VaultdagError
from vaultdag.masking.secrets import mask_secrets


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
            # An error may quote a file, and this one is bound for a mail or a report.
            message = error.message_about(subject)
            prefix = subject if message.startswith(subject) else ""
            message = prefix + mask_secrets(message.removeprefix(prefix))
            self.messages.append(message)
            print_problem(message)
