"""Writing a report, and only ever over another report."""

import os
import re
import stat
from collections.abc import Sequence

from vaultdag.errors import RefusedError, UsageError
from vaultdag.reports.overview import Overview, order_worst_first
from vaultdag.write import atomic

# How a report of ours begins: an HTML page that names vaultdag as its generator, or a note with
# the property `vaultdag-report: true`. An editor may have added a byte-order mark or CRLF.
_REPORT_START = re.compile(
    rb'(?:\xef\xbb\xbf)?(?:<!doctype html>(?s:.{0,80})<meta name="generator" content="vaultdag">'
    rb"|---\r?\n(?:(?!---).*\n)*?vaultdag-report: true\r?\n)"
)
_BYTES_TO_RECOGNISE = 8192
_GROUP_AND_OTHERS = stat.S_IRWXG | stat.S_IRWXO


def is_markdown_report(file: str | None) -> bool:
    """Return whether a report with this file name is a note, and not a web page."""
    return file is not None and file.lower().endswith(".md")


def check_destination(file: str) -> None:
    """Raise if a report cannot be written to this file, or would replace something else."""
    if not file.lower().endswith((".html", ".htm", ".md")):
        raise UsageError(f"{file}: a report's name must end in .html or .md")
    if not os.path.isdir(os.path.dirname(os.path.abspath(file))):
        raise UsageError(f"{file}: its folder does not exist")
    if os.path.lexists(file) and not _REPORT_START.match(_read_start(file, _BYTES_TO_RECOGNISE)):
        raise RefusedError(f"{file} exists and is not a vaultdag report, so it was left alone")


def save_report(file: str, overviews: Sequence[Overview], failures: Sequence[str]) -> None:
    """Write a report that only the user can read, in the format that the file's name asks for.

    `failures` has a message for each vault that could not be checked. A report can be made again
    at any time, so it is not recorded in the undo journal.
    """
    check_destination(file)
    text = _render(file, order_worst_first(overviews), failures)
    data = text.encode("utf-8", "backslashreplace")
    with RefusedError.for_os_errors(f"cannot write {file}"):
        if not _is_up_to_date(file, data):
            location = os.path.realpath(file)
            atomic.replace(
                location, data, private=True, before_replace=lambda: check_destination(file)
            )


def _render(file: str, overviews: Sequence[Overview], failures: Sequence[str]) -> str:
    """Return the report as Markdown or HTML. Both are slow to import, so only one is loaded."""
    if is_markdown_report(file):
        from vaultdag.reports.markdown import render_markdown

        return render_markdown(overviews, failures, os.path.abspath(file))

    from vaultdag.reports.html import render_html

    return render_html(overviews, failures)


def _is_up_to_date(file: str, data: bytes) -> bool:
    """Return whether the file already holds exactly these bytes, and is private."""
    if not os.path.exists(file) or os.stat(file).st_mode & _GROUP_AND_OTHERS:
        return False
    return _read_start(file, len(data) + 1) == data


def _read_start(file: str, size: int) -> bytes:
    """Return the first `size` bytes of a file, or no bytes if it is not a regular file."""
    if not os.path.isfile(file):
        return b""
    with RefusedError.for_os_errors(file), open(file, "rb") as stream:
        return stream.read(size)
