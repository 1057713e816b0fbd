"""Diffs for a terminal."""

from collections.abc import Callable, Iterable

from vaultdag.diffs.diff import unified
from vaultdag.reports.paint import Lines, Paint
from vaultdag.write.edit import Change


def changes_diff(changes: Iterable[Change], moved: Callable[[str], str] = str) -> str:
    texts = (
        (path, [(data or b"").decode("utf-8", "replace") for data in sides])
        for path, *sides in changes
    )
    return "".join(unified(old, new, f"a/{path}", f"b/{moved(path)}") for path, (old, new) in texts)


def diff_lines(diff: str, paint: Paint) -> Lines:
    for line in diff.removesuffix("\n").split("\n") if diff else ():
        style = {"-": "red", "+": "green"}.get(line[:1], "")
        yield paint(
            line.removesuffix("\r"), "dim" if line.startswith(("--- ", "+++ ", "@@")) else style
        )
