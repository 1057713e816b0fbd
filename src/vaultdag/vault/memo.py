"""A function's result for each file, computed again only where the file has changed."""

from collections.abc import Callable, Mapping
from typing import Any

from vaultdag.vault.cache import Cache
from vaultdag.vault.files import Files
from vaultdag.vault.workers import Job, Outcome, Workers


class FileMemo:
    """`load()` gives a job over rows of (source, path, argument). It is called only if there is work to do,
    so that a cached run imports no parser. Results hold for one `key`.
    """

    def __init__(self, name: str, key: object, load: Callable[[], Job]) -> None:
        self._name = name
        self._key = key
        self._load = load

    def get(
        self, files: Files, cache: Cache, workers: Workers, wanted: Mapping[str, Any]
    ) -> dict[str, Outcome]:
        """An outcome for each path of `wanted`, whose values are the arguments."""
        table = cache.load(self._name, self._key) or {}
        outcomes: dict[str, Outcome] = {}
        unknown: dict[str, int | None] = {}
        for path, argument in wanted.items():
            signature, entry = files.signature(path), table.get(path)
            if entry and entry[0] == signature and entry[1] == argument:
                outcomes[path] = entry[2]
            else:
                outcomes[path] = ""
                unknown[path] = signature
        if not unknown:
            return outcomes
        jobs = [(files.source(path), path, wanted[path]) for path in unknown]
        outcomes.update(zip(unknown, workers.map(self._load(), jobs), strict=True))
        learned = {
            path: (signature, wanted[path], outcomes[path])
            for path, signature in unknown.items()
            if signature is not None and not isinstance(outcomes[path], str)
        }
        if learned:
            present = {*files.paths, *wanted}
            cache.save(self._name, self._key, {p: e for p, e in table.items() if p in present} | learned)
        return outcomes
