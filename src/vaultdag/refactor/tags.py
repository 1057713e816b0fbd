"""Renaming a tag, with its children."""

import re

from vaultdag.errors import RefusedError, UsageError
from vaultdag.index.index import Index
from vaultdag.index.links import uses_of_tag
from vaultdag.refactor.checks import Moved, checked
from vaultdag.refactor.destination import refuse_if_blind
from vaultdag.refactor.mentions import tag_mentions
from vaultdag.similarity import did_you_mean
from vaultdag.syntax.tags import Tag, is_tag
from vaultdag.text import fold
from vaultdag.write.edit import Edit, edited
from vaultdag.write.splice import Splice, rewrite_value


def plan_tag_rename(index: Index, old: str, new: str) -> tuple[Edit, Moved]:
    """Both are without their `#`."""
    if not is_tag(new) or "" in new.split("/"):
        why = "is all digits" if new.isdigit() else "may hold only letters, digits, _, - and /"
        raise RefusedError(f'"#{new}" cannot be a tag: it {why}')
    if not (uses := uses_of_tag(index, old)):
        near = did_you_mean(f"#{old}", (f"#{tag}" for tag in index.tagged))
        raise UsageError(f'no note has the tag "#{old}"{near}')
    refuse_if_blind(index)

    changes, count = [], 0
    for path, tags in uses.items():
        if tags := [
            t for t in tags if fold(old) != fold(new) or not f"{t.name}/".startswith(f"{new}/")
        ]:
            data, count = index.bytes_of(path), count + len(tags)
            changes.append(
                edited(index, path, data, [retagged(data, tag, old, new) for tag in tags])
            )
    edit, edits = checked(index, f"rename #{old} to #{new}", changes)
    return edit, Moved(f"#{old}", f"#{new}", count, edits, tuple(tag_mentions(index, old, uses)))


def retagged(data: bytes, tag: Tag, old: str, new: str) -> Splice:
    name = "/".join([new, *tag.name.split("/")[old.count("/") + 1 :]])
    is_plain_text = re.fullmatch(r"(?i)(?!(?:true|false|null)\Z)[^\W\d].*", name)  # to YAML
    if is_plain_text or data[tag.start - 1 : tag.start] == b"#":
        return Splice(tag.start, tag.end, name.encode())
    return rewrite_value(data, tag[:2], name)
