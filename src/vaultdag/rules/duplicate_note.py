"""The `duplicate-note` rule."""

import re
from contextlib import suppress

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity
from vaultdag.syntax.file_names import name_of, without_md

_WHOLE_NOTE = ""  # as an anchor
# A note for a week, a quarter, a month or a day: `2031-W14`, `2031-Q2`, `2031-04-09 Wednesday`.
_PERIOD = r"(?i)\d{4}-(?:w\d\d?|q[1-4]|\d\d|\d\d-\d\d[ ,_-]+(?:mon|tue|wed|thu|fri|sat|sun)\w*)"


@file_rule("duplicate-note", Severity.HINT, files_with=[Trait.HAS_DUPLICATE])
def duplicate_note(context: Context, path: str) -> Findings:
    """A note has the same content as another note.

    Your links and edits can end up split between the two. The one with the shortest path counts as
    the original. Use `vaultdag relink` to point links at the original, and `vaultdag rm` to remove
    the copy. Notes with no text are not reported.

    Fails:

        ==> Kiln.md <==
        Fired on Fridays.
        ==> Kiln 1.md <==
        Fired on Fridays.

    Passes:

        ==> Kiln.md <==
        Fired on Fridays.
        ==> Kiln 1.md <==
        Fired on Mondays.
    """
    original = context.compute_once(_Originals).find(path)
    if original != path and not _are_from_one_template(context.index, path, original):
        name = without_md(original)
        yield Finding.at(path, None, f'this note has the same content as "{name}"', group=name)


def _are_from_one_template(index: Index, path: str, original: str) -> bool:
    """Return whether two notes are alike only because one is a periodic note that is untouched.

    One that is named after the other, as `2031-04-09 1` is, is a true copy.
    """
    names = [without_md(name_of(note)) for note in (path, original)]
    is_daily = index.obsidian.is_daily(path) or index.obsidian.is_daily(original)
    if not is_daily and not any(re.fullmatch(_PERIOD, name) for name in names):
        return False
    shorter, longer = sorted(names, key=len)
    return not f"{longer} ".startswith(f"{shorter} ")


class _Originals:
    """Finds the note that each note is a copy of, reading each of them only once in a run."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._by_path: dict[str, str] = {}

    def find(self, path: str) -> str:
        """Return the note with the shortest path and the same content, which may be this one."""
        if path not in self._by_path:
            fingerprint = self._index.facts(path).fingerprint
            self._compare(set(self._index.notes_with_fingerprint(fingerprint)))
        return self._by_path[path]

    def _compare(self, paths: set[str]) -> None:
        """Find the originals of some notes that the index takes to be alike, by reading them.

        A symlink is its own original, and so is a note that cannot be read.
        """
        from vaultdag.ledger.digest_jobs import digest_parts  # the parsers are slow to import
        from vaultdag.syntax.content import Recipe

        index = self._index
        recipe = Recipe(index.config.ignore_properties)
        self._by_path.update({path: path for path in paths})
        first_by_digest: dict[str | None, str] = {}
        for path in sorted(paths.difference(index.symlinks), key=lambda path: (len(path), path)):
            with suppress(OSError):
                [digest] = digest_parts(recipe, index.files.source(path), path, (_WHOLE_NOTE,))
                self._by_path[path] = first_by_digest.setdefault(digest, path)
