"""Finding the blocks of a translation that stand where its original was edited."""

import zlib
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from vaultdag.index.entry import EntryForm
from vaultdag.index.index import Index
from vaultdag.passages.blocks import Block, BlockKind
from vaultdag.passages.frequencies import WEIGHT_SCALE
from vaultdag.passages.runs import Edit, Run
from vaultdag.passages.shared_words import Match
from vaultdag.passages.words import list_words
from vaultdag.similarity import Opcode

# An input property with this in its name lists an original, as `translation_of` does.
_IN_PROPERTY_NAME = "translat"
# Nearly any change of words calls for revising a translation, so it scores like a strong match.
_SCORE_FOR_CHANGE = 200 * WEIGHT_SCALE
_SCORE_FOR_WORD = 10 * WEIGHT_SCALE
_SCORE_FOR_SAME_WORDS = WEIGHT_SCALE

# What it is worth to pair two blocks, for each thing in which they can be alike.
_WORTH_OF_ANY_PAIR = 10
_WORTH_OF_SAME_KIND = 20
_WORTH_OF_HEADINGS = 40
_WORTH_OF_SAME_SECTION = 10
_WORTH_OF_SAME_LENGTH = 15
_WORTH_OF_SAME_WORDS = 60
# How far a block's partner is looked for beyond what the numbers of blocks suggest, and at most.
_SLACK = 10
_FURTHEST = 100


class _Profile(NamedTuple):
    """What translating a block leaves as it was."""

    kind: BlockKind
    label: str
    section: int  # a checksum of the kinds of all the blocks under the same heading
    share: float  # of the text's characters
    words: set[str]  # those that both texts have, such as numbers, names, code and addresses


def find_originals(index: Index, path: str) -> set[str]:
    """Return the paths of the inputs of which a note is a translation."""
    properties = index.facts(path).properties
    names = [name for name in properties.names if _IN_PROPERTY_NAME in name]
    values = [value for name in names for value in properties.entries(name)]
    originals = set()
    for entry in index.inputs(path):
        is_listed = any(value.start <= entry.start <= value.end for value in values)
        if entry.resolved_path and (is_listed or entry.form is EntryForm.MIRROR):
            originals.add(entry.resolved_path)
    return originals


def match_by_place(blocks: list[Block], edit: Edit) -> list[Match]:
    """Return the blocks of a translation that stand for what was edited in its original."""
    matches = []
    for block in blocks:
        if block.kind is BlockKind.PROPERTY and block.label in edit.changed_properties:
            matches.append(Match(block, _score_run(edit.changed_properties[block.label]), {}))

    body = [block for block in blocks if block.kind is not BlockKind.PROPERTY]
    if not body or not edit.changed_lines:
        return matches
    partners = _find_partners(edit.old_blocks, body)
    scores: Counter[Block] = Counter()
    for opcode in edit.changed_lines:
        old = "\n".join(edit.old_lines[opcode.old_start : opcode.old_end])
        new = "\n".join(edit.new_lines[opcode.new_start : opcode.new_end])
        score = _score_run(Run(old, new))
        for number in _find_touched_blocks(edit.old_blocks, opcode):
            partner = partners[number] if partners else body[0]
            scores[partner] = max(scores[partner], score)
    return matches + [Match(block, score, {}) for block, score in scores.items()]


def _score_run(run: Run) -> int:
    """Return a run's score, which rises with the number of words that came or went."""
    old = Counter(word for word in list_words(run.old) if word)
    new = Counter(word for word in list_words(run.new) if word)
    changed_count = (old - new).total() + (new - old).total()
    if not changed_count:
        return _SCORE_FOR_SAME_WORDS
    return _SCORE_FOR_CHANGE + _SCORE_FOR_WORD * changed_count


def _find_touched_blocks(blocks: list[Block], opcode: Opcode) -> range:
    """Return the indexes of the old blocks that a run changes, or of the one that it follows."""
    first = bisect_right(blocks, opcode.old_start, key=lambda block: block.end)
    end = bisect_left(blocks, opcode.old_end, key=lambda block: block.start)
    if first < end:
        return range(first, end)
    before = max(0, first - 1)
    return range(before, before + 1)


