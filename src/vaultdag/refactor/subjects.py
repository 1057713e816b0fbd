"""What counts as a use of a file, a folder, a heading or a tag, for the search in `mentions.py`."""

import os
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

from vaultdag.groups import group_by_key
from vaultdag.index.index import Index
from vaultdag.refactor.excerpts import decode_escapes
from vaultdag.refactor.mentions import Evidence, Occurrence
from vaultdag.refactor.results import MentionPlace
from vaultdag.syntax.anchors import as_anchor
from vaultdag.syntax.file_names import folder_of, is_note, name_of, without_md
from vaultdag.text import fold, normalize_name

# An extension straight after a name.
_EXTENSION = re.compile(r"\.[a-z]\w*")
# What a note's name ends in, in the vault or once it is published.
_PAGE_ENDINGS = (".md", ".html")
# What comes before a path that names no folder above: `./`, `../`, `/` or a template's `}}/`.
_NO_PARENT = re.compile(r"""(?:\A|[\s"'`(\[=.}>])/\Z""")
# What comes before and after a word that is a whole value: in quotes, in a list or after a key.
_VALUE_OPENING = re.compile(r"""(?:["'`\[]|[:,-] )\Z""")
_VALUE_CLOSING = re.compile(r"""["'`\],#]|\Z""")
# What comes before a name that can only be a file's or a folder's: in a wikilink, query or HTML.
_REFERENCE_OPENING = re.compile(
    r"""(?:\[\[|\b(?:link|file|pages?|from|infolder|folder|path|href|src)[ (:=]+["']+)\Z"""
)
_REFERENCE_CLOSING = re.compile(r"""["'\]|#\\]""")
# The start of a line of settings that excludes some paths.
_EXCLUSION = re.compile(r"\s*exclude\s*[=:]")
# What comes before a tag in a search, and before one in a note's words.
_TAG_SEARCH = re.compile(r"\btag: ?#?\Z")
_TAG_OPENING = re.compile(r"(?<![\w&/#])#\Z")
# What ends a tag in quotes: a child's name, or the quote, unless that closes a key of JSON.
_TAG_CLOSING = re.compile(r"""/|["'](?!:)""")
# What comes before an anchor that has no file's name in front of it.
_NO_FILE = re.compile(r"""(?:\A|[\s"'`(\[=])\Z""")


class OldPath(NamedTuple):
    """A file or folder whose path is going out of use."""

    path: str
    new_path: str | None = None  # None if it does not move, but is removed or replaced


