"""The digest and the text of a file, or of parts of it. Worker processes run these functions.

A part is named by its anchor, and the empty anchor stands for the whole file. This module imports
the parsers, which are slow to load, so others import it only once they have a file to read.
"""

import hashlib
import io
import os
import stat

from vaultdag.sources.files import Source, read
from vaultdag.syntax.content import DIGEST_LENGTH, Content, Recipe
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import can_have_properties
from vaultdag.syntax.positions import BOM
from vaultdag.syntax.reduction import Contents

# What stands for the text of a file that is binary, or too large to show in a diff.
_NO_TEXT = b""
_MAX_TEXT_BYTES = 1024 * 1024
_CHUNK_BYTES = 1024 * 1024


def digest_parts(
    recipe: Recipe, source: Source, path: str, anchors: tuple[str, ...]
) -> tuple[str | None, ...]:
    """Return a digest for each anchor, or None where the note has no such part.

    A file that is not a readable note has no parts, so each anchor gets the whole file's digest.
    """
    document = parse_readable_note(source, path)
    if document is None:
        digest = digest_file(source)
        return tuple(digest for _ in anchors)
    contents = Contents(document, recipe)
    parts = [contents.extract(anchor) for anchor in anchors]
    return tuple(part.digest if part else None for part in parts)


def read_parts(
    recipe: Recipe, source: Source, path: str, anchors: tuple[str, ...]
) -> dict[str, bytes]:
    """Return the encoded `Content` of each part that exists, by its digest.

    A file that is binary or too large is listed with empty bytes.
    """
    document = parse_readable_note(source, path)
    if document is not None:
        contents = Contents(document, recipe)
        parts = [contents.extract(anchor) for anchor in anchors]
        return {part.digest: part.encode() for part in parts if part}
    if isinstance(source, str) and os.path.getsize(source) > _MAX_TEXT_BYTES:
        return {digest_file(source): _NO_TEXT}
    data = read(source)
    return {digest_file(data): encode_file_text(data)}


def parse_readable_note(source: Source, path: str) -> Document | None:
    """Return the parsed file, or None if it is not a note or cannot be read as one."""
    if not can_have_properties(path):
        return None
    document = Document(read(source), path)
    return document if document.is_readable else None


def encode_file_text(data: bytes) -> bytes:
    """Return the encoded `Content` of a file that is no note. It is empty if binary or too big."""
    if b"\0" in data or len(data) > _MAX_TEXT_BYTES:
        return _NO_TEXT
    text = _normalise_line_endings(data.removeprefix(BOM)).decode("utf-8", "backslashreplace")
    return Content(properties="", body=text).encode()


def digest_file(source: Source) -> str:
    """Return the digest of a file that is not a readable note, reading it in chunks.

    A file with no NUL is text, whose byte-order mark and line endings do not count.
    """
    digest = hashlib.sha256()
    with _open_binary(source) as stream:
        held_back = stream.read(len(BOM)).removeprefix(BOM)
        while chunk := stream.read(_CHUNK_BYTES):
            chunk = held_back + chunk
            if b"\0" in chunk:
                return digest_bytes(source)
            # A final CR may be the first half of a CRLF, so it waits for the next chunk.
            held_back = b"\r" if chunk.endswith(b"\r") else b""
            digest.update(_normalise_line_endings(chunk.removesuffix(held_back)))
    digest.update(_normalise_line_endings(held_back))
    return digest.hexdigest()[:DIGEST_LENGTH]


def digest_bytes(source: Source) -> str:
    """Return the digest of a file's exact bytes."""
    with _open_binary(source) as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:DIGEST_LENGTH]


def _open_binary(source: Source) -> io.BytesIO | io.BufferedReader:
    """Open a source for reading. Raise `OSError` for a pipe or a device, which could block."""
    if not isinstance(source, str):
        return io.BytesIO(read(source))
    if not stat.S_ISREG(os.stat(source).st_mode):
        raise OSError("It is not a regular file")
    return open(source, "rb")


def _normalise_line_endings(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
