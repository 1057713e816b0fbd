"""Which folder is the vault, and where a path lies in it.

A *vault path* starts at the vault's root, and has `/` between its parts on every system.
"""

import os
from collections.abc import Callable

from vaultdag.errors import UsageError
from vaultdag.sources.config import load_config
from vaultdag.sources.gitignore import compile_gitignore
from vaultdag.text import fold

# A folder that holds one of these, or Obsidian's settings, is a vault's root.
_VAULT_MARKERS = ("vaultdag.toml", ".vaultdag", ".neuro-pil")
_LEDGER = ".vaultdag/reviews.jsonl"

# Files that Obsidian's settings folder has, whatever it is called.
_OBSIDIAN_FILES = ("app.json", "appearance.json")

_OTHER_APP_BY_FILE = {
    "logseq/config.edn": "Logseq",
    "dendron.yml": "Dendron",
    "root.schema.yml": "Dendron",
}


def find_vault(path: str, is_marked: Callable[[str], bool] | None = None) -> str:
    """Return the nearest folder at or above `path` that is marked as a vault.

    If none is, a folder is taken as its own vault. A file's vault is then the current folder if
    that contains it, and otherwise the file's own folder. Raise UsageError if `path` is missing.

    For many paths, pass one cached `has_vault_marker` as `is_marked`, since that lists a folder.
    """
    is_marked = is_marked or has_vault_marker
    if not os.path.exists(path):
        raise UsageError(f"{path}: no such file or folder")
    location = os.path.abspath(path)
    if os.path.isdir(location):
        return _find_marked_folder(location, is_marked) or location
    own_folder = os.path.dirname(location)
    marked = _find_marked_folder(own_folder, is_marked)
    if marked:
        return marked
    current = os.getcwd()
    return current if is_within(location, current) else own_folder


def _find_marked_folder(folder: str, is_marked: Callable[[str], bool]) -> str | None:
    """Return the nearest folder at or above this one that has a vault marker, if any has.

    One that only Obsidian has marked gives way to a folder above it that keeps its reviews, as
    when `init` ran at the top of a repository that holds `wiki/.obsidian`.
    """
    nearest = _find_upwards(folder, is_marked)
    if nearest is None or _has_own_marker(nearest):
        return nearest
    outer = _find_upwards(nearest, _has_own_marker)
    return outer if outer and _keeps_reviews_of(outer, nearest) else nearest


def _find_upwards(folder: str, is_wanted: Callable[[str], bool]) -> str | None:
    """Return the nearest folder at or above this one that passes a test, if any does."""
    while not is_wanted(folder):
        folder, child = os.path.split(folder)
        if not child:
            return None
    return folder


def _keeps_reviews_of(outer: str, inner: str) -> bool:
    """Return whether a folder has a ledger, and checks the notes in a folder beneath it.

    The home folder never does, or one stray command there would swallow every vault in it.
    """
    if not os.path.exists(os.path.join(outer, _LEDGER)) or outer == os.path.expanduser("~"):
        return False
    path = to_vault_path(outer, inner)
    if is_hidden(path):
        return False
    exclude = load_config(outer).exclude
    if not exclude:
        return True
    try:
        return not compile_gitignore(exclude)(fold(f"{path}/note.md"))
    except ValueError:  # opening the outer vault will say what is wrong with the pattern
        return True


def find_nearest_existing(path: str) -> str:
    """Return the absolute path if it exists, and otherwise the nearest folder above it that does.

    This is how to find the vault of a file that is not there.
    """
    location = os.path.abspath(path)
    while not os.path.exists(location):
        location, child = os.path.split(location)
        if not child:
            raise UsageError(f"{path}: no such drive or share")
    return location


def has_vault_marker(folder: str) -> bool:
    """Return whether a folder holds the settings or state of Obsidian, vaultdag or neuro."""
    return bool(find_obsidian_folder(folder)) or _has_own_marker(folder)


def _has_own_marker(folder: str) -> bool:
    """Return whether a folder holds the settings or state of vaultdag or neuro."""
    return any(os.path.exists(os.path.join(folder, name)) for name in _VAULT_MARKERS)


def find_obsidian_folder(root: str) -> str | None:
    """Return the name of Obsidian's settings folder in a vault, if it has one.

    It is `.obsidian`, unless the user has changed it to another name that begins with a dot.
    """
    if os.path.exists(os.path.join(root, ".obsidian")):
        return ".obsidian"
    try:
        hidden_names = sorted(name for name in os.listdir(root) if name.startswith("."))
    except OSError:
        return None
    for name in hidden_names:
        folder = os.path.join(root, name)
        if name.lower().startswith(".obsidian") and os.path.isdir(folder):
            return name
        if all(os.path.exists(os.path.join(folder, file)) for file in _OBSIDIAN_FILES):
            return name
    return None


def detect_other_app(root: str) -> str | None:
    """Return the name of the app that this folder belongs to, if it reads links its own way."""
    for file, app in _OTHER_APP_BY_FILE.items():
        if os.path.exists(os.path.join(root, file)):
            return app
    return None


def find_repository_top(root: str) -> str | None:
    """Return the path from a vault up to the top of its git repository, such as `../`.

    The path is empty if the vault is the top. Return None if it is in no repository.
    """
    folder = root
    way_up = ""
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, child = os.path.split(folder)
        if not child:
            return None
        way_up += "../"
    return way_up


def require_folder(path: str) -> str:
    """Return the absolute path of a folder. Raise UsageError if there is no such folder."""
    if not os.path.exists(path):
        raise UsageError(f"{path}: no such folder")
    if not os.path.isdir(path):
        raise UsageError(f"{path}: not a folder")
    return os.path.abspath(path)


def is_within(path: str, folder: str) -> bool:
    """Return whether an absolute path on this machine is a folder, or lies beneath it."""
    path_with_separator = os.path.normcase(os.path.join(path, ""))
    folder_with_separator = os.path.normcase(os.path.join(folder, ""))
    return path_with_separator.startswith(folder_with_separator)


def to_vault_path(root: str, path: str) -> str:
    """Convert a path on this machine to a vault path. The root itself becomes the empty path."""
    location = os.path.abspath(path)
    if not is_within(location, root):  # one of the two may be spelled through a symlink
        real_location = os.path.realpath(location)
        real_root = os.path.realpath(root)
        if is_within(real_location, real_root):
            location = real_location
            root = real_root
    try:
        relative = os.path.relpath(location, root).replace(os.sep, "/")
    except ValueError:
        raise UsageError(f"{path}: not on the vault's drive") from None
    return "" if relative == "." else relative


def is_hidden(path: str) -> bool:
    """Return whether a vault path has a part that the walk skips: a dot name, or node_modules."""
    return any(
        (part.startswith(".") and part != "..") or part == "node_modules"
        for part in path.split("/")
    )


def is_outside(path: str) -> bool:
    """Return whether a vault path leads out of the vault."""
    return path == ".." or path.startswith("../")


def is_under(path: str, prefix: str) -> bool:
    """Return whether a vault path is `prefix`, or lies in the folder of that name.

    Every path is under the empty prefix.
    """
    return not prefix or path == prefix or path.startswith(prefix + "/")
