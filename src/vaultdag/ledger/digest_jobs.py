"""The digest and text of a file, or of parts of it. These are the jobs that workers run."""

import hashlib
import io
import os
import stat
from functools import partial

from vaultdag.sources.files import Source, read
from vaultdag.syntax.content import DIGEST_LENGTH, Content, Recipe
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import has_properties
from vaultdag.syntax.positions import BOM
from vaultdag.syntax.reduction import Contents

_LARGEST_TEXT_FILE = 1024 * 1024
_CHUNK = 1024 * 1024


def digests_of(
    recipe: Recipe, source: Source, path: str, anchors: tuple[str, ...]
) -> tuple[str | None, ...]:
    """A digest for each anchor, or None where the note has no such part."""
    if document := readable_note(source, path):
        return tuple(
            content and content.digest for content in map(Contents(document, recipe).of, anchors)
        )
    return (file_digest(source),) * len(anchors)


def texts_of(
    recipe: Recipe, source: Source, path: str, anchors: tuple[str, ...]
) -> dict[str, bytes]:
    """By digest, the encoded content of each part that exists. What is not text has no content."""
    if document := readable_note(source, path):
        return {
            part.digest: part.encode()
            for part in map(Contents(document, recipe).of, anchors)
            if part
        }
    if isinstance(source, str) and os.path.getsize(source) > _LARGEST_TEXT_FILE:
        return {file_digest(source): b""}
    data = read(source)
    return {file_digest(data): file_text(data)}


def readable_note(source: Source, path: str) -> Document | None:
    document = Document(read(source), path) if has_properties(path) else None
    return document if document and document.is_readable else None


def file_text(data: bytes) -> bytes:
    if b"\0" in data or len(data) > _LARGEST_TEXT_FILE:
        return b""
    return Content(
        "", _with_newlines(data.removeprefix(BOM)).decode("utf-8", "backslashreplace")
    ).encode()


def file_digest(source: Source) -> str:
    """Of its bytes. If they hold no NUL it is text, whose byte-order mark and line endings do not count."""
    digest = hashlib.sha256()
    with _opened(source) as stream:
        carried = stream.read(len(BOM)).removeprefix(BOM)
        for chunk in iter(partial(stream.read, _CHUNK), b""):
            if b"\0" in chunk or b"\0" in carried:
                return bytes_digest(source)
            chunk = carried + chunk
            carried = b"\r" * chunk.endswith(b"\r")
            digest.update(_with_newlines(chunk.removesuffix(carried)))
    digest.update(_with_newlines(carried))
    return digest.hexdigest()[:DIGEST_LENGTH]


def bytes_digest(source: Source) -> str:
    with _opened(source) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:DIGEST_LENGTH]


def _opened(source: Source) -> io.BytesIO | io.BufferedReader:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    if not stat.S_ISREG(os.stat(source).st_mode):
        raise OSError("It is not a regular file")
    return open(source, "rb")


def _with_newlines(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
