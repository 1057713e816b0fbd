"""Problems that a user can put right. The command line prints one as a line and exits 2."""

from collections.abc import Iterator
from contextlib import contextmanager


class VaultdagError(Exception):
    """The base of every expected error."""

    @classmethod
    @contextmanager
    def for_os_errors(cls, subject: str, advice: str = "") -> Iterator[None]:
        """Raise this class in place of any `OSError` in a block, naming `subject` and the cause."""
        try:
            yield
        except OSError as error:
            raise cls(f"{subject}: {describe_os_error(error)}{advice}") from None

    def message_about(self, subject: str) -> str:
        """Return the message with `subject` in front, unless it already begins with that."""
        message = str(self)
        if subject == "." or message.startswith(subject):
            return message
        return f"{subject}: {message}"


class UsageError(VaultdagError):
    """A path, name or option that makes no sense."""


class NoSuchNoteError(UsageError):
    """A name that no note has."""


class ConfigError(VaultdagError):
    """A fault in vaultdag.toml."""


class PluginError(VaultdagError):
    """A plugin that cannot be loaded, or a rule of one that fails."""


class StateError(VaultdagError):
    """Stored state that is damaged, newer than this version, or out of reach."""


class RefusedError(VaultdagError):
    """A write that was declined or that failed. Nothing was lost."""


def describe_os_error(error: OSError) -> str:
    """Return the system's words for an error, without its number and path."""
    return (error.strerror or str(error)).lower()
