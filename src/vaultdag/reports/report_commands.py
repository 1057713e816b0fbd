"""The commands that a report suggests."""

from vaultdag.text import format_command


def format_report_command(name: str, /, *options: str, note: str = "") -> str:
    """Return a command to run in the vault's folder, which a report never gives away."""
    if note.startswith("-"):
        return format_command(["vaultdag", name, *options, "--", note])
    notes = [note] if note else []
    return format_command(["vaultdag", name, *notes, *options])
