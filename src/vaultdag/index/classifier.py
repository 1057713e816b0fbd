"""Works out the terms under which a file is indexed, from its path, its facts and the settings."""

import re
from collections.abc import Callable
from collections.abc import Set as AbstractSet
from functools import cached_property
from typing import NamedTuple

from vaultdag.errors import ConfigError
from vaultdag.graph.dag import DECLARED_KINDS
from vaultdag.index.terms import Trait, value_term
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.gitignore import compile_gitignore
from vaultdag.sources.obsidian import compile_exclusion
from vaultdag.sources.settings import Settings
from vaultdag.syntax.facts import FAULT_ROLES, FileFacts, LinkFlag, MarkerRole
from vaultdag.syntax.file_names import MEDIA_ENDINGS, is_note, name_of
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import fold

# Syncthing's `.sync-conflict-20260101-120000`, or a `(conflicted copy ...)` such as Dropbox's.
_CONFLICT_COPY = r"(?i)\.sync-conflict-\d{8}-\d{6}| \((?:[^()]* )?conflicted copy\b[^()]*\)"

# vaultdag sets one of these to true in each note that it generates.
_REPORT_PROPERTIES = (PropertyName.REPORT, PropertyName.CHECKLIST)
_IGNORE_ROLES = (MarkerRole.IGNORE_HERE, MarkerRole.IGNORE_BELOW)


class FileTerms(NamedTuple):
    """The terms of one file that do not depend on other files. A missing file has none."""

    traits: AbstractSet[Trait] = frozenset()
    roles: AbstractSet[MarkerRole] = frozenset()  # of its markers
    property_names: tuple[str, ...] = ()
    values: AbstractSet[str] = frozenset()  # the `value_term` of each alias and identifier


class Declaration(NamedTuple):
    """What a note says of itself in its `node` and `kind` properties, whether valid or not."""

    key: str
    kind: str | None  # in lower case


def read_declaration(facts: FileFacts) -> Declaration | None:
    """Return the key and the kind that a note gives itself, or None if it gives no key."""
    properties = facts.properties
    key = properties.text(PropertyName.NODE)
    if not key:
        return None
    kinds = properties.entries(PropertyName.KIND)
    return Declaration(key, kinds[0].text.lower() if kinds else None)


