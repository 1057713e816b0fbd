"""Making results safe to leave the machine, in a report, a notification or an assistant's chat."""

import re
from collections.abc import Set
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from vaultdag.diffs.causes import Cause, FileDiff
from vaultdag.diffs.diff import MASK, unified_diff
from vaultdag.diffs.snapshots import Snapshots
from vaultdag.findings.finding import ANY_NOTE, Finding
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.ledger.view_records import CELL_SEPARATOR, ROW_PREFIX, split_rows
from vaultdag.masking.dotenv import find_dotenv_values, is_dotenv
from vaultdag.masking.file_secrets import FileSecrets, mask_words
from vaultdag.masking.lines import cover_lines, split_lines
from vaultdag.masking.private_files import IgnoredFiles, follow_symlinks
from vaultdag.masking.secrets import mask_secrets, replace_spans
from vaultdag.passages.records import Passage
from vaultdag.reviews.items import Explanation, QueueItem
from vaultdag.syntax.content import Content
from vaultdag.syntax.file_names import LimitError, is_base, is_note, split_input_name
from vaultdag.syntax.markdown import refuse_if_dense

if TYPE_CHECKING:
    from vaultdag.masking.formula_cells import FormulaCells

_FOREIGN = "its text lies outside the vault, and is not quoted"
_IGNORED = "its text is kept out of git, and is not quoted"
_SECRET = "the text here may be a secret, and is not quoted"
_ASSUMED_LABEL = "Password:\n"

# Where a message quotes a file: between quotes of any kind, or in a wikilink.
_QUOTATION = re.compile(r"""(["'`])(?:(?!\1).)++\1|\[\[[^\[\]]++\]\]""")
# What an entry that names no file may hold, but a file's name hardly does.
_UNLIKE_A_NAME = re.compile("[:=]")


class _MaskedDiff(NamedTuple):
    """One file's diff made safe, with the secrets of the versions that it was made from."""

    diff: FileDiff
    sources: tuple[FileSecrets, ...] = ()
    is_withheld: bool = False


class _MaskedVersions(NamedTuple):
    """The two texts of a diff, masked, and the secrets of the files that they come from."""

    old: str
    new: str
    sources: tuple[FileSecrets, ...]


