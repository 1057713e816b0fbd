"""Sorted and searchable views of all the names in a vault: paths, folders, aliases and keys."""

from bisect import bisect_left
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from vaultdag.index.near_miss import NearMiss, NearMissFinder, find_typos
from vaultdag.index.resolver import Resolver
from vaultdag.index.schema import IndexTables
from vaultdag.index.terms import Trait, property_in, value_term
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.patterns import PathIndex
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.sources.walk import walk_order
from vaultdag.syntax.facts import FileFacts
from vaultdag.syntax.file_names import name_of, without_md
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import fold


class NameMatch(NamedTuple):
    """A file that a search found by its name or by an alias."""

    name: str  # the file's name without `.md`, or the alias
    path: str
    is_alias: bool


class _SearchRow(NamedTuple):
    """A possible match, with the folded text by which it is sorted and searched."""

    folded_name: str
    folded_text: str  # the whole path for a file name, and the alias for an alias
    name: str
    path: str
    is_alias: bool


class Names:
    """Each view is built when it is first needed, at a cost in step with the vault's size.

    The index replaces this object whenever a name comes or goes.
    """

    def __init__(self, tables: IndexTables, resolver: Resolver) -> None:
        self._tables = tables
        self._near_misses = NearMissFinder(resolver, self._find_notes_with_alias)

    @cached_property
    def paths(self) -> list[str]:
        """The vault's own files, in the order of a walk."""
        inside = [path for path in self._tables.signatures if not is_outside(path)]
        return sorted(inside, key=walk_order)

    @cached_property
    def folded_paths(self) -> SortedNames:
        """The folded paths of the vault's own files."""
        return SortedNames({fold(path) for path in self.paths})

    @cached_property
    def folders(self) -> set[str]:
        """The vault's folders, folded, and each with a final slash."""
        return {f"{fold(folder)}/" for folder in self._tables.folders.get()}

    @cached_property
    def glob_candidates(self) -> PathIndex:
        """The files that a glob may match, which are all but vaultdag's own reports."""
        reports = self._tables.by_trait.of(Trait.REPORT.value)
        return PathIndex(self._tables.signatures.whole().keys() - reports)

    def search(self, text: str, limit: int) -> list[NameMatch]:
        """Return up to `limit` files whose path or alias contains the text, in any letter case.

        Names that begin with the text come first.
        """
        wanted = fold(text).strip()
        rows = self._search_rows
        first = bisect_left(rows, wanted, key=lambda row: row.folded_name)
        found = [row for row in rows[first : first + limit] if row.folded_name.startswith(wanted)]
        containing = (
            row
            for row in rows
            if wanted in row.folded_text and not row.folded_name.startswith(wanted)
        )
        found += islice(containing, limit - len(found))
        return [NameMatch(row.name, row.path, row.is_alias) for row in found]

    def near_miss(
        self, target: str, *, is_embed: bool = False, other_than: str | None = None
    ) -> NearMiss | None:
        """Return the files, besides `other_than`, that a broken link probably meant, if any."""
        return self._near_misses.find(target, is_embed=is_embed, other_than=other_than)

    def key_in_other_case(self, text: str) -> str | None:
        """Return the declared key that equals the text if letter case is ignored, if any."""
        return self._keys_by_folded.get(fold(text))

    def key_with_typo(self, text: str) -> str | None:
        """Return the declared key of which the text is a likely misspelling, if any."""
        folded_keys = find_typos(fold(text), self._folded_keys)
        return self._keys_by_folded[folded_keys[0]] if folded_keys else None

    def _find_notes_with_alias(self, alias: str) -> list[str]:
        """Return the notes that have an alias, in any letter case, sorted."""
        return sorted(self._tables.by_value.of(value_term(PropertyName.ALIASES, alias)))

    @cached_property
    def _search_rows(self) -> list[_SearchRow]:
        """A row for each file and each alias, sorted by folded name."""
        rows = []
        for path in self.paths:
            name = without_md(name_of(path))
            rows.append(_SearchRow(fold(name), fold(path), name, path, is_alias=False))

        by_value = self._tables.by_value
        alias_terms = [term for term in by_value if property_in(term) == PropertyName.ALIASES]
        for path in by_value.of_any(alias_terms):
            for alias in FileFacts.from_bytes(self._tables.facts[path]).aliases:
                rows.append(_SearchRow(fold(alias), fold(alias), alias, path, is_alias=True))
        return sorted(rows)

    @cached_property
    def _keys_by_folded(self) -> dict[str, str]:
        """Each declared key, by its folded form."""
        return {fold(key): key for key in sorted(self._tables.key_holders)}

    @cached_property
    def _folded_keys(self) -> SortedNames:
        """The folded keys, sorted so that similar ones can be found."""
        return SortedNames(self._keys_by_folded)