class Classifier:
    """Gives files their terms, under one set of settings."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._config = settings.config
        self._input_properties = frozenset(settings.config.input_properties)
        # The properties by whose value an entry or a translation can name a note.
        self._identifying_properties: set[str] = {PropertyName.NODE, PropertyName.ID}
        self._identifying_properties.update(
            mirror.match_property for mirror in settings.config.mirrors if mirror.match_property
        )
        # Most notes have none of these, and their properties then need no closer look.
        self._notable_properties = self._identifying_properties.union(
            self._input_properties, _REPORT_PROPERTIES, [PropertyName.IGNORE]
        )
        own_patterns = [("", pattern) for pattern in settings.obsidian.excluded_patterns]
        self._obsidian_patterns = [
            (folder, compile_exclusion(pattern))
            for folder, pattern in (*own_patterns, *settings.obsidian.inner_patterns)
        ]

    def check_patterns(self) -> None:
        """Raise ConfigError if a pattern in the `exclude` setting is invalid."""
        self.is_excluded("")

    def is_excluded(self, path: str) -> bool:
        """Return whether vaultdag's `exclude` or Obsidian's "Excluded files" covers a path."""
        folded = fold(path)
        if self._matches_exclude and self._matches_exclude(folded):
            return True
        if folded.startswith(self._settings.obsidian.excluded_prefixes):
            return True
        if not self._obsidian_patterns:
            return False
        return any(
            folded.startswith(folder) and pattern.search(folded.removeprefix(folder))
            for folder, pattern in self._obsidian_patterns
        )

    def classify(self, path: str, facts: FileFacts) -> FileTerms:
        """Return a file's terms. A file outside the vault has only its identifiers."""
        if is_outside(path):
            return FileTerms(values=self._find_identifiers(facts))

        traits = self._find_path_traits(path)
        names = facts.property_names
        values = {value_term(PropertyName.ALIASES, alias) for alias in facts.aliases}
        if not self._notable_properties.isdisjoint(names):
            self._add_property_traits(traits, facts)
            # A conflict copy must not compete with its original for a key or an id.
            if Trait.CONFLICT_COPY not in traits:
                values |= self._find_identifiers(facts)

        roles = {marker.role for marker in facts.markers}
        for role in roles:
            if role in FAULT_ROLES:
                traits.add(Trait.BROKEN)
            elif role in _IGNORE_ROLES:
                traits.add(Trait.SILENCES_RULES)
        if not (facts.has_properties or facts.fingerprint or facts.fault) and is_note(path):
            traits.add(Trait.EMPTY)
        _add_content_traits(traits, facts)
        return FileTerms(traits, roles, names, values)

    @cached_property
    def _matches_exclude(self) -> Callable[[str], bool] | None:
        """The test for the `exclude` setting, if there is one. Compiling it is slow."""
        if not self._config.exclude:
            return None
        try:
            return compile_gitignore(self._config.exclude)
        except ValueError as error:
            raise ConfigError(f'{FILE_NAME}: "exclude": {error}') from None

    def _find_path_traits(self, path: str) -> set[Trait]:
        """Return the traits that follow from a file's path alone."""
        traits = set()
        if is_note(path):
            traits.add(Trait.NOTE)
            if self._config.folders and self._config.folders_containing(path):
                traits.add(Trait.IN_CONFIGURED_FOLDER)
                if self._config.find_mirror(path):
                    traits.add(Trait.LISTS_INPUTS)
        elif path.lower().endswith(MEDIA_ENDINGS):
            traits.add(Trait.ATTACHMENT)
        if self.is_excluded(path):
            traits |= {Trait.EXCLUDED, Trait.UNCHECKED}
            if self._is_template(path):
                traits.add(Trait.TEMPLATE)
        if self._is_conflict_copy(path):
            traits |= {Trait.CONFLICT_COPY, Trait.UNCHECKED}
        return traits

    def _is_template(self, path: str) -> bool:
        """Return whether a file is one of Obsidian's templates, and `exclude` does not cover it."""
        folded = fold(path)
        if self._matches_exclude and self._matches_exclude(folded):
            return False
        return folded.startswith(self._settings.obsidian.template_prefixes)

    def _is_conflict_copy(self, path: str) -> bool:
        """Return whether a file is named like the copy that a sync conflict leaves."""
        # Looking for "conflict" or "Conflict" first spares most paths the regular expression.
        if "onflict" not in path or self._settings.declared_only:
            return False
        return re.search(_CONFLICT_COPY, name_of(path)) is not None

    def _add_property_traits(self, traits: set[Trait], facts: FileFacts) -> None:
        """Add the traits that follow from a file's properties to those that it already has."""
        names = facts.property_names
        if not self._input_properties.isdisjoint(names):
            traits.add(Trait.LISTS_INPUTS)
        if PropertyName.IGNORE in names:
            traits.add(Trait.SILENCES_RULES)
        for name in _REPORT_PROPERTIES:
            if name in names and facts.properties.is_true(name):
                traits |= {Trait.REPORT, Trait.UNCHECKED}
        if PropertyName.NODE in names and Trait.UNCHECKED not in traits:
            declaration = read_declaration(facts)
            if declaration and declaration.kind in DECLARED_KINDS:
                traits.add(Trait.DECLARES_NODE)

    def _find_identifiers(self, facts: FileFacts) -> set[str]:
        """Return the `value_term` of a note's key, its id and each `match` property."""
        names = self._identifying_properties.intersection(facts.property_names)
        if not names:
            return set()
        properties = facts.properties
        values = {name: properties.text(name) for name in names}
        return {value_term(name, value) for name, value in values.items() if value}


def _add_content_traits(traits: set[Trait], facts: FileFacts) -> None:
    """Add the traits that say what kinds of link, query and value a file holds."""
    if facts.anchored:
        traits.add(Trait.HAS_ANCHOR_LINK)
    if facts.has_queries:
        traits.add(Trait.HAS_QUERY)
    if facts.mentions:
        traits.add(Trait.MENTIONS_ATTACHMENT)
    if facts.has_link_with(LinkFlag.UNQUOTED):
        traits.add(Trait.HAS_UNQUOTED_LINK)
    if facts.has_text_for_list:
        traits.add(Trait.HAS_TEXT_FOR_LIST)