class Masker:
    """Copies results with their secrets masked. What is secret is decided on each whole file.

    It never quotes a foreign file, which is one that really lies outside the vault and its
    `roots`. With `for_note`, it does not quote a file that is kept out of git either. A masker
    caches its work, so make a new one when the vault has changed.
    """

    def __init__(self, index: Index, *, for_note: bool = False) -> None:
        self._index = index
        self._ignored = IgnoredFiles(index) if for_note else ()
        self._snapshots = Snapshots(index.root)
        # Many results quote the same files.
        self._get_notice = cache(self._find_notice)
        self._get_secrets = cache(self._read_secrets)
        self._get_secrets_in = cache(self._find_secrets)
        self._get_words_read = cache(self._find_words_read)
        self._get_masked_diff = cache(self._mask_diff)

    def mask_finding(self, finding: Finding) -> Finding:
        """Return a finding with all of its text made safe."""
        if notice := self._get_notice(finding.path):
            return _withhold(finding, notice)
        if finding.read_paths:
            words = self._get_words_read(finding.read_paths)
            if words is None:
                return _withhold(finding, _SECRET)
            finding = _mask_everywhere(finding, words)
        sources = []
        if not finding.is_about_whole_file:
            secrets = self._get_secrets(finding.path)
            if secrets is None or secrets.overlaps(finding.start, finding.end):
                return _withhold(finding, _SECRET)
            sources.append(secrets)
        if finding.quoted_path is not None:
            is_withheld = self._get_notice(finding.quoted_path) is not None
            quoted = None if is_withheld else self._get_secrets(finding.quoted_path)
            if quoted is None:
                finding = finding._replace(help=None, suggestion=None)
            else:
                sources.append(quoted)
        for secrets in sources:
            finding = _mask_finding_words(finding, secrets)
        return finding

    def mask_explanation(self, explanation: Explanation) -> Explanation:
        """Return an explanation with its note, basis, reason and the notes upstream made safe."""
        return replace(
            explanation,
            entry=self.mask_queue_item(explanation.entry),
            basis=self.mask_text(explanation.entry.path, explanation.basis),
            reason=mask_secrets(explanation.reason),
            upstream=tuple(self.mask_queue_item(item) for item in explanation.upstream),
        )

    def mask_queue_item(self, item: QueueItem) -> QueueItem:
        """Return an item of the review queue with its causes, passages and detail made safe.

        A passage is left out unless the item has the diff that tells what to mask in it.
        """
        if not item.causes and not item.detail and not item.passages:
            return item
        return replace(
            item,
            causes=tuple(self._mask_cause(cause) for cause in item.causes),
            passages=self._mask_passages(item),
            detail=self.mask_text(item.path, item.detail),
        )

    def mask_text(self, path: str, text: str) -> str:
        """Return text from the file at `path` with its secrets masked, or why it is not quoted."""
        if not text:
            return text
        if notice := self._get_notice(path):
            return notice
        secrets = self._get_secrets(path)
        if secrets is None:
            return mask_secrets(text)
        return mask_words(secrets.mask_excerpt(text), secrets.random_words)

    def mask_name(self, name: str) -> str:
        """Return an input's name with secrets masked in its heading, or if it names no file."""
        return self._mask_name_in(name, name)

    def _find_notice(self, path: str) -> str | None:
        """Return what to say in place of a file's text, or None if it may be quoted."""
        if self._index.is_foreign(path):
            return _FOREIGN
        return _IGNORED if path and path in self._ignored else None

    def _read_secrets(self, path: str) -> FileSecrets | None:
        """Return the secrets of a file as it is now, or None if it cannot be read."""
        try:
            data = self._index.files.read(path)
            if is_note(path):
                refuse_if_dense(data)
        except (OSError, LimitError):
            return None
        return self._get_secrets_in(path, data.decode("utf-8", "surrogateescape"))

    def _find_secrets(self, path: str, text: str) -> FileSecrets:
        """Return the secrets in one version of a file. In a `.env` file, every value is one."""
        if is_dotenv(path) or is_dotenv(follow_symlinks(self._index, path)):
            return FileSecrets(text, find_dotenv_values(text))
        return FileSecrets(text)

    def _find_words_read(self, paths: tuple[str, ...]) -> set[str] | None:
        """Return the secret words of the files that a plugin read, or None if one is withheld."""
        words: set[str] = set()
        for path in self._index.files_with(Trait.NOTE) if ANY_NOTE in paths else paths:
            if not is_note(path):  # a plugin is not shown the text of an attachment
                continue
            secrets = None if self._get_notice(path) else self._get_secrets(path)
            if secrets is None:
                return None
            words.update(secrets.telling_words)
        return words

    def _mask_cause(self, cause: Cause) -> Cause:
        """Return a cause with its input's name and its diffs made safe."""
        diffs = tuple(self._get_masked_diff(diff, cause.input).diff for diff in cause.diffs)
        return replace(cause, input=self.mask_name(cause.input), diffs=diffs, unshown=())

    def _mask_diff(self, diff: FileDiff, name: str) -> _MaskedDiff:
        """Return one file's diff made safe, for the input that has this name.

        The diff is made again from its two texts, since a label may lie outside the hunks.
        """
        notice = _FOREIGN if diff.is_foreign else self._get_notice(diff.path)
        if notice:
            return _MaskedDiff(FileDiff(diff.path, f"{diff.path}: {notice}.\n"), is_withheld=True)
        if not diff.text.startswith("--- "):  # it only says why there is no diff
            return _MaskedDiff(FileDiff(diff.path, self._mask_name_in(diff.text, name)))

        old, new = diff.versions
        if not diff.anchor:
            versions = self._mask_whole_files(diff)
        elif is_base(diff.path):
            versions = self._mask_view(diff)
        else:
            versions = self._mask_parts(diff)
        masked = {old: versions.old, new: versions.new}
        # A value may have lost its label in the edit, or have gained one.
        words = {word for secrets in versions.sources for word in secrets.random_words}
        old_header, new_header, _ = diff.text.split("\n", 2)
        text = unified_diff(
            old,
            new,
            self._mask_name_in(old_header.removeprefix("--- "), name),
            self._mask_name_in(new_header.removeprefix("+++ "), name),
            hide=lambda version: mask_words(masked[version], words),
        )
        return _MaskedDiff(FileDiff(diff.path, text), versions.sources)

    def _mask_whole_files(self, diff: FileDiff) -> _MaskedVersions:
        """Return two versions of a whole file, masked."""
        then, now = (self._get_secrets_in(diff.path, version) for version in diff.versions)
        return _MaskedVersions(then.masked, now.masked, (then, now))

    def _mask_view(self, diff: FileDiff) -> _MaskedVersions:
        """Return two versions of a view's rows, masked."""
        # Imported here, since only a vault that tracks views needs the language of Bases.
        from vaultdag.masking.formula_cells import FormulaCells

        old, new = diff.versions
        formula_cells = FormulaCells(self._index, diff.path, current_rows=new)
        sources = (
            FileSecrets(_split_cells(old)),
            FileSecrets(_split_cells(new)),
            formula_cells.find_secrets(old + new),
        )
        return _MaskedVersions(
            self._mask_rows(old, formula_cells), self._mask_rows(new, formula_cells), sources
        )

    def _mask_rows(self, text: str, formula_cells: "FormulaCells") -> str:
        """Return a view's rows, with each value as safe as it would be in its own file."""
        lines = []
        for path, *cells in split_rows(text):
            if notice := self._get_notice(path):
                cells = [notice]
            else:
                secrets = self._get_secrets(path)
                words = secrets.telling_words if secrets else set()
                cells = [formula_cells.mask(path, cell, words) for cell in cells]
                cells = [mask_secrets(self.mask_text(path, cell)) for cell in cells]
            lines.append(ROW_PREFIX + CELL_SEPARATOR.join([path, *cells]) + "\n")
        return "".join(lines)

    def _mask_parts(self, diff: FileDiff) -> _MaskedVersions:
        """Return two versions of a section or a block, each masked as it is in its whole note."""
        old, new = diff.versions
        now = self._get_secrets(diff.path) or FileSecrets(new)
        masked_new = now.mask_excerpt(new)
        then = self._find_earlier_secrets(old)
        if then is not None:
            return _MaskedVersions(then.mask_excerpt(old), masked_new, (then, now))

        # The earlier note is unknown, and may have had a label just above the part.
        then = FileSecrets(_ASSUMED_LABEL + old)
        is_in_doubt = masked_new != mask_secrets(new) or "^" in diff.anchor
        masked_old = _mask_every_line(old) if is_in_doubt else then.mask_excerpt(old)
        return _MaskedVersions(masked_old, masked_new, (then, now))

    def _find_earlier_secrets(self, part: str) -> FileSecrets | None:
        """Return the secrets of the whole note that a part was cut from, if a snapshot has it."""
        links = self._snapshots.get_links([Content("", part).digest])
        for whole in self._snapshots.get(links.values()).values():
            return FileSecrets(Content.decode(whole).text)
        return None

    def _mask_name_in(self, text: str, name: str) -> str:
        """Return a text, such as a diff's header, with an input's key and anchor made safe."""
        key, anchor = split_input_name(name, self._index.path_of)
        if not anchor.startswith("^"):
            text = text.replace(anchor, mask_secrets(anchor))
        if _UNLIKE_A_NAME.search(key) and not self._index.path_of(key):
            text = text.replace(key, mask_secrets(key))
        return text

    def _mask_passages(self, item: QueueItem) -> tuple[Passage, ...]:
        """Return an item's passages, masked for its own secrets and for those of its changes."""
        if not item.passages or self._get_notice(item.path):
            return ()
        own = self._get_secrets(item.path)
        if own is None:
            return ()
        words = set(own.random_words)
        quotable_inputs = set()
        for cause in item.causes:
            compared = (*cause.diffs, *cause.unshown)
            diffs = [self._get_masked_diff(diff, cause.input) for diff in compared]
            if diffs and not any(diff.is_withheld for diff in diffs):
                quotable_inputs.add(cause.input)
            for diff in diffs:
                for secrets in diff.sources:
                    words.update(secrets.telling_words)
        return tuple(
            self._mask_passage(passage, own, words)
            for passage in item.passages
            if passage.input in quotable_inputs
        )

    def _mask_passage(self, passage: Passage, own: FileSecrets, words: Set[str]) -> Passage:
        """Return a passage of the note whose secrets are `own`, with those and `words` masked."""
        text = mask_words(own.mask_excerpt(passage.text), words)
        shared = tuple(
            phrase
            for phrase in passage.shared
            if phrase in text and MASK not in mask_words(phrase, words)
        )
        return passage._replace(input=self.mask_name(passage.input), text=text, shared=shared)


