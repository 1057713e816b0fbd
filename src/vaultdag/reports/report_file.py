"""Writing a report, and only ever over another report."""

import os
import re
from collections.abc import Sequence

from vaultdag.errors import RefusedError, UsageError
from vaultdag.reports.overview import Overview
from vaultdag.write import atomic

_OURS = re.compile(
    rb'(?:\xef\xbb\xbf)?(?:<!doctype html>(?s:.{0,80})<meta name="generator" content="vaultdag">'
    rb"|---\r?\n(?:(?!---).*\n)*?vaultdag-report: true\r?\n)"
)
_HEAD = 8192


def check_destination(file: str) -> None:
    if not file.lower().endswith((".html", ".htm", ".md")):
        raise UsageError(f"{file}: a report's name must end in .html or .md")
    if not os.path.isdir(os.path.dirname(os.path.abspath(file))):
        raise UsageError(f"{file}: its folder does not exist")
    if os.path.lexists(file) and not _OURS.match(_present(file, _HEAD)):
        raise RefusedError(f"{file} exists and is not a vaultdag report, so it was left alone")


def save_report(file: str, overviews: Sequence[Overview], failures: Sequence[str]) -> None:
    """A report can be made again at any time, so it takes no step of the undo journal."""
    check_destination(file)
    if file.lower().endswith(".md"):
        from vaultdag.reports.markdown import markdown_report

        text = markdown_report(overviews, failures, os.path.abspath(file))
    else:
        from vaultdag.reports.html import html_report

        text = html_report(overviews, failures)
    data = text.encode("utf-8", "backslashreplace")
    with RefusedError.for_os_errors(f"cannot write {file}"):
        if (
            not os.path.exists(file)
            or os.stat(file).st_mode & 0o077
            or _present(file, len(data) + 1) != data
        ):
            location = os.path.realpath(file)
            atomic.replace(location, data, private=True, last_check=lambda: check_destination(file))


def _present(file: str, size: int) -> bytes:
    if not os.path.isfile(file):
        return b""
    with RefusedError.for_os_errors(file), open(file, "rb") as stream:
        return stream.read(size)
