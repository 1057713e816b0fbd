"""Finding the plugins that installed packages announce, without running any of their code.

Every `lint` does this, and importing importlib.metadata would add a fifth to a cached one. So that
is left until some package's list of entry points is seen to mention the group.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vaultdag.errors import PluginError
from vaultdag.sources.discovery import is_within

GROUP = "vaultdag.rules"


class EntryPoint(NamedTuple):
    """A package's announcement of some rules, as in `name = "module:attribute"`."""

    package: str
    name: str
    module: str
    attributes: tuple[str, ...]


def list_trusted_folders(root: str) -> list[str]:
    """Return the folders of `sys.path` from which plugins may come, for the vault at `root`.

    Those from the standard library on were installed on purpose. Those before it can be there only
    because of where Python was started, so the current folder and the vault are left out.
    """
    standard_library = os.path.dirname(os.__file__)
    is_installed = False
    trusted = []
    for folder in sys.path:
        is_installed = is_installed or folder == standard_library
        if os.path.isabs(folder) and (is_installed or not _is_here_or_in_vault(folder, root)):
            trusted.append(folder)
    return trusted


def _is_here_or_in_vault(folder: str, root: str) -> bool:
    real_folder = os.path.realpath(folder)
    if is_within(real_folder, os.path.realpath(root)):
        return True
    try:
        return os.path.samefile(real_folder, ".")
    except OSError:
        return False


def find_entry_points(folders: Iterable[str]) -> list[EntryPoint]:
    """Return the entry points in the group, sorted. Of two copies of a package, the first wins."""
    by_package: dict[str, list[EntryPoint]] = {}
    for folder in folders:
        for name in _list_metadata_folders(folder):
            package = name.rpartition(".")[0].partition("-")[0].lower()
            if package not in by_package:
                by_package[package] = _read_entry_points(package, folder + os.sep + name)
    return sorted(entry_point for found in by_package.values() for entry_point in found)


def _list_metadata_folders(folder: str) -> Iterator[str]:
    """Yield the names of the folders that describe the packages installed in a folder."""
    try:
        names = os.listdir(folder)
    except OSError:
        return
    yield from (name for name in names if name.endswith((".dist-info", ".egg-info")))


def _read_entry_points(package: str, metadata_folder: str) -> list[EntryPoint]:
    """Return one package's entry points in the group. Raise `PluginError` if they are malformed."""
    location = f"{metadata_folder}{os.sep}entry_points.txt"
    if not os.access(location, os.R_OK):  # Most have none, and an exception costs much more.
        return []
    try:
        with open(location, "rb", buffering=0) as file:
            if GROUP.encode() not in file.read():
                return []
    except OSError:
        return []
    from importlib.metadata import Distribution

    try:
        return [
            EntryPoint(package, each.name, each.module, _split_attributes(each.attr))
            for each in Distribution.at(metadata_folder).entry_points.select(group=GROUP)
        ]
    except (AssertionError, AttributeError, TypeError, ValueError):  # as Python's versions differ
        raise PluginError(f"the package {package} has malformed entry points") from None


def _split_attributes(dotted: str | None) -> tuple[str, ...]:
    return tuple(dotted.split(".")) if dotted else ()
