"""Where this user keeps one vault's local state."""

import os
import zlib

from vaultdag.errors import StateError


def cache_folder(root: str) -> str:
    """For what can be computed again."""
    return _folder(root, "cache")


def state_folder(root: str) -> str:
    """For snapshots, the undo journal, locks and what `nightly` has told."""
    return _folder(root, "state")


def has_unfinished_step(root: str) -> bool:
    """Whether a write is under way, or was killed."""
    try:
        return any(
            name.endswith("doing")
            for name in os.listdir(os.path.join(state_folder(root), "journal"))
        )
    except OSError:
        return False


def make_private(folder: str) -> None:
    """Create a folder that only this user can enter, for it holds notes' text."""
    os.makedirs(os.path.dirname(folder), mode=0o700, exist_ok=True)
    os.makedirs(folder, mode=0o700, exist_ok=True)


def make_state_folder(folder: str) -> None:
    """The same, for what cannot be done without."""
    with StateError.for_os_errors(f"cannot keep state in {folder}", "; set VAULTDAG_HOME"):
        make_private(folder)


def _folder(root: str, kind: str) -> str:
    if home := os.environ.get("VAULTDAG_HOME"):
        base = os.path.join(os.path.abspath(os.path.expanduser(home)), kind)
    else:
        import platformdirs

        locate = platformdirs.user_cache_dir if kind == "cache" else platformdirs.user_state_dir
        base = locate("vaultdag", appauthor=False)
    real = os.path.normcase(os.path.realpath(root))
    spelled = os.fsencode(real)
    # Not hashlib: its import would add 3% to a cached run.
    name = f"{os.path.basename(real)[:40]}-{zlib.crc32(spelled):08x}{zlib.adler32(spelled):08x}"
    return os.path.join(base, name)
