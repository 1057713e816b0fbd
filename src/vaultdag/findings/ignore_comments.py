"""Asking, in a note, not to be told of one finding."""

import re

from vaultdag.errors import RefusedError
from vaultdag.findings.finding import Finding
from vaultdag.refactor.list_property import appended
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import is_note
from vaultdag.syntax.positions import line_start, newline_of
from vaultdag.syntax.properties import Name
from vaultdag.write.splice import Splice


def silencing(data: bytes, path: str, finding: Finding) -> Splice:
    """A comment for its line, or a property where it is about the properties or the whole note."""
    document = Document(data, path)
    if not is_note(path) or (document.front and document.front.fault):
        raise RefusedError(f"{path} cannot say what to ignore")
    if finding.start < document.body_start or not finding.end:
        return appended(document, Name.IGNORE, finding.rule)
    start, comment = (
        line_start(data, finding.start),
        f"%% vaultdag-ignore {finding.rule} %%".encode(),
    )
    line = re.compile(rb"[^\r\n]*").findall(data, start, start + 100_000)[0].rstrip()
    if line.startswith((b"#", b"<")):  # it would become part of a heading, or of a diagram
        return Splice(start, start, comment + newline_of(data))
    # A block's id and a table's edge stay last.
    end = start + len(re.sub(rb"\s++\^[\w-]++\Z|\s*+\|\Z", b"", line))
    return Splice(end, end, b" " + comment)