class PathSubject:
    """Files and folders, which text may name by a path, by a file name or by a bare name."""

    def __init__(self, index: Index, old_paths: Collection[OldPath]) -> None:
        """Take the index from before anything moves."""
        self._index = index
        self._folders = set(index.folders)
        self._vault_name = _fold_name(os.path.basename(index.root))
        self._by_name = group_by_key((_fold_name(old.path), old) for old in old_paths)
        # Thousands of files may share a name, so each is also filed under its parent's.
        self._by_parent = {(self._parent_name(old), _fold_name(old.path)): old for old in old_paths}
        self._longest_parent = max((len(parent) for parent, _ in self._by_parent), default=0)
        self._by_path = {old.path: old for old in old_paths}
        # A new name is looked for too, so that the old one is not found inside it.
        new_names = {_fold_name(old.new_path) for old in old_paths if old.new_path}
        self.names = {*self._by_name, *new_names}

    def weigh(self, occurrence: Occurrence) -> Evidence | None:
        """Return how surely a name means one of the paths, and is wrong once that has gone."""
        old = self._choose_path(occurrence)
        evidence = self._weigh_name(occurrence, old) if old else None
        # A rule that only tells a tool to skip a path does no harm once the path has gone.
        is_ignore_file = occurrence.excerpt.path.endswith("ignore")
        is_exclusion = is_ignore_file or _EXCLUSION.match(occurrence.before)
        return Evidence.POSSIBLE if evidence and is_exclusion else evidence

    def _weigh_name(self, occurrence: Occurrence, old: OldPath) -> Evidence | None:
        """Weigh a name by what is written around it."""
        excerpt = occurrence.excerpt
        is_folder = old.path in self._folders
        extension = _EXTENSION.match(occurrence.after)
        if extension and not (is_note(old.path) and extension[0] in _PAGE_ENDINGS):
            return None  # It is another file, as `Clay.png` is beside `Clay.md`.

        is_attachment = not is_folder and not is_note(old.path) and "." in occurrence.name
        has_extension = is_attachment or extension is not None
        if excerpt.is_prose:
            return Evidence.CLEAR if is_attachment and not _keeps_name(old) else None
        if has_extension or (is_folder and occurrence.after.startswith("/")):
            is_found_by_name = occurrence.before.endswith("[[") and _keeps_name(old)
            return None if is_found_by_name and not is_folder else Evidence.CLEAR
        if occurrence.before.endswith("/"):
            is_bare_path = _NO_PARENT.search(occurrence.before) is not None
            is_guess = is_bare_path or (not is_folder and occurrence.after.startswith("/"))
            return Evidence.POSSIBLE if is_guess else Evidence.CLEAR
        return self._weigh_bare_name(occurrence, old, is_folder=is_folder)

    def _weigh_bare_name(
        self, occurrence: Occurrence, old: OldPath, *, is_folder: bool
    ) -> Evidence | None:
        """Weigh a name that has neither an extension nor a slash to show that it is a path."""
        excerpt = occurrence.excerpt
        is_whole_path = "/" not in old.path
        if is_folder and not is_whole_path:
            return None  # Queries and settings give a folder by its path from the vault's root.
        needs_path = is_folder or excerpt.place is MentionPlace.SETTINGS
        if _keeps_name(old) and not (needs_path and is_whole_path):
            return None
        if _REFERENCE_OPENING.search(occurrence.before):
            return Evidence.CLEAR if _REFERENCE_CLOSING.match(occurrence.after) else None

        is_value = bool(
            _VALUE_OPENING.search(occurrence.before) and _VALUE_CLOSING.match(occurrence.after)
        )
        has_same_case = normalize_name(without_md(name_of(old.path))) in excerpt.text
        if excerpt.place is MentionPlace.SETTINGS:
            return Evidence.CLEAR if is_value and has_same_case and is_whole_path else None
        is_common_word = occurrence.name.isalpha() or occurrence.name.isdigit()
        if is_common_word or excerpt.place is MentionPlace.OTHER_FILE:
            return Evidence.POSSIBLE if is_value and has_same_case else None
        return Evidence.POSSIBLE

    def _choose_path(self, occurrence: Occurrence) -> OldPath | None:
        """Return the old path that a name stands for, or None if it means a namesake that stays."""
        namesakes = self._by_name.get(occurrence.name)
        if not namesakes:
            return None
        before = occurrence.before
        if before.endswith("/") and not _NO_PARENT.search(before):
            return self._find_by_parent(before.removesuffix("/"), occurrence.name)

        # With no folder in front, it is what lies beside the file, or else what a link would find.
        source = occurrence.excerpt.path
        first = namesakes[0]
        name = name_of(first.path)
        if not before.endswith("../"):
            beside = folder_of(source) + name
            if beside in self._by_path or self._index.files.exists(beside):
                return self._by_path.get(beside)
        if first.path in self._folders:
            return self._by_path.get(name) if name in self._folders else first
        linked = self._index.resolver.resolve(name, source)
        return self._by_path.get(linked) if linked and not before.endswith("../") else first

    def _find_by_parent(self, before: str, name: str) -> OldPath | None:
        """Return the old path of this name whose parent folder's name is the end of `before`."""
        for length in range(min(len(before), self._longest_parent), 0, -1):
            old = self._by_parent.get((before[-length:], name))
            if old and not before[-length - 1 : -length].isalnum():
                return old
        return None

    def _parent_name(self, old: OldPath) -> str:
        """Return the folded name of the folder that holds a path, which may be the vault itself."""
        return _fold_name(folder_of(old.path).removesuffix("/")) or self._vault_name


