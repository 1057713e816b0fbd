"""The arguments of `review`, and which of them go together."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from vaultdag.errors import UsageError
from vaultdag.index.note_lookup import PathLike
from vaultdag.syntax.content import TRIVIAL_CLASSES


@dataclass(frozen=True)
class ReviewRequest:
    """What `review` is asked to record. Making one raises `UsageError` if its parts conflict.

    `Workspace.review` explains the attributes.
    """

    notes: tuple[PathLike, ...] = ()
    all: bool = False
    only: Collection[str] = ()
    input: PathLike | None = None
    commits: Collection[str] = ()
    seen: str | Mapping[str, str] | None = None

    def __post_init__(self) -> None:
        has_input = self.input is not None
        if not (self.notes or self.all or self.only or has_input or self.commits):
            raise UsageError(
                "name the notes that you have reviewed, or give --all, --only, --input or --commit"
            )
        if self.notes and self.all:
            raise UsageError("give notes or --all, not both")
        if has_input and self.commits:
            raise UsageError("give --input or --commit, not both")
        if (has_input or self.commits) and (self.all or self.only):
            raise UsageError("--input and --commit cannot be used with --all or --only")
        if isinstance(self.seen, str) and len(self.notes) != 1 and not has_input:
            raise UsageError("--seen needs exactly one note, or --input")
        for name in self.only:
            if name not in TRIVIAL_CLASSES:
                raise UsageError(f'--only takes {", ".join(TRIVIAL_CLASSES)}, not "{name}"')

    @property
    def change_token(self) -> str | None:
        """The token that was given for the change to `input`, if any."""
        return self.seen if self.input is not None and isinstance(self.seen, str) else None

    @property
    def note_tokens(self) -> Mapping[str, str]:
        """The tokens that were given for whole notes, by note."""
        if not isinstance(self.seen, str):
            return self.seen or {}
        return {os.fspath(self.notes[0]): self.seen} if self.input is None else {}
