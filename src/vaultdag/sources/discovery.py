"""Which folder is the vault, and where a path lies in it."""

import os

from vaultdag.errors import UsageError

_MARKERS = ("vaultdag.toml", ".vaultdag", ".neuro-pil")


def find_vault(path: str) -> str:
    """The nearest folder at or above `path` that is marked as a vault, else the likeliest one."""
    if not os.path.exists(path):
        raise UsageError(f"{path}: no such file or folder")
    start = os.path.abspath(path)
    given = start if os.path.isdir(start) else os.path.dirname(start)
    folder = given
    while not is_marked(folder):
        folder, child = os.path.split(folder)
        if not child:
            here = os.getcwd()
            return here if given != start and is_within(start, here) else given
    return folder


def nearest_existing(path: str) -> str:
    """For finding the vault of a file that is not there."""
    found = os.path.abspath(path)
    while not os.path.exists(found):
        found, child = os.path.split(found)
        if not child:
            raise UsageError(f"{path}: no such drive or share")
    return found


def is_marked(folder: str) -> bool:
    markers = (os.path.join(folder, name) for name in _MARKERS)
    return bool(obsidian_folder(folder)) or any(map(os.path.exists, markers))


def obsidian_folder(root: str) -> str:
    """The name of Obsidian's settings folder, which a user may change to any that begins with a dot."""
    if os.path.exists(os.path.join(root, ".obsidian")):
        return ".obsidian"
    try:
        hidden = sorted(name for name in os.listdir(root) if name.startswith("."))
    except OSError:
        return ""
    for name in hidden:
        wanted = ["."] if name.lower().startswith(".obsidian") else ["app.json", "appearance.json"]
        if all(os.path.exists(os.path.join(root, name, file)) for file in wanted):
            return name
    return ""


def other_app(root: str) -> str:
    """The app whose folder this is, if it reads links in a way of its own."""
    signs = {"logseq/config.edn": "Logseq", "dendron.yml": "Dendron", "root.schema.yml": "Dendron"}
    return next(
        (app for sign, app in signs.items() if os.path.exists(os.path.join(root, sign))), ""
    )


def repository_of(root: str) -> str | None:
    """The way up from a vault to the top of its git repository, such as `../`. None if it is in none."""
    way = ""
    while not os.path.exists(os.path.join(root, ".git")):
        root, child = os.path.split(root)
        if not child:
            return None
        way += "../"
    return way


def is_hidden(path: str) -> bool:
    """Whether the walk passes it by."""
    return any(
        (part.startswith(".") and part != "..") or part == "node_modules"
        for part in path.split("/")
    )


def existing_folder(path: str) -> str:
    if not os.path.isdir(path):
        raise UsageError(f"{path}: {'not a folder' if os.path.exists(path) else 'no such folder'}")
    return os.path.abspath(path)


def is_within(path: str, folder: str) -> bool:
    """For absolute paths. A folder is within itself."""
    return os.path.normcase(os.path.join(path, "")).startswith(
        os.path.normcase(os.path.join(folder, ""))
    )


def vault_path(root: str, path: str) -> str:
    """A path of this machine as the vault spells it: from its root, with `/`. The root is ""."""
    absolute = os.path.abspath(path)
    if not is_within(absolute, root):  # one of them may be spelled through a symlink
        real = os.path.realpath(absolute)
        if is_within(real, os.path.realpath(root)):
            root, absolute = os.path.realpath(root), real
    try:
        relative = os.path.relpath(absolute, root).replace(os.sep, "/")
    except ValueError:
        raise UsageError(f"{path}: not on the vault's drive") from None
    return "" if relative == "." else relative


def is_outside(path: str) -> bool:
    return path == ".." or path.startswith("../")


def is_under(path: str, prefix: str) -> bool:
    """Whether a vault path is `prefix`, or lies in the folder of that name."""
    return not prefix or path == prefix or path.startswith(prefix + "/")
