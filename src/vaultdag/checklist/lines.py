"""The checklist's notes: the line for one review, and the ticks on such lines."""

import re
from contextlib import suppress
from datetime import date

from vaultdag.diffs.causes import Cause
from vaultdag.diffs.diff import shortened
from vaultdag.errors import RefusedError
from vaultdag.freshness.states import NEW
from vaultdag.index.index import Index
from vaultdag.reviews.queue import Entry
from vaultdag.syntax.escapes import as_code, as_text, as_wikilink
from vaultdag.syntax.positions import newline_of
from vaultdag.syntax.properties import Name
from vaultdag.write.edit import Change

_HEAD = f"""\
---
{Name.CHECKLIST}: true
---
Unfold a change, bring the note up to date, and tick its line. vaultdag only ever adds to this list.
"""
# A quoted diff never begins a line with a bullet, so nothing in one can pass for a tick.
_LINE = rb"(?m)^[ \t]*+[-*+] \[(.)\] .*%% vaultdag (\w++) %%"
_MOST_DIFF_LINES = 60


def read_ticks(index: Index) -> dict[str, bool]:
    """Each token in any month's note or a conflict copy of it, and whether it is ticked in one."""
    ticks: dict[str, bool] = {}
    for path in index.filed.of(Name.CHECKLIST):
        with suppress(OSError):
            for mark, token in re.findall(_LINE, index.files.read(path)):
                ticks[token.decode()] = ticks.get(token.decode(), False) or mark in b"xX"
    return ticks


def line_for(index: Index, entry: Entry, token: str) -> str:
    """`entry` is masked."""

    def named(key: str, path: str | None) -> str:
        spelled = index.resolver.spelling(path, "") if path and index.resolver.at(path) else None
        return (path and spelled and as_wikilink(path, spelled)) or as_text(key)

    def described(cause: Cause) -> str:
        key, _, anchor = cause.input.partition("#")
        return named(key, index.path_of(key)) + as_text(f"{anchor and f' › {anchor}'} {cause.verb}")

    causes = () if entry.state == NEW else entry.causes
    reasons = "; ".join(map(described, causes)) or as_text(entry.detail or "never reviewed")
    lines = [f"- [ ] {named(entry.node, entry.path)}: {reasons} %% vaultdag {token} %%"]
    diffs = [shortened(cause.diff, _MOST_DIFF_LINES) for cause in causes if cause.diff]
    if quoted := [line for diff in diffs for line in as_code(diff, "diff")]:
        lines += [f"  > {line}" for line in ("[!quote]- What changed", *quoted)]
    return "".join(f"{line}\n" for line in lines)


def appended(index: Index, today: date, lines: list[str]) -> Change:
    """Lines are only ever added: a sync tool's merge of a rewritten list puts ticks on the wrong notes."""
    wanted = f"{index.config.checklist}Checklist {today:%Y-%m}.md"
    path = index.resolver.at(wanted) or wanted
    before = index.bytes_of(path) if path in index.signatures else None
    if before and before.strip() and path not in index.filed.of(Name.CHECKLIST):
        raise RefusedError(
            f"{path} lacks `{Name.CHECKLIST}: true`, so it is left alone; add that, or rename"
        )
    start = before if before and before.strip() else f"{_HEAD}\n".encode()
    added = ("" if start.endswith(b"\n") else "\n") + "".join(lines)
    return Change(
        path, before, start + added.encode("utf-8", "replace").replace(b"\n", newline_of(start))
    )
