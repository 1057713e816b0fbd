"""Findings in the detail pane: the message, the lines around it, the fixes, and why it matters."""

from collections.abc import Sequence

from rich.style import Style
from rich.text import Text

from vaultdag.errors import VaultdagError
from vaultdag.findings.finding import Finding
from vaultdag.syntax.file_names import can_have_properties
from vaultdag.text import format_count
from vaultdag.tui.page import Page
from vaultdag.tui.palette import to_safe_text

_LINES_BEFORE = 1
_LINES_AFTER = 3
_MAX_EXCERPT_CHARACTERS = 100  # of a line, or of each part of the line that has the finding


def add_findings(page: Page, findings: Sequence[Finding]) -> None:
    """Add the first of a row's findings in full, and how many more there are."""
    palette = page.palette
    first = findings[0]
    rule = Text(f"{first.rule}  ", palette.style_for(first.severity))
    page.add(Text.assemble(rule, to_safe_text(first.message, "bold")))
    if first.help:
        page.add(to_safe_text(first.help), prefix=Text("help: ", palette.quiet))
    if len(findings) > 1:
        page.add_quiet(f"{first.path}, and {len(findings) - 1:,} more; enter lists them")
    _add_excerpt(page, first)
    _add_fixes(page, first)
    page.add_heading("Why it matters")
    page.add_quiet(page.board.workspace.view.linter.rules[first.rule].description)


def _add_fixes(page: Page, finding: Finding) -> None:
    """Add the titles of a finding's fixes, if it has any and they can be worked out."""
    try:
        titles = page.board.workspace.list_fixes(finding)
    except VaultdagError:
        return
    if not titles:
        return
    if finding.fixable:
        page.add_heading("f fixes it")
    else:
        page.add_heading(f"f offers {format_count(len(titles), 'suggestion')}")
    for title in titles:
        page.add(to_safe_text(title), prefix=Text("• ", page.palette.quiet))


def _add_excerpt(page: Page, finding: Finding) -> None:
    """Add the numbered lines around a finding, if its file is text."""
    if not (can_have_properties(finding.path) or page.board.index.is_parsed(finding.path)):
        return
    lines = page.read_file(finding.path).split(b"\n", maxsplit=finding.line + _LINES_AFTER)
    first_number = max(1, finding.line - _LINES_BEFORE)
    last_number = min(len(lines), finding.line + _LINES_AFTER)
    number_width = len(str(last_number))
    severity_style = page.palette.style_for(finding.severity)
    for number in range(first_number, last_number + 1):
        line = lines[number - 1].decode("utf-8-sig", "replace")
        if number == finding.line:
            gutter = Text(f"▶ {number:>{number_width}}  ", severity_style)
            text = _underline_finding(line, finding, severity_style)
        else:
            gutter = Text(f"  {number:>{number_width}}  ", page.palette.quiet)
            text = to_safe_text(line[:_MAX_EXCERPT_CHARACTERS], page.palette.quiet)
        page.add(text, prefix=gutter)


def _underline_finding(line: str, finding: Finding, style: Style) -> Text:
    """Return a finding's line with its place underlined, and long text on either side cut off."""
    before = line[: finding.column - 1]
    if len(before) > _MAX_EXCERPT_CHARACTERS:
        before = "…" + before[-_MAX_EXCERPT_CHARACTERS:]
    # The column counts characters, but the start and the end count bytes.
    rest = line[finding.column - 1 :].encode()
    size = finding.end - finding.start
    marked = rest[:size].decode("utf-8", "replace")
    after = rest[size:].decode("utf-8", "replace")
    return Text.assemble(
        to_safe_text(before),
        to_safe_text(marked[:_MAX_EXCERPT_CHARACTERS], style + Style(underline=True)),
        to_safe_text(after[:_MAX_EXCERPT_CHARACTERS]),
    )
