"""What `mv`, `relink`, `rm` and `inputs` report."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from vaultdag.index.entry import Entry
from vaultdag.write.edit import Change, Move


class MentionPlace(StrEnum):
    """The kind of place in which a file, a heading or a tag is named."""

    # Places that `mv` and `relink` leave as they are.
    PROPERTY = "property"
    CODE = "code"
    HTML = "HTML"
    BASE = "base"
    CANVAS = "canvas"
    SETTINGS = "settings"
    OTHER_FILE = "other file"  # any other text file of the vault or its repository
    TRANSLATION = "translation parted from its original"
    RELATIVE_PATH = "relative path"
    OWN_LINK = "its own link"

    # Uses that `mv` and `relink` rewrite, and that stop `rm`.
    LINK = "link"
    EMBED = "embed"
    INPUT = "input"

    # An attachment's name among a note's words. For `rm`, also a name in HTML or a property.
    MENTION = "mention"


class Mention(NamedTuple):
    """A line that still names what was moved or removed, for the user to check."""

    path: str  # the file that holds the line
    line: int  # counted from 1
    place: MentionPlace


@dataclass(frozen=True)
class MoveResult:
    """What `move` or `relink` did, or would do in a dry run.

    Attributes:
        old: The old path, `Note.md#Heading` or `#tag`. Several paths are joined with commas.
        new: The new one. For several paths, it is the folder that they moved into.
        links: How many links, inputs, diagram options, names in queries or tags were rewritten.
        edits: The changes to notes, canvases, bases and vaultdag.toml, by their earlier paths.
        mentions: The lines that still have the old name, and were left as they are.
        moves: The files and folders that moved. A heading, a tag or `relink` moves none.
    """

    old: str
    new: str
    links: int
    edits: tuple[Change, ...]
    mentions: tuple[Mention, ...] = ()
    moves: tuple[Move, ...] = ()

    @property
    def is_tag_rename(self) -> bool:
        """Whether a tag was renamed, so that `links` counts its uses."""
        return self.old.startswith("#") and not self.moves


@dataclass(frozen=True)
class RemoveResult:
    """What `remove` did, or would do in a dry run.

    Attributes:
        moves: Each file or folder that was removed, with its path in the trash.
        dependents: The lines that still link to them or list them as inputs.
        changes_settings: Whether lines of vaultdag.toml that need them become comments.
    """

    moves: tuple[Move, ...]
    dependents: tuple[Mention, ...]
    changes_settings: bool = False


@dataclass(frozen=True)
class InputsResult:
    """What `inputs` found, and what it changed or would change in a dry run.

    Attributes:
        inputs: The entries of each note, by its path, as they are after the edits.
        edits: The changes to those notes.
        settings_edits: The change to vaultdag.toml, if `inputs` had to become an input property.
    """

    inputs: dict[str, list[Entry]]
    edits: tuple[Change, ...] = ()
    settings_edits: tuple[Change, ...] = ()
