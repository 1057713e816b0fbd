"""The present digest of every note, part, file and glob that the graph reads."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from vaultdag.text import fold, nfc
from vaultdag.vault.memo import FileMemo
from vaultdag.vault.patterns import fixed_folder
from vaultdag.vault.vault import Vault
from vaultdag.vault.workers import Job, one_by_one

if TYPE_CHECKING:
    from vaultdag.notes.content import Recipe

_MODULUS = 1 << 128


def recipe_of(vault: Vault) -> "Recipe":
    from vaultdag.notes.content import Recipe

    return Recipe(frozenset(vault.config.ignore_properties), vault.config.input_properties, vault.holders)


def member_term(path: str, digest: str) -> int:
    """A glob's digest is the sum of these, so that a reader inside the glob can leave itself out cheaply."""
    member = f"{nfc(path)}\0{digest}".encode("utf-8", "surrogatepass")
    return int.from_bytes(hashlib.sha256(member).digest()[:16])


def sum_digest(total: int) -> str:
    return f"{total % _MODULUS:032x}"


class Digests:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self.faults: dict[str, str] = {}  # files and globs that cannot be read, and why
        self._whole: dict[str, str] = {}
        self._parts: dict[tuple[str, str], str | None] = {}
        self._terms: dict[str, int] = {}
        self._globs: dict[str, tuple[int, Mapping[str, str]]] = {}
        graph = vault.graph
        self._anchors: dict[str, set[str]] = {}
        for inputs in graph.inputs.values():
            for found in inputs:
                if found.anchor and found.path:
                    self._anchors.setdefault(found.path, set()).add(found.anchor)
        members = (member for pattern in graph.globs for member in vault.members(pattern))
        self.load([*(path for path in graph.inputs if path not in graph.globs), *members])
        for pattern in graph.globs:
            self._add_glob(pattern, vault.members(pattern))

    def load(self, paths: Iterable[str]) -> None:
        """Digest more files, all at once."""
        config, holders = self._vault.config, sorted(self._vault.holders)

        def job() -> Job:
            from vaultdag.freshness.versions import digests_of

            return one_by_one(partial(digests_of, self.recipe))

        wanted = {
            path: ("", *sorted(self._anchors[path])) if path in self._anchors else ("",)
            for path in paths
            if path not in self._whole and path not in self.faults
        }
        memo = FileMemo("digests", (config.ignore_properties, config.input_properties, holders), job)
        for path, outcome in self._vault.each_file(memo, wanted).items() if wanted else ():
            if isinstance(outcome, str):
                self.faults[path] = outcome
                continue
            self._whole[path] = outcome[0]
            if len(outcome) > 1:
                self._parts.update(
                    ((path, a), digest) for a, digest in zip(wanted[path], outcome, strict=True)
                )

    @property
    def recipe(self) -> "Recipe":
        return recipe_of(self._vault)

    def of(self, path: str, anchor: str = "", *, reader: str = "") -> str | None:
        """A glob's digest leaves out the note that reads it, or editing that note would make it stale."""
        if anchor:
            return self._parts.get((path, anchor))
        if path in self._globs:
            total, members = self._globs[path]
            return sum_digest(total - (self._terms[reader] if reader in members else 0))
        return self._whole.get(path)

    def members(self, pattern: str) -> Mapping[str, str]:
        """Each member's digest, by path."""
        return self._globs[pattern][1]

    def _add_glob(self, pattern: str, paths: list[str]) -> None:
        members = {path: self._whole[path] for path in paths if path in self._whole}
        if len(members) < len(paths):
            path = next(path for path in paths if path in self.faults)
            self.faults[pattern] = f"{path}: {self.faults[path]}"
        start = fold(fixed_folder(pattern))
        for folder, why in self._vault.files.faults.items():
            if folder.endswith("/") and (fold(folder).startswith(start) or start.startswith(fold(folder))):
                self.faults[pattern] = f"{folder}: {why}"
        for path, digest in members.items():
            if path not in self._terms:
                self._terms[path] = member_term(path, digest)
        self._globs[pattern] = sum(map(self._terms.__getitem__, members)), members
