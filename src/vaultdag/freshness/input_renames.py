"""Matching a note's inputs to those in its record, where their names have changed."""

from typing import NamedTuple

from vaultdag.freshness.inputs import CurrentInput
from vaultdag.freshness.renames import RecordMatcher
from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.ledger.digests import is_view
from vaultdag.ledger.ledger import Ledger
from vaultdag.ledger.records import InputDigests
from vaultdag.syntax.anchors import heading_key
from vaultdag.syntax.file_names import name_of, split_input_name
from vaultdag.text import fold


class _RecordedInput(NamedTuple):
    """An input in a record, whose name none of the note's present inputs has.

    Attributes:
        name: Its name in the record.
        key: The key in that name.
        part: The anchor in that name, in the form in which anchors are compared.
        digest: Its recorded digest, or None if it was missing.
        has_file: Whether some file still answers to its key.
    """

    name: str
    key: str
    part: str
    digest: str | None
    has_file: bool


class InputMatcher:
    """Finds the name under which a renamed input appears in one note's record.

    Each `match_by_…` method returns the recorded name that fits an input, or None unless exactly
    one does. But for a view, the two must name the same part of their files.
    """

    def __init__(
        self, index: Index, ledger: Ledger, records: RecordMatcher, recorded: InputDigests
    ) -> None:
        """`recorded` holds the inputs of the record that no present input matches by name."""
        self._index = index
        self._ledger = ledger
        self._records = records
        inputs = [self._parse(name, digest) for name, digest in recorded.items()]
        self._by_key = group_by_key(
            ((self._fold_present_key(old), old.part), old) for old in inputs
        )
        self._by_content = group_by_key(((old.digest, old.part), old) for old in inputs)
        self._by_rows = group_by_key(
            ((self._fold_present_key(old), old.digest), old) for old in inputs if old.part
        )
        self._by_file_name = group_by_key(
            ((fold(name_of(old.key)), old.part), old) for old in inputs
        )

    def match(self, inputs: list[CurrentInput]) -> dict[str, str]:
        """Return the recorded name of each input that has one, by its present name.

        A recorded name goes to the first input that it fits, and to no other.
        """
        recorded_names = {}
        taken = set()
        matchers = (
            self.match_by_key,
            self.match_by_content,
            self.match_by_rows,
            self.match_by_name,
        )
        for current in inputs:
            for match_by in matchers:
                name = match_by(current)
                if name is not None:
                    break
            if name is not None and name not in taken:
                recorded_names[current.name] = name
                taken.add(name)
        return recorded_names

    def match_by_key(self, current: CurrentInput) -> str | None:
        """Match the recorded input that is the same node, by its record or but for letter case."""
        key = fold(_extract_key(current))
        return _pick_only_name(self._by_key.get((key, heading_key(current.anchor)), []))

    def match_by_content(self, current: CurrentInput) -> str | None:
        """Match the recorded input that had the same content, and whose file no longer exists.

        A file with a record of its own is known to be another node, and so is never matched.
        """
        if not current.path or not current.digest or self._records.record_of(current.path):
            return None
        alike = self._by_content.get((current.digest, heading_key(current.anchor)), [])
        return _pick_only_name([old for old in alike if not old.has_file])

    def match_by_rows(self, current: CurrentInput) -> str | None:
        """Match the recorded view of the same base that had the same rows, under another name."""
        if not current.digest or not is_view(current.path or "", current.anchor):
            return None
        key = fold(_extract_key(current))
        return _pick_only_name(self._by_rows.get((key, current.digest), []))

    def match_by_name(self, current: CurrentInput) -> str | None:
        """Match the recorded input with the same file name, if it has gone missing or come back.

        While a file is missing, its input is named as it was typed, usually without its folder.
        """
        file_name = fold(name_of(_extract_key(current)))
        namesakes = self._by_file_name.get((file_name, heading_key(current.anchor)), [])
        if current.digest is None:
            fitting = [old for old in namesakes if old.digest is not None and not old.has_file]
        else:
            fitting = [old for old in namesakes if old.digest is None]
        return _pick_only_name(fitting)

    def _parse(self, name: str, digest: str | None) -> _RecordedInput:
        """Split a recorded name into its key and anchor, and look for its file."""
        key, anchor = split_input_name(name, self._ledger.get)
        index = self._index
        has_file = bool(index.path_of(key) or index.file_at(key) or index.file_at(f"{key}.md"))
        return _RecordedInput(name, key, heading_key(anchor), digest, has_file)

    def _fold_present_key(self, old: _RecordedInput) -> str:
        """Return the key that a recorded input's node has now, in folded case."""
        return fold(self._records.present_keys.get(old.key, old.key))


def _extract_key(current: CurrentInput) -> str:
    """Return an input's name without its anchor."""
    if current.path is None:
        key, _, _ = current.name.partition("#")
        return key
    if current.anchor:
        return current.name.removesuffix(f"#{current.anchor}")
    return current.name


def _pick_only_name(candidates: list[_RecordedInput]) -> str | None:
    """Return the name of the one candidate, or None if there are none or several."""
    return candidates[0].name if len(candidates) == 1 else None
