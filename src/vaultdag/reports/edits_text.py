"""Planned edits as a diff."""

from collections.abc import Callable, Iterable

from vaultdag.freshness.diff import unified
from vaultdag.write.edit import Change


def changes_diff(changes: Iterable[Change], moved: Callable[[str], str] = str) -> str:
    def text(data: bytes | None) -> str:
        return (data or b"").decode("utf-8", "replace")

    return "".join(
        unified(text(before), text(after), f"a/{path}", f"b/{moved(path)}") for path, before, after in changes
    )
