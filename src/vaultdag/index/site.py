"""The files of a repository that publish a vault's notes or show its pictures."""

import posixpath
from contextlib import suppress
from typing import NamedTuple

from vaultdag.index.index import Index
from vaultdag.index.probes import Probe, ProbeKind
from vaultdag.sources.discovery import is_within
from vaultdag.syntax.file_names import MANIFEST_ENDING, MKDOCS_FILES
from vaultdag.text import nfc

_READMES = ("README.md", "readme.md", "Readme.md", "README.rst", "README.adoc")


class Site(NamedTuple):
    """What a MkDocs site shows. Its paths are from the vault's root, and may lead out of it."""

    folder: str  # that of its pages
    nav: set[str]  # the pages that its navigation lists; if it lists none, it shows them all

    def shows(self, index: Index, path: str) -> bool:
        """Return whether a visitor can reach a note from the site's navigation."""
        if self.nav:
            return nfc(path) in self.nav
        return is_within(index.files.locate(path), index.files.locate(self.folder))


def load_site(index: Index) -> Site | None:
    """Return the MkDocs site whose settings lie nearest to the vault's root, if there is one."""
    for probe in _watch_mkdocs_files(index):
        if data := _read(index, probe):
            return _parse_site(index, posixpath.dirname(probe.path), data)
    return None


def watch_publishing_files(index: Index) -> list[Probe]:
    """Watch the files, other than notes, that may show a picture: MkDocs' and any README above."""
    paths = []
    if index.settings.repository is not None:
        paths.append(f"{index.settings.repository}.github/README.md")
        for folder in _list_folders_above(index):
            paths.extend(folder + name for name in _READMES)
    return _watch_mkdocs_files(index) + [index.watch(ProbeKind.FILE, path) for path in paths]


def read_publishing_files(index: Index) -> list[bytes]:
    """Return the bytes of each file that `watch_publishing_files` watches."""
    return [_read(index, probe) for probe in watch_publishing_files(index)]


def _watch_mkdocs_files(index: Index) -> list[Probe]:
    """Watch each place where MkDocs' settings may be, and return the nearest first."""
    return [
        index.watch(ProbeKind.FILE, folder + name)
        for folder in ["", *_list_folders_above(index)]
        for name in MKDOCS_FILES
    ]


def _list_folders_above(index: Index) -> list[str]:
    """Return the folders from the vault's parent up to its repository's top, or just the parent."""
    top = index.settings.repository
    levels = 1 if top is None else top.count("/")
    return ["../" * level for level in range(1, levels + 1)]


def _read(index: Index, probe: Probe) -> bytes:
    """Return the bytes of a watched file, or empty bytes if it cannot be read."""
    with suppress(OSError):
        return index.files.read(probe.path)
    return b""


def _parse_site(index: Index, home: str, data: bytes) -> Site:
    """Return the site that a mkdocs.yml in the folder `home` describes."""
    from vaultdag.syntax.document import parse  # the parsers are slow to import

    properties = parse(data, MANIFEST_ENDING).properties  # a manifest, too, is all YAML
    folder = posixpath.join(home, properties.text("docs_dir") or "docs")
    nav = set()
    for entry in properties.entries("nav"):
        for page in entry.parts or [entry]:
            nav.add(index.normalize(posixpath.join(folder, page.text)))
    return Site(folder, nav)
