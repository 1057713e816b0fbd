"""Comparing a file with what git stores for it, without running git or any of its filters."""

import io
import os
import re

from vaultdag.sources.files import Source, read

LFS_FILTER = "lfs"

_SHA1_LENGTH = 40  # in hexadecimal digits
# The small text that Git LFS stores in place of a file. Its group is the file's SHA-256.
_LFS_POINTER = rb"version https://git-lfs\.\S+\r?\n(?:ext-.*\n)*oid sha256:([0-9a-f]{64})\r?\n"


def hash_blob(source: Source, *, like: str) -> str:
    """Return the hash that git would give a file's exact bytes. Raise OSError if it is unreadable.

    `like` is any hash from the same repository. Its length tells SHA-1 from SHA-256.
    """
    size = os.path.getsize(source) if isinstance(source, str) else len(read(source))
    algorithm = "sha1" if len(like) == _SHA1_LENGTH else "sha256"
    return _hash_file(source, algorithm, header=b"blob %d\0" % size)


def hash_for_lfs(source: Source) -> str:
    """Return the hash that a Git LFS pointer to a file holds. Raise OSError if it is unreadable."""
    return _hash_file(source, "sha256")


def read_lfs_hash(blob: bytes) -> str | None:
    """Return the hash in a Git LFS pointer, or None if the blob is no such pointer."""
    match = re.match(_LFS_POINTER, blob)
    return match[1].decode() if match else None


def explain_filter(subject: str, name: str) -> str:
    """Return the words that say why a filtered file cannot be compared with its past."""
    return f'git stores {subject} through the filter "{name}", which vaultdag never runs'


def _hash_file(source: Source, algorithm: str, header: bytes = b"") -> str:
    """Return the hash of a header and all of a file, which is read a piece at a time."""
    import hashlib  # OpenSSL is slow to load

    is_on_disk = isinstance(source, str) and os.path.isfile(source)
    with open(str(source), "rb") if is_on_disk else io.BytesIO(read(source)) as file:
        return hashlib.file_digest(file, lambda: hashlib.new(algorithm, header)).hexdigest()