class HeadingSubject:
    """A heading or block, which text may name by its words or its slug, after a `#`."""

    def __init__(self, index: Index, path: str, anchor: str) -> None:
        self._path = path
        self._note_name = _fold_name(path)
        spellings = [anchor]
        other_spellings: list[str] = []
        if outline := index.outline(path):
            number = outline.resolve(anchor, is_input=True)
            for other, (title, slug) in enumerate(zip(outline.titles, outline.slugs, strict=True)):
                group = spellings if other == number else other_spellings
                # Site generators differ in their slugs, but most leave one dash between words.
                group += [title, as_anchor(title), slug, "-".join(re.findall(r"\w+", title))]
        self._anchors = _fold_anchors(spellings)
        # The note's other headings are looked for too, since this one may be the start of one.
        self.names = self._anchors | _fold_anchors(other_spellings)

    def weigh(self, occurrence: Occurrence) -> Evidence | None:
        """Return CLEAR if an anchor is this one, and belongs to this note."""
        excerpt = occurrence.excerpt
        if occurrence.name not in self._anchors or excerpt.is_prose:
            return None
        if _NO_FILE.search(occurrence.before) and excerpt.path == self._path:
            return Evidence.CLEAR
        # The note's name, perhaps with its ending, and then any headings above this one.
        note = rf"(?<![\w-]){re.escape(self._note_name)}(?:\.md|\.html|/)?(?:#[^#\]\"']*)*\Z"
        if re.search(note, occurrence.before):
            return Evidence.CLEAR
        # A bookmark has its note and its heading on separate lines.
        is_bookmark = excerpt.place is MentionPlace.SETTINGS and '"subpath"' in occurrence.before
        return Evidence.POSSIBLE if is_bookmark else None


class TagSubject:
    """A tag and those nested in it, which a query or a setting may name without its `#`."""

    def __init__(self, tag: str) -> None:
        self.names = {fold(tag)}

    def weigh(self, occurrence: Occurrence) -> Evidence | None:
        """Return how surely a word is the tag. Those in a note's own words are renamed instead."""
        excerpt = occurrence.excerpt
        if excerpt.place in (MentionPlace.MENTION, MentionPlace.HTML):
            return None
        if _TAG_SEARCH.search(occurrence.before):
            return Evidence.CLEAR
        is_about_tags = "tag" in occurrence.before
        if _TAG_OPENING.search(occurrence.before):
            # In a script or a style sheet, `#` means something else.
            is_foreign = excerpt.place is MentionPlace.OTHER_FILE and not is_about_tags
            return None if is_foreign else Evidence.CLEAR
        is_quoted = occurrence.before.endswith(('"', "'")) and _TAG_CLOSING.match(occurrence.after)
        # A list of tags in settings has its name on an earlier line.
        is_list_item = excerpt.place is MentionPlace.SETTINGS and occurrence.before.strip() == '"'
        if is_quoted and (is_about_tags or is_list_item or excerpt.place is MentionPlace.BASE):
            return Evidence.POSSIBLE
        return None


def _fold_name(path: str) -> str:
    """Return the name of a file or folder as it is searched for: decoded, folded, without `.md`."""
    return fold(decode_escapes(without_md(name_of(path))))


def _fold_anchors(anchors: Iterable[str]) -> set[str]:
    """Return anchors as they are searched for, each after its `#`."""
    return {f"#{fold(decode_escapes(anchor))}" for anchor in anchors if anchor}


def _keeps_name(old: OldPath) -> bool:
    """Return whether a file or folder only changes folder, so that its bare name still finds it."""
    return old.new_path is not None and name_of(old.new_path) == name_of(old.path)
