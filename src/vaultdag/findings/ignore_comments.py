"""Writing the `vaultdag-ignore` comment or property that silences one finding."""

import re

from vaultdag.errors import RefusedError
from vaultdag.findings.finding import Finding
from vaultdag.refactor.list_property import plan_append
from vaultdag.syntax.document import Document
from vaultdag.syntax.file_names import is_note
from vaultdag.syntax.positions import find_line_start, newline_of
from vaultdag.syntax.properties import PropertyName
from vaultdag.write.splice import Splice

_MAX_LINE_BYTES = 100_000
# A block's id or a table's closing pipe, which work only at the very end of their line.
_MUST_STAY_LAST = re.compile(rb"\s++\^[\w-]++\Z|\s*+\|\Z")


def plan_silence(data: bytes, path: str, finding: Finding) -> Splice:
    """Return the splice that silences a finding in the note whose bytes are `data`.

    A finding in the body gets a comment for its line. One about the properties, or about the
    whole note, gets its rule added to the `vaultdag-ignore` property. Raises `RefusedError` if
    the file is no note, or its properties are invalid.
    """
    document = Document(data, path)
    if not is_note(path) or document.has_fault:
        raise RefusedError(f"{path} cannot say what to ignore")
    if finding.is_about_whole_file or finding.start < document.body_start:
        return plan_append(document, PropertyName.IGNORE, finding.rule)
    return _plan_comment(data, finding)


def _plan_comment(data: bytes, finding: Finding) -> Splice:
    """Return the splice that adds a comment at the end of the finding's line, or else above it."""
    comment = f"%% vaultdag-ignore {finding.rule} %%".encode()
    start = find_line_start(data, finding.start)
    line = re.split(rb"[\r\n]", data[start : start + _MAX_LINE_BYTES], maxsplit=1)[0].rstrip()
    if line.startswith((b"#", b"<")):
        # At the end of this line, the comment would become part of a heading or of a diagram.
        return Splice(start, start, comment + newline_of(data))
    end = start + len(_MUST_STAY_LAST.sub(b"", line))
    return Splice(end, end, b" " + comment)
