"""The digest and text of a file, or of parts of it. These are the jobs that workers run."""

import hashlib
import io
import os
import stat
from collections.abc import Collection

from vaultdag.notes.content import DIGEST_LENGTH, Content, Contents
from vaultdag.notes.facts import Dialect
from vaultdag.notes.kinds import has_properties
from vaultdag.notes.parse import Document
from vaultdag.vault.files import Source, read

_LARGEST_TEXT_FILE = 1024 * 1024


def digests_of(
    ignored: Collection[str], source: Source, path: str, anchors: tuple[str, ...]
) -> tuple[str | None, ...]:
    """A digest for each anchor, or None where the note has no such part."""
    if contents := _contents(ignored, source, path):
        return tuple(content and content.digest for content in map(contents.of, anchors))
    return (_bytes_digest(source),) * len(anchors)


def texts_of(
    ignored: Collection[str], source: Source, path: str, anchors: tuple[str, ...]
) -> tuple[tuple[str, bytes], ...]:
    """The digest and encoded content of each part that exists. What is not text has no content."""
    if contents := _contents(ignored, source, path):
        return tuple((part.digest, part.encode()) for part in map(contents.of, anchors) if part)
    if isinstance(source, str) and os.path.getsize(source) > _LARGEST_TEXT_FILE:
        return ((_bytes_digest(source), b""),)
    data = read(source)
    try:
        text = b"" if b"\0" in data else Content("", data.decode()).encode()
    except UnicodeDecodeError:
        text = b""
    return ((_bytes_digest(data), text),)


def _contents(ignored: Collection[str], source: Source, path: str) -> Contents | None:
    document = Document(read(source), path, Dialect()) if has_properties(path) else None
    return Contents(document, ignored) if document and document.is_readable else None


def _bytes_digest(source: Source) -> str:
    if isinstance(source, str) and not stat.S_ISREG(os.stat(source).st_mode):
        raise OSError("It is not a regular file")
    with io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:DIGEST_LENGTH]
