"""Problems that a user can put right. The command line prints one as a line and exits 2."""


class VaultdagError(Exception):
    """The base of every expected error."""

    def about(self, subject: str) -> str:
        """The message, naming its subject, for a run over several."""
        return str(self) if str(self).startswith(subject) or subject == "." else f"{subject}: {self}"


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
