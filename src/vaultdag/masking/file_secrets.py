"""The secrets of one whole file, for masking what was cut out of it or repeats its words."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Set
from functools import cached_property

from vaultdag.diffs.diff import MASK
from vaultdag.masking.lines import Span
from vaultdag.masking.secrets import find_secrets, mask_secrets, merge_spans, replace_spans
from vaultdag.masking.shapes import looks_random
from vaultdag.text import fold, nfc

_UNSPACED = r"\u2e80-\u9fff"  # Chinese and Japanese, whose words have no spaces between them
# What is masked in one piece: all up to the next space or quote, or a run of Chinese or Japanese.
_RUN = re.compile(rf"[{_UNSPACED}]++|[^\s\"`|{_UNSPACED}]++")
# A word, or (as the group, so that they may overlap) a pair of Chinese or Japanese characters.
_WORD = re.compile(rf"[^\W_{_UNSPACED}]++|(?=([{_UNSPACED}]{{2}}))")
_PUNCTUATION = "'*_()[]{}<>,.;:!?“”‘’，。：；"
_MIN_WORD_LENGTH = 4  # a shorter word gives nothing away, unless it is all of a value
_MIN_VALUE_LENGTH = 3


class FileSecrets:
    """What is secret in one version of a file. `known_spans` are secret whatever they look like."""

    def __init__(self, text: str, known_spans: Iterable[Span] = ()) -> None:
        self._text = text
        self._spans = merge_spans([*find_secrets(text), *known_spans])

    @property
    def is_empty(self) -> bool:
        """Whether nothing in the text is secret."""
        return not self._spans

    @cached_property
    def masked(self) -> str:
        """The whole text, masked."""
        return replace_spans(self._text, self._spans)

    @cached_property
    def random_words(self) -> set[str]:
        """The hidden words that are no part of any language, and so are secret anywhere."""
        words = set()
        for runs in self._hidden_runs:
            for run in runs:
                is_code = len(runs) == 1 and run.isdigit() and len(run) >= _MIN_WORD_LENGTH
                if is_code or looks_random(run):
                    words.add(fold(run))
                    words.update(fold(word) for word in _split_words(run) if looks_random(word))
        return words

    @cached_property
    def telling_words(self) -> set[str]:
        """All the hidden words that could give a secret away.

        Those that the file also shows in clear are left out, unless one is all of a value.
        """
        if self.is_empty:
            return set()
        visible = set(_split_words(fold(self.masked)))
        words = set(self.random_words)
        for runs in self._hidden_runs:
            if len(runs) == 1 and len(runs[0]) >= _MIN_VALUE_LENGTH:
                words.add(fold(runs[0]))
            for run in runs:
                words.update({*filter(_is_telling, _split_words(fold(run)))} - visible)
        return words

    def mask_excerpt(self, excerpt: str) -> str:
        """Return some of the file's lines, masked as they are in the whole file."""
        lines = []
        masked_alone = mask_secrets(excerpt).split("\n")
        for line, fallback in zip(excerpt.split("\n"), masked_alone, strict=True):
            masked = self._masked_lines.get(_normalize(line))
            lines.append(fallback if masked is None else line.replace(line.strip(), masked))
        return "\n".join(lines)

    def overlaps(self, start: int, end: int) -> bool:
        """Return whether any secret lies between two offsets, which are in bytes."""
        edges = self._edges_in_bytes
        after = bisect_right(edges, start)
        return after % 2 == 1 or (after < len(edges) and edges[after] < end)

    @cached_property
    def _hidden_runs(self) -> list[list[str]]:
        """The runs of each secret, without the punctuation around them."""
        secrets = []
        for start, end in self._spans:
            runs = [run.strip(_PUNCTUATION) for run in _RUN.findall(self._text, start, end)]
            secrets.append([run for run in runs if run])
        return secrets

    @cached_property
    def _masked_lines(self) -> dict[str, str]:
        """The masked form of each line that has a secret. Of two forms, the shorter is kept."""
        forms: dict[str, str] = {}
        for line, masked in zip(self._text.split("\n"), self.masked.split("\n"), strict=True):
            if line != masked:
                form = _normalize(masked)
                forms[_normalize(line)] = min(form, forms.get(_normalize(line), form), key=len)
        return forms

    @cached_property
    def _edges_in_bytes(self) -> list[int]:
        """The start and the end of each secret in turn, as offsets into the file's bytes."""
        edges = []
        offset = 0
        previous = 0
        for span in self._spans:
            for edge in span:
                offset += len(self._text[previous:edge].encode("utf-8", "surrogateescape"))
                edges.append(offset)
                previous = edge
        return edges


def mask_words(text: str, words: Set[str]) -> str:
    """Return a text with a mask on each run that is one of these folded words, or holds one."""
    if not words:
        return text

    masked = {}
    for run in set(_RUN.findall(text)):
        bare = run.strip(_PUNCTUATION)
        folded = fold(bare)
        if folded in words or not words.isdisjoint(_split_words(folded)):
            masked[run] = run.replace(bare, MASK, 1)
    return _RUN.sub(lambda run: masked.get(run[0], run[0]), text) if masked else text


def _split_words(text: str) -> list[str]:
    return [match[0] or match[1] for match in _WORD.finditer(text)]


def _is_telling(word: str) -> bool:
    """Return whether a hidden word says enough to be worth hiding elsewhere."""
    if word.isascii() and word.isalpha():
        return len(word) >= _MIN_WORD_LENGTH
    return len(word) >= (_MIN_VALUE_LENGTH if word.isascii() else 2)


def _normalize(line: str) -> str:
    return nfc(line).removeprefix("\ufeff").strip()