def _split_cells(rows: str) -> str:
    """Return a view's rows with each value on a line of its own, where its label is recognised."""
    return rows.replace(CELL_SEPARATOR, "\n")


def _mask_every_line(text: str) -> str:
    """Return a text with a mask in place of the words on each line."""
    lines = [line for line in split_lines(text) if not line.is_blank]
    return replace_spans(text, cover_lines(lines))


def _withhold(finding: Finding, notice: str) -> Finding:
    """Return a finding that gives a notice in place of all that it quotes."""
    return finding._replace(
        message=notice, help=None, subject="", group=None, suggestion=None, can_be_relinked=False
    )


def _mask_everywhere(finding: Finding, words: Set[str]) -> Finding:
    """Return a finding without some words, whether or not it puts them between quotes."""
    return finding._replace(
        message=mask_words(finding.message, words),
        help=finding.help and mask_words(finding.help, words),
        subject=mask_words(finding.subject, words),
        group=finding.group and mask_words(finding.group, words),
        suggestion=finding.suggestion and mask_words(finding.suggestion, words),
    )


def _mask_finding_words(finding: Finding, secrets: FileSecrets) -> Finding:
    """Return a finding without the words that are secret in a file that it may quote."""

    def mask_sentence(text: str) -> str:
        text = _QUOTATION.sub(lambda quotation: mask_value(quotation[0]), text)
        return mask_words(text, secrets.random_words)

    def mask_value(text: str) -> str:
        return mask_words(text, secrets.telling_words)

    return finding._replace(
        message=mask_sentence(finding.message),
        help=finding.help and mask_sentence(finding.help),
        subject=mask_value(finding.subject),
        group=finding.group and mask_value(finding.group),
        suggestion=finding.suggestion and mask_value(finding.suggestion),
    )
