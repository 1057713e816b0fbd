"""Values kept between runs. A damaged, outdated or unwritable cache is simply not used."""

import marshal
import os
import sys
import zlib
from contextlib import suppress
from functools import cache
from typing import Any

from vaultdag.vault.local import make_private


class Cache:
    """Named values, each valid for one key. With no folder, they last as long as this object."""

    def __init__(self, folder: str | None, beneath: "Cache | None" = None) -> None:
        self._folder = folder
        self._beneath = beneath
        self._held: dict[str, tuple[bytes, Any]] = {}

    def load(self, name: str, key: object) -> Any:
        stamp = _stamp(key)
        if name in self._held:
            held_stamp, value = self._held[name]
            return value if held_stamp == stamp else None
        if self._folder is None:
            return self._beneath and self._beneath.load(name, key)
        try:
            with open(os.path.join(self._folder, name), "rb") as file:
                if file.read(len(stamp)) != stamp:
                    return None
                checksum, packed = file.read(4), file.read()
        except OSError:
            return None
        if checksum != _checksum(packed):  # marshal trusts its input
            return None
        self._held[name] = stamp, marshal.loads(packed)
        return self._held[name][1]

    def save(self, name: str, key: object, value: Any) -> None:
        stamp = _stamp(key)
        self._held[name] = stamp, value
        if self._folder is None:
            return
        packed = marshal.dumps(value)
        target = os.path.join(self._folder, name)
        temporary = f"{target}.{os.getpid()}"
        try:
            make_private(self._folder)
            with open(temporary, "wb") as file:
                file.writelines((stamp, _checksum(packed), packed))
            os.replace(temporary, target)
        except OSError:
            with suppress(OSError):
                os.unlink(temporary)

    def scratch(self) -> "Cache":
        """A cache that reads through to this one, and keeps what is saved in it to itself."""
        return Cache(None, beneath=self)


def _checksum(packed: bytes) -> bytes:
    return zlib.crc32(packed).to_bytes(4)


def _stamp(key: object) -> bytes:
    return marshal.dumps((_installation(), key), 2)  # type: ignore[arg-type]


@cache
def _installation() -> tuple[str, str, int]:
    """Changes when Python, a library or vaultdag's own code does, whatever the version number says."""
    package = os.path.dirname(os.path.dirname(__file__))
    times = [
        os.stat(path).st_mtime_ns for path in sys.path if path.endswith("-packages") and os.path.isdir(path)
    ]
    for folder, folders, names in os.walk(package):
        folders[:] = [name for name in folders if name not in ("__pycache__", "cli", "reports", "tui")]
        times += [os.stat(os.path.join(folder, name)).st_mtime_ns for name in names]
    return sys.version, package, hash(tuple(sorted(times)))
