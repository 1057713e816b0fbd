"""The log that `--verbose` shows: which vault, settings and cache a run used, and what it read."""

import sys

LOGGER_NAME = "vaultdag"


def info(message: str, *arguments: object) -> None:
    """Log a message at the INFO level, with `%s` formatting as in `logging`."""
    # Importing `logging` would slow a cached run by a twentieth. Until something else has
    # imported it, nothing can be listening.
    if "logging" in sys.modules:
        import logging

        logging.getLogger(LOGGER_NAME).info(message, *arguments)
