"""What one entry of `inputs` names: a declared key, a link, a path or a glob."""

import os
import posixpath
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from vaultdag.errors import UsageError
from vaultdag.notes.facts import Mark
from vaultdag.notes.kinds import KNOWN, is_note, without_md
from vaultdag.notes.links import is_url, split_anchor, whole_link
from vaultdag.text import fold
from vaultdag.vault.discovery import is_outside, is_within, vault_path
from vaultdag.vault.files import Files
from vaultdag.vault.patterns import PathIndex, fixed_folder, has_wildcard

if TYPE_CHECKING:
    from vaultdag.vault.vault import Vault

KEY, LINK, PATH, GLOB, WORD = "key", "link", "path", "glob", "word"


class Input(NamedTuple):
    mark: Mark
    form: str  # WORD is a bare entry that is none of the others
    target: str  # as written, without its anchor
    anchor: str = ""
    path: str = ""  # the file or pattern, if it exists
    has_part: bool = True  # whether the file has the anchor

    @property
    def resolves(self) -> bool:
        return bool(self.path) and self.has_part


class InputResolver:
    def __init__(self, vault: "Vault", declared: Mapping[str, str]) -> None:
        self._vault = vault
        self._declared = declared
        self._members: dict[str, list[str]] = {}

    def resolve(self, mark: Mark, source: str) -> Input | None:
        """None for a web address, which is carried and never tracked."""
        text = mark.text
        if path := self._declared.get(text):
            return Input(mark, KEY, text, "", path)
        if self._vault.declared_only:
            return Input(mark, WORD, text)
        if link := whole_link(text):
            path = self._vault.resolver.resolve(link.target, source)
            return self._part(Input(mark, LINK, without_md(link.target), link.anchor, path or ""))
        return None if is_url(text) else self._bare(mark)

    def members(self, pattern: str) -> list[str]:
        if pattern not in self._members:
            index = self._outside if is_outside(pattern) else self._inside
            self._members[pattern] = index.matching(pattern)
        return self._members[pattern]

    def may_read(self, path: str) -> bool:
        """Whether a file that the walk did not meet lies under one of `roots`."""
        try:
            real = os.path.realpath(self._vault.files.locate(path))
        except (OSError, ValueError):  # a link that cannot be read, or a NUL
            return False
        return any(is_within(real, os.path.realpath(root)) for root in self._vault.roots)

    def _bare(self, mark: Mark) -> Input:
        text = _normal(mark.text)
        head, anchor = split_anchor(text)
        target, anchor = (head, anchor) if anchor and is_note(head) else (text, "")
        is_glob = text.endswith("/") or ("*" in text and ("/" in text or " " not in text))
        if not is_glob and not target.lower().endswith(KNOWN):
            # `Makefile` or `../src/LICENSE` counts where the file exists; `1/2 cup` must not.
            path = self._file(target) if "/" in target else ""
            return Input(mark, PATH, target, "", path) if path else Input(mark, WORD, mark.text)
        if path := self._file(target):
            return self._part(Input(mark, PATH, without_md(target), anchor, path))
        if "/" not in text and "." not in text and not self.members(text):  # `butter*`, with its footnote
            return Input(mark, WORD, mark.text)
        if is_glob or has_wildcard(text):
            return Input(
                mark, GLOB, text, "", text if self.members(text) or self._is_empty_folder(text) else ""
            )
        return Input(mark, PATH, without_md(target), anchor)

    def _file(self, path: str) -> str:
        if found := self._vault.resolver.at(path):
            return found
        exists = self._vault.roots and os.path.isfile(self._vault.files.locate(path))
        return path if exists and self.may_read(path) else ""

    def _part(self, found: Input) -> Input:
        if not found.anchor or not found.path:
            return found
        if not is_note(found.path):  # viewer options, such as a PDF's page
            return found._replace(anchor="")
        outline = self._vault.outline(found.path)
        return found._replace(has_part=outline is None or outline.has(found.anchor, slugs=True))

    def _is_empty_folder(self, pattern: str) -> bool:
        """A glob with no match is a typo, unless its folder is there and still waits for its first file."""
        folder = fixed_folder(pattern)
        return fold(folder) in self._vault.known_folders and not self.members(folder)

    @cached_property
    def _inside(self) -> PathIndex:
        reports = self._vault.reports
        return PathIndex(p for p in self._vault.files.paths if p not in reports and not is_outside(p))

    @cached_property
    def _outside(self) -> PathIndex:
        root = self._vault.root
        paths = [path for path in self._vault.files.paths if is_outside(path)]  # imagined by `impact`
        for folder in self._vault.roots:
            with suppress(UsageError):  # inputs under a missing root are reported as unknown
                start = vault_path(root, folder)
                found = Files.walk(root, f"{start}/").paths if is_outside(start) else []
                paths += [p for p in found if not os.path.islink(os.path.join(root, p)) or self.may_read(p)]
        return PathIndex(dict.fromkeys(paths))


def _normal(text: str) -> str:
    slashed = text.replace("\\", "/")
    normal = posixpath.normpath(slashed.lstrip("/") or ".")
    return normal + "/" if slashed.endswith("/") else normal
