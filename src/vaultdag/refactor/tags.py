"""Planning the rename of a tag, together with the tags nested under it."""

import re

from vaultdag.errors import RefusedError, UsageError
from vaultdag.index.index import Index
from vaultdag.index.links import uses_of_tag
from vaultdag.refactor.checks import complete_edit
from vaultdag.refactor.destination import refuse_if_any_unreadable
from vaultdag.refactor.mentions import find_tag_queries
from vaultdag.refactor.results import MoveResult
from vaultdag.similarity import did_you_mean
from vaultdag.syntax.facts import Tag
from vaultdag.syntax.tags import is_tag
from vaultdag.text import fold
from vaultdag.write.edit import Edit, plan_change
from vaultdag.write.splice import Splice, rewrite_value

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

    changes = []
    rewrite_count = 0
    for path, tags in uses.items():
        outdated = [tag for tag in tags if not _is_already_renamed(tag, old, new)]
        if outdated:
            data = index.read_for_edit(path)
            splices = [rewrite_tag(data, tag, old, new) for tag in outdated]
            changes.append(plan_change(index, path, data, splices))
            rewrite_count += len(splices)

    completed = complete_edit(index, f"rename #{old} to #{new}", changes)
    result = MoveResult(
        old=f"#{old}",
        new=f"#{new}",
        links=rewrite_count,
        edits=completed.note_changes,
        mentions=tuple(find_tag_queries(index, old, uses)),
    )
    return completed.edit, result


def rewrite_tag(data: bytes, tag: Tag, old: str, new: str) -> Splice:
    """Return the splice that turns one use of `old` into `new`, or `old/child` into `new/child`.

    In a property, the new name is quoted if YAML would otherwise not read it as text.
    """
    old_depth = len(old.split("/"))
    children = tag.name.split("/")[old_depth:]
    name = "/".join([new, *children])
    follows_hash = data.endswith(b"#", 0, tag.start)
    if follows_hash or _PLAIN_YAML_TEXT.fullmatch(name):
        return Splice(tag.start, tag.end, name.encode())
    return rewrite_value(data, (tag.start, tag.end), name)


def _refuse_bad_tag(name: str) -> None:
    """Raise RefusedError if Obsidian would not read `#name` as a tag."""
    if is_tag(name) and "" not in name.split("/"):
        return
    problem = "is all digits" if name.isdigit() else "may hold only letters, digits, _, - and /"
    raise RefusedError(f'"#{name}" cannot be a tag: it {problem}')


def _is_already_renamed(tag: Tag, old: str, new: str) -> bool:
    """Return whether only the letter case is changing, and this use already has the new one."""
    return fold(old) == fold(new) and f"{tag.name}/".startswith(f"{new}/")
