"""Hiding secrets from a query before it runs.

Masking a query's answer would not do: `password.reverse()` is no longer the secret, and a filter
could spell one out by guessing. So an expression never sees one.
"""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from vaultdag.diffs.diff import MASK
from vaultdag.expressions.tokens import quote
from vaultdag.expressions.values import Link, Value
from vaultdag.index.index import Index
from vaultdag.masking.file_secrets import FileSecrets, mask_words
from vaultdag.masking.secrets import mask_secrets
from vaultdag.masking.shapes import looks_random
from vaultdag.queries.property_values import read_scalar, read_value
from vaultdag.queries.query import Query
from vaultdag.queries.vault import IndexedVault, WrittenLink
from vaultdag.syntax.facts import FileFacts
from vaultdag.syntax.properties import Properties
from vaultdag.syntax.tags import locate_tags
from vaultdag.syntax.yaml_item import YamlItem

_MOST_FILES_REMEMBERED = 256


class MaskedVault(IndexedVault):
    """A vault in which a secret value is a mask, and a secret tag or link is not there.

    A file that really lies outside the vault has no properties, tags or links.
    """

    def __init__(self, index: Index, *, today: date | None = None) -> None:
        super().__init__(index, today=today)
        self._get_secrets = lru_cache(_MOST_FILES_REMEMBERED)(self._read_secrets)
        self._is_foreign = lru_cache(_MOST_FILES_REMEMBERED)(index.is_foreign)
        self._get_block_secrets = lru_cache(_MOST_FILES_REMEMBERED)(FileSecrets)

    def list_tags(self, path: str) -> Sequence[str]:
        """Return a note's tags, but for those that stand in a secret."""
        places = locate_tags(self._read_facts(path))
        hidden = {tag.name for tag in places if self._is_secret(path, tag.start, tag.end)}
        return [tag for tag in super().list_tags(path) if tag not in hidden]

    def list_links(self, path: str) -> Sequence[Link]:
        """Return a note's links, but for those that stand in a secret."""
        return self._drop_secret_links(path, super().list_links(path))

    def list_embeds(self, path: str) -> Sequence[Link]:
        """Return a note's embeds, but for those that stand in a secret."""
        return self._drop_secret_links(path, super().list_embeds(path))

    def _drop_secret_links(self, path: str, links: Sequence[Link]) -> list[Link]:
        """Return the links of a note that no secret overlaps."""
        return [
            link
            for link in links
            if isinstance(link, WrittenLink)
            and not self._is_secret(path, link.place.start, link.place.end)
        ]

    def _read_property(self, path: str, properties: Properties, item: YamlItem) -> Value:
        """Return a property's value, with a mask for each scalar in it that holds a secret."""

        def holds_secret(scalar: YamlItem) -> bool:
            if self._get_block_secrets(properties.block).is_empty:
                return False
            start = properties.cursor.offset_of(scalar.start)
            end = properties.cursor.offset_of(scalar.end)
            return self._is_secret(path, start, end)

        def read_masked(scalar: YamlItem) -> Value:
            if scalar.text and (holds_secret(scalar) or self._repeats_secret(path, scalar.text)):
                return MASK
            return read_scalar(scalar, path, self.timezone)

        return read_value(item, path, self.timezone, read=read_masked)

    def _is_secret(self, path: str, start: int, end: int) -> bool:
        """Return whether a secret lies between two bytes of a note.

        A label comes before its secret, so the properties can be judged without the body.
        """
        properties = self.unpack_properties(self._read_facts(path))
        if end <= properties.cursor.offset_of(len(properties.block)):
            in_block = self._get_block_secrets(properties.block)
            return in_block.overlaps(start - properties.base, end - properties.base)
        secrets = self._get_secrets(path)
        return secrets is None or secrets.overlaps(start, end)

    def _repeats_secret(self, path: str, text: str) -> bool:
        """Return whether a text holds a code or a random word that is secret in its note."""
        if not any(word.isdigit() or looks_random(word) for word in text.split()):
            return False
        secrets = self._get_secrets(path)
        return secrets is None or mask_words(text, secrets.random_words) != text

    def _read_secrets(self, path: str) -> FileSecrets | None:
        """Return the secrets of a file, or None if it cannot be read."""
        try:
            return FileSecrets(self.index.files.read(path).decode("utf-8", "surrogateescape"))
        except OSError:
            return None

    def _read_facts(self, path: str) -> FileFacts:
        return FileFacts() if self._is_foreign(path) else super()._read_facts(path)


def mask_formulas(query: Query) -> Query:
    """Return a query in which each formula that holds a secret gives a mask."""
    formulas = {}
    for name, source in query.formulas.items():
        line = f"{name}: {source}"
        formulas[name] = source if mask_secrets(line) == line else quote(MASK)
    return query._replace(formulas=formulas)
