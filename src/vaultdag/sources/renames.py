"""What became of the files that git once knew."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from vaultdag.groups import by_key
from vaultdag.sources.files import Files
from vaultdag.sources.git import blob_name
from vaultdag.sources.history import History
from vaultdag.syntax.file_names import is_note, name_of, without_md
from vaultdag.text import fold


def committed_fates(history: History) -> dict[str, str]:
    """For each path that a commit emptied: where its file went, or nothing if it was deleted."""
    return {
        version.old_path: "" if version.is_guess else version.blob and version.path
        for commit in history.commits
        for version in commit.versions
        if version.old_blob and (version.path != version.old_path or not version.blob)
    }


def uncommitted_fates(
    committed: dict[str, str], changed: list[str], files: Files
) -> dict[str, str]:
    """The same for the disk, where a file has been renamed if just one new file has its very bytes."""
    gone = [path for path in changed if path in committed and not files.exists(path)]
    arrived: dict[str, list[str]] = {}
    endings = {is_note(path) for path in gone}
    for path in (p for p in changed if p not in committed and is_note(p) in endings):
        with suppress(OSError):
            data = files.read(path)
            for version in {data, data.replace(b"\r\n", b"\n")}:
                arrived.setdefault(blob_name(version, like=committed[gone[0]]), []).append(path)
    departed = Counter(committed[path] for path in gone)
    heirs = {blob: paths[0] for blob, paths in arrived.items() if len(paths) == departed[blob] == 1}
    return {path: heirs.get(committed[path], "") for path in gone}


class Fates:
    """Where each file that left a path went. Nothing stands for deleted."""

    def __init__(
        self, by_path: dict[str, str], is_there: Callable[[str], object] = lambda _: False
    ) -> None:
        self._by_path = by_path
        self._is_there = is_there
        self._by_name = by_key((fold(without_md(name_of(path))), path) for path in by_path)

    def once_named(self, target: str) -> list[str]:
        """The paths that a link's target reached while they had files."""
        namesakes = self._by_name.get(fold(without_md(name_of(target))), ())
        return [path for path in namesakes if _fits(target, path) and not self._is_there(path)]

    def trail(self, path: str) -> list[str]:
        """Each later path of a file, in order."""
        paths = [path]
        while (
            not self._is_there(path) and (path := self._by_path.get(path, "")) and path not in paths
        ):
            paths.append(path)
        return paths[1:]

    def is_rename(self, old: str, new: str) -> bool:
        """Whether a link that went from one target to another only followed its file."""
        return any(_fits(new, later) for path in self.once_named(old) for later in self.trail(path))


def _fits(target: str, path: str) -> bool:
    ending = re.sub(r"\A(\.{0,2}/)+", "", fold(without_md(target)))
    return f"/{fold(without_md(path))}".endswith(f"/{ending}")
