"""The folders, outside a vault, in which this user keeps its cache and its local state."""

import os
import zlib

from vaultdag.errors import StateError

_LONGEST_NAME = 40  # characters of a vault's name that go into the names of its folders


def cache_folder_of(root: str) -> str:
    """Return a vault's folder for what can be computed again. It may not exist yet."""
    base = _folder_in_custom_home("cache")
    if base is None:
        import platformdirs  # slow to import

        base = platformdirs.user_cache_dir("vaultdag", appauthor=False)
    return os.path.join(base, _unique_name_of(root))


def state_folder_of(root: str) -> str:
    """Return a vault's folder for snapshots, the undo journal and what `nightly` has reported.

    It may not exist yet.
    """
    base = _folder_in_custom_home("state")
    if base is None:
        import platformdirs  # slow to import

        base = platformdirs.user_state_dir("vaultdag", appauthor=False)
    return os.path.join(base, _unique_name_of(root))


def journal_folder_of(root: str) -> str:
    """Return the folder of a vault's undo journal. It may not exist yet."""
    return os.path.join(state_folder_of(root), "journal")


def has_unfinished_step(root: str) -> bool:
    """Return whether the journal shows a write that is under way, or was killed.

    It looks only at the files' names, so that a command that reads need not import the journal.
    """
    try:
        names = os.listdir(journal_folder_of(root))
    except OSError:
        return False
    return any(name.endswith((".doing", ".undoing")) for name in names)


def make_private_folder(folder: str) -> None:
    """Create a folder and its parent so that only this user can enter: they hold notes' text."""
    os.makedirs(os.path.dirname(folder), mode=0o700, exist_ok=True)
    os.makedirs(folder, mode=0o700, exist_ok=True)


def make_state_folder(folder: str) -> None:
    """Create a private folder that vaultdag cannot do without. Raise StateError if that fails."""
    with StateError.for_os_errors(f"cannot keep state in {folder}", "; set VAULTDAG_HOME"):
        make_private_folder(folder)


def _folder_in_custom_home(name: str) -> str | None:
    """Return the folder of this name in VAULTDAG_HOME, or None if that variable is not set."""
    home = os.environ.get("VAULTDAG_HOME")
    if not home:
        return None
    return os.path.join(os.path.abspath(os.path.expanduser(home)), name)


def _unique_name_of(root: str) -> str:
    """Return a folder name for one vault: its own name, and a checksum of its real location."""
    location = os.path.normcase(os.path.realpath(root))
    encoded = os.fsencode(location)
    # Not hashlib: its import would add 3% to a cached run.
    checksum = f"{zlib.crc32(encoded):08x}{zlib.adler32(encoded):08x}"
    return f"{os.path.basename(location)[:_LONGEST_NAME]}-{checksum}"
