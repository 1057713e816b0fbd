"""The text of the checklist's notes: writing a line for a review, and reading the ticks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from vaultdag.checklist.quotes import quote_change, quote_passages, shorten
from vaultdag.diffs.causes import Cause
from vaultdag.errors import RefusedError
from vaultdag.freshness.states import State
from vaultdag.index.index import Index
from vaultdag.index.terms import HasProperty
from vaultdag.reviews.items import QueueItem
from vaultdag.syntax.escapes import escape_markdown, format_wikilink
from vaultdag.syntax.file_names import split_input_name
from vaultdag.syntax.positions import newline_of
from vaultdag.syntax.properties import PropertyName
from vaultdag.write.edit import Change

_IS_CHECKLIST = HasProperty(PropertyName.CHECKLIST)
_NEW_NOTE = (
    f"---\n{PropertyName.CHECKLIST}: true\n---\n"
    "Unfold a change, bring the note up to date, and tick its line. "
    "vaultdag only ever adds to this list.\n\n"
)
# A task's box, with what stands in it, or a token. Quoted text is escaped, so it holds no token.
_BOX_OR_TOKEN = re.compile(
    r"[-*+.)][ \t]++\[(?P<box>[^\[\]]{0,4})\]|%% vaultdag (?P<token>\w++) %%"
)
# What people and their keyboards put in a box to tick it. A mark such as `-` or `/` is no tick.
_TICKS = frozenset("xX✓✔✅☑☒√×🗸🗹ｘＸхХ")


def read_ticks(index: Index) -> dict[str, bool]:
    """Return the token of every line in the checklist, and whether that line is ticked.

    It reads each month's note and any conflict copy of one. A tick in any of them counts.
    """
    ticks: dict[str, bool] = {}
    for path in index.files_with(_IS_CHECKLIST):
        with suppress(OSError):
            for line in index.files.read(path).splitlines():
                for token, is_ticked in _read_line(line.decode(errors="replace")):
                    ticks[token] = ticks.get(token, False) or is_ticked
    return ticks


def _read_line(line: str) -> Iterator[tuple[str, bool]]:
    """Yield each token on a line, and whether it is ticked.

    Lines may have been joined, so a box counts only for the first token after it.
    """
    is_ticked = False
    for match in _BOX_OR_TOKEN.finditer(line):
        if match["token"]:
            yield match["token"], is_ticked
            is_ticked = False
        else:
            is_ticked = not _TICKS.isdisjoint(match["box"])


def format_task(index: Index, item: QueueItem, token: str) -> str:
    """Return the task line for one review, with its diffs and passages folded beneath it.

    The item must already be masked.
    """
    causes = () if item.state is State.NEW else item.causes
    if causes:
        reasons = "; ".join(_format_cause(index, cause) for cause in causes)
    else:
        reasons = escape_markdown(shorten(item.detail) or "never reviewed")
    note = _format_node(index, item.node, item.path)
    has_several_causes = len(causes) > 1
    changes = [
        line for cause in causes for line in quote_change(cause, with_names=has_several_causes)
    ]
    lines = [
        f"- [ ] {note}: {reasons} %% vaultdag {token} %%",
        *_format_callout(changes, quote_passages(item)),
    ]
    return "".join(f"{line}\n" for line in lines)


def _format_node(index: Index, key: str, path: str | None) -> str:
    """Return a link to a node's file, or the node's key as text if no link can reach it."""
    if path and index.resolver.file_at(path):
        target = index.resolver.spell(path, "")
        if target and (link := format_wikilink(path, target)):
            return link
    return escape_markdown(shorten(key))


def _format_cause(index: Index, cause: Cause) -> str:
    """Return why a note is stale, in words such as "[[Survey]] changed"."""
    key, anchor = split_input_name(cause.input, index.path_of)
    section = f" › {anchor}" if anchor else ""
    return _format_node(index, key, index.path_of(key)) + escape_markdown(f"{section} {cause.verb}")


def _format_callout(changes: list[str], passages: list[str]) -> list[str]:
    """Return a folded callout with these lines of Markdown, or no lines if there is no change."""
    if not changes:
        return []
    lines = ["[!quote]- What changed", *changes]
    if passages:
        lines += ["", "**Where to look in this note**", *(f"- {line}" for line in passages)]
    return [f"  > {line}".rstrip() for line in lines]


def plan_append_tasks(index: Index, today: date, tasks: list[str], *, is_private: bool) -> Change:
    """Return the change that adds tasks to the end of this month's note, creating it if need be.

    Lines are only ever added, because a sync tool's merge of a rewritten list can put ticks on the
    wrong notes. With `is_private`, the note is left readable by this user alone. Raises
    `RefusedError` if it has text but is not marked as a checklist.
    """
    wanted = f"{index.config.checklist}Checklist {today:%Y-%m}.md"
    path = index.resolver.file_at(wanted) or wanted
    before = index.read_for_edit(path) if index.has_file(path) else None
    if before is None or not before.strip():
        start = _NEW_NOTE.encode()
    elif index.has(path, _IS_CHECKLIST):
        start = before
    else:
        raise RefusedError(
            f"{path} lacks `{PropertyName.CHECKLIST}: true`, so it is left alone; "
            "add that, or rename"
        )
    added = "".join(tasks).encode("utf-8", "replace")
    if not start.endswith(b"\n"):
        added = b"\n" + added
    return Change(path, before, start + added.replace(b"\n", newline_of(start)), is_private)
