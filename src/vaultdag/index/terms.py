"""The terms under which a file is filed, so that what has a trait or a value is found without a search."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache

from vaultdag.errors import ConfigError
from vaultdag.graph.dag import DECLARED_KINDS
from vaultdag.sources.config import FILE_NAME
from vaultdag.sources.discovery import is_outside
from vaultdag.sources.patterns import gitignore
from vaultdag.sources.settings import Settings
from vaultdag.syntax.facts import FileFacts, Flag, Role
from vaultdag.syntax.file_names import MEDIA, is_note, name_of, without_md
from vaultdag.syntax.properties import Name
from vaultdag.syntax.typos import meant_property
from vaultdag.text import fold

_CONFLICT_COPY = r"(?i)\.sync-conflict-\d{8}-\d{6}| \((?:[^()]* )?conflicted copy\b[^()]*\)"
_OURS = (Name.REPORT, Name.CHECKLIST)
_FILED_NAMES = {Name.NODE, Name.REVIEW_EVERY, Name.INDEX_OF, Name.IGNORE, Name.DRAWING, *_OURS}


class Trait:
    """The role of each of a file's markers is a trait too, and so are the properties in `_FILED_NAMES`."""

    NOTE = "note"
    ATTACHMENT = "attachment"
    EXCLUDED = "excluded"
    CONFLICT_COPY = "conflict-copy"
    REPORT = "report"  # vaultdag's own, which is a link target and nothing more
    UNCHECKED = "unchecked"  # any of those three: it gets no findings and declares no node
    BROKEN = "broken"  # it cannot be read, or its properties cannot
    CONFIGURED = "configured"  # it lies in a [[folder]]
    PROPERTIES = "properties"
    LISTING = "listing"  # it has an input property, or is a translation
    IDENTIFIED = "identified"  # it has a key, an id or a `match` property
    DECLARING = "declaring"  # it has a key and a valid kind
    ANCHORED = "anchored"
    UNQUOTED = "unquoted"
    MENTIONING = "mentioning"
    EMPTY = "empty"  # a note with no properties and no text
    MISNAMED = "misnamed"  # one of its properties may be a typo
    TYPED = "typed"  # Obsidian has a type for one of its properties
    # These depend on other files, and are filed by the index.
    DANGLING = "dangling"  # one of its links leads nowhere
    UNKNOWN = "unknown"  # one of its inputs does
    AMBIGUOUS = "ambiguous"
    DEAD_END = "dead-end"  # a note that links to no other file
    CARRYING = "carrying"  # it has an entry that is not tracked
    TWIN = "twin"  # another note has its fingerprint


def value_term(name: str, value: str) -> str:
    return f"{name}\0{fold(value)}"


def value_in(term: str) -> str:
    """Nothing, if the term is a trait."""
    return term.partition("\0")[2]


@lru_cache(maxsize=65536)
def stem(text: str) -> str:
    """The folded last segment without `.md`, which a path, key or id shares with any entry that names it."""
    return fold(without_md(name_of(text.rstrip("/"))))


class Filing:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._config = config = settings.config
        self._identifying = {
            Name.NODE,
            Name.ID,
            *(folder.match for folder in config.folders if folder.match),
        }
        self._patterns = [
            re.compile(text, re.IGNORECASE) for text in settings.obsidian.excluded_patterns
        ]
        self._by_names: dict[str, frozenset[str]] = {}

    @cached_property
    def _is_ignored(self) -> Callable[[str], bool] | None:
        try:
            return gitignore(self._config.exclude) if self._config.exclude else None
        except ValueError as error:
            raise ConfigError(f'{FILE_NAME}: "exclude": {error}') from None

    def is_excluded(self, path: str) -> bool:
        folded = fold(path)
        return (
            bool(self._is_ignored and self._is_ignored(folded))
            or folded.startswith(self._settings.obsidian.excluded_prefixes)
            or bool(self._patterns and any(pattern.search(folded) for pattern in self._patterns))
        )

    def terms(self, path: str, facts: FileFacts) -> set[str]:
        if is_outside(path):
            return self._identities(facts)
        terms = {Trait.NOTE} if is_note(path) else set()
        if not terms and path.lower().endswith(MEDIA):
            terms.add(Trait.ATTACHMENT)
        if self.is_excluded(path):
            terms |= {Trait.EXCLUDED, Trait.UNCHECKED}
        may_be_a_copy = "onflict" in path and not self._settings.declared_only
        if may_be_a_copy and re.search(_CONFLICT_COPY, name_of(path)):
            terms |= {Trait.CONFLICT_COPY, Trait.UNCHECKED}
        if self._config.folders and is_note(path) and self._config.folders_over(path):
            terms.update(
                [Trait.CONFIGURED], [Trait.LISTING] if self._config.mirroring(path) else []
            )
        if facts.packed_properties:
            self._add_properties(terms, facts)
        elif Trait.NOTE in terms and not (facts.fingerprint or facts.fault):
            terms.add(Trait.EMPTY)
        self._add_body(terms, facts)
        return terms

    def _terms_of_names(self, names: frozenset[str]) -> frozenset[str]:
        traits = {
            Trait.PROPERTIES: True,
            Trait.LISTING: not names.isdisjoint(self._config.input_properties),
            Trait.TYPED: not names.isdisjoint(self._settings.obsidian.types),
            Trait.IDENTIFIED: not names.isdisjoint(self._identifying),
            Trait.MISNAMED: any(map(meant_property, names)),
        }
        return (names & _FILED_NAMES) | {trait for trait, has in traits.items() if has}

    def _add_properties(self, terms: set[str], facts: FileFacts) -> None:
        if facts.packed_names not in self._by_names:
            self._by_names[facts.packed_names] = self._terms_of_names(frozenset(facts.names))
        terms |= self._by_names[facts.packed_names]
        for alias in facts.aliases:
            terms.add(value_term(Name.ALIASES, alias))
        for name in _OURS:
            if name in terms and facts.properties.is_true(name):
                terms |= {Trait.REPORT, Trait.UNCHECKED}
        if Trait.IDENTIFIED in terms and Trait.CONFLICT_COPY not in terms:
            terms |= self._identities(facts)
        if Name.NODE in terms and Trait.UNCHECKED not in terms and (declared := declaration(facts)):
            terms.update([Trait.DECLARING] * (declared[1] in DECLARED_KINDS))

    def _add_body(self, terms: set[str], facts: FileFacts) -> None:
        if facts.packed_markers:
            roles = {marker.role for marker in facts.markers}
            terms.update(roles, [] if roles.isdisjoint(Role.FAULTS) else [Trait.BROKEN])
        if facts.anchored:
            terms.add(Trait.ANCHORED)
        if facts.mentions:
            terms.add(Trait.MENTIONING)
        if facts.flags & Flag.UNQUOTED:
            terms.add(Trait.UNQUOTED)

    def _identities(self, facts: FileFacts) -> set[str]:
        properties = facts.properties
        values = (
            (name, properties.text(name)) for name in self._identifying.intersection(facts.names)
        )
        return {value_term(name, value) for name, value in values if value}


def declaration(facts: FileFacts) -> tuple[str, str] | None:
    """The key and the kind that a note gives itself, valid or not."""
    properties = facts.properties
    key, kinds = properties.text(Name.NODE), properties.entries(Name.KIND)
    return (key, kinds[0].text.lower() if kinds else "") if key else None
