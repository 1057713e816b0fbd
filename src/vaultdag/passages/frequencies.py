"""How rare each term is in a vault, judged by a sample of its notes."""

import heapq
import math
import zlib
from collections import Counter
from functools import cached_property

from vaultdag.index.delta import Delta, Topic
from vaultdag.index.index import Index
from vaultdag.index.schema import PassageTables
from vaultdag.index.terms import Trait
from vaultdag.passages.function_words import FUNCTION_WORDS
from vaultdag.passages.words import find_terms, is_number, is_unspaced
from vaultdag.sources.discovery import is_outside
from vaultdag.text import nfc

_SAMPLE_SIZE = 100
_MOST_CHARACTERS = 20_000  # of each sampled note
# Weights are whole numbers of this many to the unit, so that a sum is the same in any order.
WEIGHT_SCALE = 1000
# Words such as "the" and "para" are short, and occur in more than this share of notes.
_FILLER_SHARE = 1 / 3
# For each length, in how many notes a word must be for that share to be no accident.
_LEAST_NOTES_BY_LENGTH = {1: 3, 2: 3, 3: 3, 4: 10, 5: 15, 6: 20}


class Frequencies:
    """Gives the weight of each term. The sampled notes' terms are a cache in the index's store."""

    def __init__(self, index: Index) -> None:
        self._index = index
        tables = index.open_tables(PassageTables)
        self._sample = tables.sample
        self._terms_by_path = tables.sampled_terms
        self._weights: dict[str, int] = {}

    def catch_up(self, delta: Delta | None) -> set[str] | None:
        """Bring the sample up to date, and return the terms whose weights may have changed.

        Return None if that is all of them. With no delta, everything stored is dropped.
        """
        old_sample = set(self._sample.get())
        sample = old_sample
        if delta is None or delta.affects(Topic.NAMES, Trait.UNCHECKED):
            sample = self._choose_sample()
            if sample != old_sample:
                self._sample.set(sorted(sample))
        if delta is None or len(sample) != len(old_sample):
            self._terms_by_path.clear()
            return None

        changed: set[str] = set()
        for path in (sample ^ old_sample) | (sample & delta.edited):
            old_terms = set(self._terms_by_path.pop(path, "").splitlines())
            new_terms = set(self._load_terms(path)) if path in sample else set()
            changed |= old_terms ^ new_terms
        return changed

    def weight_of(self, term: str) -> int:
        """Return the square of a term's inverse document frequency, or 0 for a filler word."""
        if term not in self._weights:
            rarity = math.log(1 + len(self._sample.get()) / max(1, self._counts[term]))
            self._weights[term] = 0 if self._is_filler(term) else round(WEIGHT_SCALE * rarity**2)
        return self._weights[term]

    def _is_filler(self, term: str) -> bool:
        """Return whether a term is a word such as "the" in the vault's language, or two of them."""
        if " " in term and not is_unspaced(term):
            return all(self._is_filler(word) for word in term.split(" "))
        if FUNCTION_WORDS.issuperset(term.split(" ")):
            return True
        count = self._counts[term]
        if count <= _FILLER_SHARE * len(self._sample.get()) or (len(term) > 1 and is_number(term)):
            return False
        least_notes = _LEAST_NOTES_BY_LENGTH.get(len(term))
        return least_notes is not None and count >= least_notes

    @cached_property
    def _counts(self) -> Counter[str]:
        """How many of the sampled notes have each term."""
        counts: Counter[str] = Counter()
        for path in self._sample.get():
            counts.update(self._load_terms(path))
        return counts

    def _choose_sample(self) -> set[str]:
        """Return the notes whose paths have the lowest checksums, as every machine would."""

        def order(path: str) -> tuple[int, str]:
            name = nfc(path)
            return zlib.crc32(name.encode("utf-8", "surrogatepass")), name

        notes = self._index.files_with(Trait.NOTE) - self._index.unchecked
        own_notes = (path for path in notes if not is_outside(path))
        return set(heapq.nsmallest(_SAMPLE_SIZE, own_notes, key=order))

    def _load_terms(self, path: str) -> list[str]:
        """Return the terms of a sampled note, reading it unless they are stored."""
        if path not in self._terms_by_path:
            try:
                text = self._index.files.read(path).decode("utf-8-sig", "replace")
            except OSError:
                text = ""
            start = nfc(text.replace("\r\n", "\n"))[:_MOST_CHARACTERS]
            self._terms_by_path[path] = "\n".join(find_terms(start))
        return self._terms_by_path[path].splitlines()