def _find_partners(original: list[Block], translation: list[Block]) -> list[Block]:
    """Return the block of the translation that stands for each block of the original.

    One that was left out of the translation gets the block that it would have followed.
    """
    if _list_shapes(original) == _list_shapes(translation):
        return translation
    original_words = [set(list_words(block.text.lower())) for block in original]
    translated_words = [set(list_words(block.text.lower())) for block in translation]
    common_words = set().union(*original_words) & set().union(*translated_words) - {""}
    pairs = _pair_in_order(
        _make_profiles(original, original_words, common_words),
        _make_profiles(translation, translated_words, common_words),
    )
    partners = []
    position = 0
    for number in range(len(original)):
        position = pairs.get(number, position)
        partners.append(translation[position])
    return partners


def _list_shapes(blocks: list[Block]) -> list[tuple[BlockKind, str]]:
    return [(block.kind, block.label) for block in blocks]


def _make_profiles(blocks: list[Block], words: list[set[str]], common: set[str]) -> list[_Profile]:
    """Return each block's profile, given its words and those that both texts have."""
    length = sum(len(block.text) for block in blocks)
    sections = _outline_sections(blocks)
    return [
        _Profile(block.kind, block.label, section, len(block.text) / length, block_words & common)
        for block, section, block_words in zip(blocks, sections, words, strict=True)
    ]


def _outline_sections(blocks: list[Block]) -> list[int]:
    """Return, for each block, a checksum of the kinds of the blocks in its section."""
    starts = [number for number, block in enumerate(blocks) if block.kind is BlockKind.HEADING]
    outlines = []
    for start, end in pairwise([0, *starts, len(blocks)]):
        outline = " ".join(block.kind.value for block in blocks[start:end])
        outlines += [zlib.crc32(outline.encode())] * (end - start)
    return outlines


class _Pairing(NamedTuple):
    """A way of pairing the first blocks of two texts: its worth, its last pair and the rest."""

    worth: int
    pair: tuple[int, int] | None = None
    earlier: "_Pairing | None" = None


def _pair_in_order(original: list[_Profile], translation: list[_Profile]) -> dict[int, int]:
    """Return the pairing of blocks that keeps their order and is worth most, by their indexes.

    This is the usual alignment by dynamic programming, kept near the diagonal to stay linear.
    """
    reach = min(_SLACK + abs(len(original) - len(translation)), _FURTHEST)
    # The best pairing of the original's blocks so far with the translation's up to each index.
    row: dict[int, _Pairing] = {}
    best = _Pairing(0)
    for number, profile in enumerate(original):
        middle = number * len(translation) // len(original)
        positions = range(max(0, middle - reach), min(len(translation), middle + reach + 1))
        previous_row = row
        previous_best = best
        row = {}
        best = previous_row.get(positions.start - 1, _Pairing(0))
        diagonal = best
        for position in positions:
            above = previous_row.get(position, previous_best)
            if above.worth >= best.worth:
                best = above
            worth = diagonal.worth + _rate_pair(profile, translation[position])
            if worth > best.worth:
                best = _Pairing(worth, (number, position), diagonal)
            row[position] = best
            diagonal = above

    pairs = []
    while best.pair and best.earlier:
        pairs.append(best.pair)
        best = best.earlier
    return dict(pairs)


def _rate_pair(first: _Profile, second: _Profile) -> int:
    """Return how much it is worth to take one block for the translation of another."""
    is_heading = first.kind is BlockKind.HEADING
    if is_heading != (second.kind is BlockKind.HEADING):
        return 0
    worth: float = _WORTH_OF_HEADINGS if is_heading else _WORTH_OF_ANY_PAIR
    if (first.kind, first.label) == (second.kind, second.label):
        worth += _WORTH_OF_SAME_KIND
    if first.section == second.section:
        worth += _WORTH_OF_SAME_SECTION
    worth += _WORTH_OF_SAME_LENGTH * min(first.share, second.share) / max(first.share, second.share)
    if shared := first.words & second.words:
        worth += _WORTH_OF_SAME_WORDS * len(shared) / len(first.words | second.words)
    return round(worth)
