"""The text of the checklist's notes: writing a line for a review, and reading the ticks."""

import re
from contextlib import suppress
from datetime import date

from vaultdag.diffs.causes import Cause
from vaultdag.diffs.diff import truncate_diff
from vaultdag.errors import RefusedError
from vaultdag.freshness.states import State
from vaultdag.index.index import Index
from vaultdag.index.terms import HasProperty
from vaultdag.reviews.items import QueueItem
from vaultdag.syntax.escapes import escape_markdown, format_code_block, format_wikilink
from vaultdag.syntax.positions import newline_of
from vaultdag.syntax.properties import PropertyName
from vaultdag.write.edit import Change

_IS_CHECKLIST = HasProperty(PropertyName.CHECKLIST)
_NEW_NOTE = (
    f"---\n{PropertyName.CHECKLIST}: true\n---\n"
    "Unfold a change, bring the note up to date, and tick its line. "
    "vaultdag only ever adds to this list.\n\n"
)
# A task line with a token. The groups are what stands in its box, and the token. A quoted diff
# never begins a line with a bullet, so nothing in one can pass for a tick.
_TASK_LINE = re.compile(rb"(?m)^[ \t]*+[-*+] \[(.)\] .*%% vaultdag (\w++) %%")
_MAX_DIFF_LINES = 60


def read_ticks(index: Index) -> dict[str, bool]:
    """Return the token of every line in the checklist, and whether that line is ticked.

    It reads each month's note and any conflict copy of one. A tick in any of them counts.
    """
    ticks: dict[str, bool] = {}
    for path in index.files_with(_IS_CHECKLIST):
        with suppress(OSError):
            for box, raw_token in _TASK_LINE.findall(index.files.read(path)):
                token = raw_token.decode()
                ticks[token] = ticks.get(token, False) or box in (b"x", b"X")
    return ticks


def format_task(index: Index, item: QueueItem, token: str) -> str:
    """Return the task line for one review, with its diffs folded into a callout beneath it.

    The item must already be masked.
    """
    causes = () if item.state is State.NEW else item.causes
    if causes:
        reasons = "; ".join(_format_cause(index, cause) for cause in causes)
    else:
        reasons = escape_markdown(item.detail or "never reviewed")
    note = _format_node(index, item.node, item.path)
    lines = [f"- [ ] {note}: {reasons} %% vaultdag {token} %%", *_format_diffs(causes)]
    return "".join(f"{line}\n" for line in lines)


def _format_node(index: Index, key: str, path: str | None) -> str:
    """Return a link to a node's file, or the node's key as text if no link can reach it."""
    if path and index.resolver.file_at(path):
        target = index.resolver.spell(path, "")
        if target and (link := format_wikilink(path, target)):
            return link
    return escape_markdown(key)


def _format_cause(index: Index, cause: Cause) -> str:
    """Return why a note is stale, in words such as "[[Survey]] changed"."""
    key, _, anchor = cause.input.partition("#")
    section = f" › {anchor}" if anchor else ""
    return _format_node(index, key, index.path_of(key)) + escape_markdown(f"{section} {cause.verb}")


def _format_diffs(causes: tuple[Cause, ...]) -> list[str]:
    """Return the lines of a folded callout with the causes' diffs, or none if there is no diff."""
    lines = []
    for cause in causes:
        if cause.diff:
            lines.extend(format_code_block(truncate_diff(cause.diff, _MAX_DIFF_LINES), "diff"))
    if not lines:
        return []
    return [f"  > {line}" for line in ("[!quote]- What changed", *lines)]


def plan_append_tasks(index: Index, today: date, tasks: list[str]) -> Change:
    """Return the change that adds tasks to the end of this month's note, creating it if need be.

    Lines are only ever added, because a sync tool's merge of a rewritten list can put ticks on the
    wrong notes. Raises `RefusedError` if the note has text but is not marked as a checklist.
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
    return Change(path, before, start + added.replace(b"\n", newline_of(start)))
