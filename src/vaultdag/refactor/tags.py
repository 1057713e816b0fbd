"""Planning the rename of a tag, together with the tags nested under it."""

import re

from vaultdag.errors import RefusedError, UsageError
from vaultdag.index.index import Index
from vaultdag.index.links import uses_of_tag
from vaultdag.refactor.checks import complete_edit
from vaultdag.refactor.destination import refuse_if_any_unreadable
from vaultdag.refactor.entry_removal import Cut, plan_cuts
from vaultdag.refactor.mentions import find_mentions
from vaultdag.refactor.query_edits import plan_settings_renames, preview_queries
from vaultdag.refactor.results import MoveResult
from vaultdag.refactor.subjects import TagSubject
from vaultdag.references.in_vault import plan_renames
from vaultdag.references.reference import Kind, Reference
from vaultdag.similarity import did_you_mean
from vaultdag.syntax.document import Document
from vaultdag.syntax.facts import Tag
from vaultdag.syntax.properties import PropertyName
from vaultdag.syntax.tags import find_tags_in_value, is_tag, is_within_tag
from vaultdag.text import fold
from vaultdag.write.edit import Edit, plan_change
from vaultdag.write.splice import Splice, apply_splices, rewrite_value

# A name that YAML reads as text without quotes: it starts with a letter or `_`, and is no keyword.
_PLAIN_YAML_TEXT = re.compile(r"(?i)(?!(?:true|false|null)\Z)[^\W\d].*")


def plan_tag_rename(index: Index, old: str, new: str) -> tuple[Edit, MoveResult]:
    """Plan to rename the tag `old`, in any letter case, to `new`. Both come without their `#`."""
    _refuse_bad_tag(new)
    uses = uses_of_tag(index, old)
    if not uses:
        suggestion = did_you_mean(f"#{old}", (f"#{tag}" for tag in index.notes_by_tag()))
        raise UsageError(f'no note has the tag "#{old}"{suggestion}')
    refuse_if_any_unreadable(index)

    def rename(source: str, reference: Reference) -> str | None:
        is_use = reference.kind is Kind.TAG and is_within_tag(reference.name, old)
        return _rename_tag(reference.name, old, new) if is_use else None

    in_queries = plan_renames(index, rename)
    changes = []
    rewrite_count = 0
    for path in sorted({*uses, *in_queries}):
        outdated = [tag for tag in uses.get(path, []) if not _is_already_renamed(tag, old, new)]
        if outdated or path in in_queries:
            data = index.read_for_edit(path)
            splices = [rewrite_tag(data, tag, old, new) for tag in outdated]
            splices += in_queries.get(path, [])
            renamed = apply_splices(data, splices)
            merged = _drop_repeats(renamed, path, new)
            changes.append(plan_change(index, path, data, [Splice(0, len(data), merged)]))
            rewrite_count += len(splices)

    settings = plan_settings_renames(index, rename)
    completed = complete_edit(index, f"rename #{old} to #{new}", changes + settings)
    result = MoveResult(
        old=f"#{old}",
        new=f"#{new}",
        links=rewrite_count,
        edits=completed.note_changes,
        mentions=tuple(find_mentions(preview_queries(index, settings), TagSubject(old))),
    )
    return completed.edit, result


def rewrite_tag(data: bytes, tag: Tag, old: str, new: str) -> Splice:
    """Return the splice that turns one use of `old` into `new`, or `old/child` into `new/child`.

    In a property, the new name is quoted if YAML would otherwise not read it as text.
    """
    name = _rename_tag(tag.name, old, new)
    follows_hash = data.endswith(b"#", 0, tag.start)
    if follows_hash or _PLAIN_YAML_TEXT.fullmatch(name):
        return Splice(tag.start, tag.end, name.encode())
    return rewrite_value(data, (tag.start, tag.end), name)


def _rename_tag(name: str, old: str, new: str) -> str:
    """Return what becomes of `old`, or of a tag that is nested in it."""
    old_depth = len(old.split("/"))
    children = name.split("/")[old_depth:]
    return "/".join([new, *children])


def _drop_repeats(data: bytes, path: str, new: str) -> bytes:
    """Return a note without the repeats that merging a tag into `new` left in its `tags`."""
    document = Document(data, path)
    if not document.has_valid_properties:
        return data  # Where the items begin and end could only be guessed.
    seen = set()
    cuts = []
    for number, value in enumerate(document.properties.entries(PropertyName.TAGS)):
        repeats = []
        for match in find_tags_in_value(value.text) if value.is_text else []:
            name = fold(match[0])
            if name in seen and is_within_tag(name, new):
                has_hash = value.text.endswith("#", 0, match.start())
                repeats.append(f"#{match[0]}" if has_hash else match[0])
            seen.add(name)
        if repeats:
            cuts.append(Cut(PropertyName.TAGS, number, repeats))
    return apply_splices(data, plan_cuts(document, cuts))


def _refuse_bad_tag(name: str) -> None:
    """Raise RefusedError if Obsidian would not read `#name` as a tag."""
    if is_tag(name) and "" not in name.split("/"):
        return
    problem = "is all digits" if name.isdigit() else "may hold only letters, digits, _, - and /"
    raise RefusedError(f'"#{name}" cannot be a tag: it {problem}')


def _is_already_renamed(tag: Tag, old: str, new: str) -> bool:
    """Return whether only the letter case is changing, and this use already has the new one."""
    return fold(old) == fold(new) and f"{tag.name}/".startswith(f"{new}/")
