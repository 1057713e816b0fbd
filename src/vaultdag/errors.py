"""Problems that a user can put right. The command line prints one as a line and exits 2."""

from collections.abc import Iterator
from contextlib import contextmanager


class VaultdagError(Exception):
    """The base of every expected error."""

    @classmethod
    @contextmanager
    def for_os_errors(cls, subject: str, advice: str = "") -> Iterator[None]:
        """An error of the system is raised as this one, with its subject and its cause."""
        try:
            yield
        except OSError as error:
            raise cls(f"{subject}: {reason(error)}{advice}") from None

    def about(self, subject: str) -> str:
        """The message, naming its subject, for a run over several."""
        return (
            str(self) if str(self).startswith(subject) or subject == "." else f"{subject}: {self}"
        )


class UsageError(VaultdagError):
    """A path, name or option that makes no sense."""


class NoSuchNoteError(UsageError):
    """A name that no note has."""


class ConfigError(VaultdagError):
    """A fault in vaultdag.toml."""


class StateError(VaultdagError):
    """Stored state that is damaged, newer than this version, or out of reach."""


class RefusedError(VaultdagError):
    """A write that was declined or that failed. Nothing was lost."""


def reason(error: OSError) -> str:
    """The system's words for an error, without its number and path."""
    return (error.strerror or str(error)).lower()
