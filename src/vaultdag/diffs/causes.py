"""Describing the changes to a note's inputs for a person: the class of each, and its diff."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from vaultdag.diffs.differences import DifferenceFinder, FileDifference
from vaultdag.diffs.disk_texts import TextRequest
from vaultdag.diffs.texts import TextFinder
from vaultdag.freshness.inputs import ChangeKind, InputChange
from vaultdag.freshness.tracker import Tracker
from vaultdag.index.git_moves import find_git_moves
from vaultdag.sources.renames import MoveHistory
from vaultdag.syntax.content import ChangeClass, Content
from vaultdag.syntax.file_names import with_anchor

_VERBS: dict[ChangeClass | ChangeKind, str] = {
    ChangeClass.CONTENT: "changed",
    ChangeClass.FORMATTING: "changed in formatting only",
    ChangeClass.LINKS: "changed in link targets only",
    ChangeClass.PROPERTIES: "changed in properties only",
    ChangeKind.ADDED: "was added",
    ChangeKind.REMOVED: "was removed",
    ChangeKind.MISSING: "is missing",
}
_PENDING_VERB = "has edits that reviewing this note would approve"
_NOT_TEXT = b""  # stands for a file that is binary or too large; None, for text that is lost
_NO_CONTENT = Content("", "")


class FileDiff(NamedTuple):
    """How one file has changed.

    Attributes:
        path: The file. It is empty if the text is a remark about a whole glob.
        text: A unified diff, or one line that says why there is none.
        is_foreign: Whether it quotes a file outside the vault and its roots.
        versions: The old and the new text in full, since masking needs more than the hunks.
        starts_at_base: Whether the old text is that at the base of `--since`, not at a review.
        anchor: The heading, block or view, if the diff is of only that part of the file.
    """

    path: str
    text: str
    is_foreign: bool = False
    versions: tuple[str, str] = ("", "")
    starts_at_base: bool = False
    anchor: str = ""


@dataclass(frozen=True)
class Cause:
    """One reason why a note is stale.

    Attributes:
        input: The name of the input that changed.
        change: The class of the edit, or else whether the input was added, removed or is missing.
        diffs: A diff for each file that changed, if diffs were asked for.
        pending: Whether it does not make the note stale yet, although a review would record it.
        unshown: For an input that is no longer listed, the loss of its text as diffs. They are
            not shown, but passages come from them, so masking must know them.
    """

    input: str
    change: ChangeClass | ChangeKind
    diffs: tuple[FileDiff, ...] = ()
    pending: bool = False
    unshown: tuple[FileDiff, ...] = ()

    @property
    def verb(self) -> str:
        """What happened to the input, in words that follow its name."""
        return _PENDING_VERB if self.pending else _VERBS[self.change]

    @property
    def text(self) -> str:
        """The cause in words, such as "Prices changed"."""
        return f"{self.input} {self.verb}"

    @property
    def diff(self) -> str:
        """All its diffs as one text."""
        return "".join(diff.text for diff in self.diffs)


class BeforeAndAfter(NamedTuple):
    """One file, or part of one, as it was reviewed and as it is now. Either may be empty."""

    path: str
    old: Content
    new: Content


class ChangeTexts(NamedTuple):
    """What can be read of the change to one input.

    Attributes:
        edits: Each file's edit whose texts are known.
        lost_count: How many are left out because an earlier text cannot be found.
        is_whole: Whether none is left out, for that reason or because it is not text.
    """

    edits: list[BeforeAndAfter]
    lost_count: int
    is_whole: bool


class CauseBuilder:
    """Turns changes to inputs into causes. Call `load_texts` for all of them, then `build`."""

    def __init__(self, tracker: Tracker, texts: TextFinder) -> None:
        self.differences = DifferenceFinder(tracker, texts)
        self._tracker = tracker
        self._texts = texts
        # Many notes may read the same input, so each edit is worked out only once.
        self._classes: dict[FileDifference, ChangeClass] = {}
        self._diffs: dict[FileDifference, FileDiff] = {}
        self._edit_texts: dict[FileDifference, BeforeAndAfter] = {}

    def load_texts(
        self, changes_by_reader: Mapping[str, list[InputChange]], *, with_diffs: bool
    ) -> None:
        """Find, in one batch, all the texts that `build` will need for these changes."""
        edits: set[FileDifference] = set()
        for reader, changes in changes_by_reader.items():
            for change in changes:
                if with_diffs or change.kind is ChangeKind.EDITED:
                    edits.update(self.differences.list_edits_or_losses(reader, change) or ())
        self._texts.load(
            TextRequest(digest, edit.path, edit.anchor, edit.former_path)
            for edit in edits
            if with_diffs or edit.can_be_classified
            for digest in edit.digests
        )

    def build(
        self, reader: str, change: InputChange, *, with_diffs: bool, pending: bool = False
    ) -> Cause:
        """Return the cause that describes one change to an input of `reader`."""
        is_edit = change.kind is ChangeKind.EDITED
        edits = (
            self.differences.list_edits_or_losses(reader, change) if with_diffs or is_edit else []
        )
        diffs = self._make_diffs(change, edits) if with_diffs else ()
        if change.kind is ChangeKind.REMOVED:
            return Cause(change.name, change.kind, pending=pending, unshown=diffs)
        if not is_edit:
            return Cause(change.name, change.kind, diffs, pending)
        classes = {self._classify(edit) for edit in edits or ()}
        change_class = classes.pop() if len(classes) == 1 else ChangeClass.CONTENT
        return Cause(change.name, change_class, diffs, pending)

    def _make_diffs(
        self, change: InputChange, edits: list[FileDifference] | None
    ) -> tuple[FileDiff, ...]:
        """Return a diff for each of a change's edits, or a remark if those are unknown."""
        if edits is None:
            remark = f"The earlier members of {change.name} are {self._explain_loss()}.\n"
            return (FileDiff("", remark),)
        return tuple(self._make_diff(edit) for edit in edits)

    def read_changes(
        self, changes_by_reader: Mapping[str, list[InputChange]]
    ) -> dict[str, dict[str, ChangeTexts]]:
        """Return the texts behind each reader's changes, by the reader and then by the input."""
        self.load_texts(changes_by_reader, with_diffs=True)
        return {
            reader: {change.name: self._read_change(reader, change) for change in changes}
            for reader, changes in changes_by_reader.items()
        }

    def _read_change(self, reader: str, change: InputChange) -> ChangeTexts:
        """Return the texts behind one change, which must have been loaded."""
        edits = self.differences.list_edits_or_losses(reader, change)
        if edits is None:
            return ChangeTexts([], lost_count=1, is_whole=False)
        readable = []
        lost_count = 0
        for edit in edits:
            texts = [self._texts.get(digest) for digest in edit.digests]
            if all(texts):
                readable.append(self._read_edit(edit))
            elif _NOT_TEXT not in texts:
                lost_count += 1
        return ChangeTexts(readable, lost_count, is_whole=0 < len(readable) == len(edits))

    def _read_edit(self, edit: FileDifference) -> BeforeAndAfter:
        """Return an edit's two texts. One that is absent, unknown or not text is empty."""
        if edit not in self._edit_texts:
            old = self._get_content(edit.old_digest) or _NO_CONTENT
            new = self._get_content(edit.new_digest) or _NO_CONTENT
            self._edit_texts[edit] = BeforeAndAfter(edit.path, old, new)
        return self._edit_texts[edit]

    @cached_property
    def _move_history(self) -> MoveHistory:
        """Where files have gone, according to git and the ledger."""
        index = self._tracker.index
        return MoveHistory(
            find_git_moves(index) | self._tracker.moves,
            index.file_at,
        )

    def _classify(self, edit: FileDifference) -> ChangeClass:
        """Return the class of an edit, which is content unless both texts show it to be less."""
        if edit not in self._classes:
            old = self._get_content(edit.old_digest)
            new = self._get_content(edit.new_digest)
            if old and new and edit.can_be_classified:
                from vaultdag.syntax.change_class import classify  # mistune is slow to import

                self._classes[edit] = classify(old, new, self._is_rename)
            else:
                self._classes[edit] = ChangeClass.CONTENT
        return self._classes[edit]

    def _is_rename(self, old_target: str, new_target: str) -> bool:
        """Return whether a link only followed its file. Git is not asked until this is called."""
        return self._move_history.is_rename(old_target, new_target)

    def _make_diff(self, edit: FileDifference) -> FileDiff:
        """Return the diff of an edit."""
        if edit not in self._diffs:
            texts = self._read_edit(edit)
            old_text = texts.old.text
            new_text = texts.new.text
            was_foreign = edit.old_digest is not None and self._texts.is_foreign(edit.old_digest)
            self._diffs[edit] = FileDiff(
                path=edit.path,
                text=self._format_diff(edit, old_text, new_text),
                is_foreign=was_foreign or self._tracker.index.is_foreign(edit.path),
                versions=(old_text, new_text),
                anchor=edit.anchor,
            )
        return self._diffs[edit]

    def _format_diff(self, edit: FileDifference, old_text: str, new_text: str) -> str:
        """Return an edit as a unified diff, or as a sentence if it cannot be shown as one."""
        from vaultdag.diffs.diff import unified_diff  # only diffs need to load difflib

        name = with_anchor(edit.path, edit.anchor)
        if not edit.new_digest:
            summary = f"{name} is gone"
        elif edit.old_digest:
            summary = f"{name} changed"
        else:
            summary = f"{name} was added"

        texts = [self._texts.get(digest) for digest in edit.digests]
        if _NOT_TEXT in texts:
            return f"{summary}; it is not text, or too large to compare.\n"
        if None in texts:
            return f"{summary}; its earlier text is {self._explain_loss()}.\n"
        diff = unified_diff(old_text, new_text, f"{name} (reviewed)", f"{name} (now)")
        return diff or f"{summary}.\n"

    def _explain_loss(self) -> str:
        """Return where an earlier version was looked for in vain, in words that follow "it is"."""
        if failure := self._texts.git_failure:
            return f"not saved by vaultdag, and git cannot be used: {failure.rstrip('.')}"
        return "not saved by vaultdag or in git"

    def _get_content(self, digest: str | None) -> Content | None:
        """Return the content that has a digest, or None if it is unknown or not text."""
        text = self._texts.get(digest) if digest else None
        return Content.decode(text) if text else None
