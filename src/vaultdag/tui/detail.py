"""What the detail pane says about one row, laid out to a width. It runs off the UI's thread."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from rich.console import Console
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from vaultdag.diffs import diff
from vaultdag.diffs.causes import Cause
from vaultdag.errors import VaultdagError
from vaultdag.findings.finding import Finding
from vaultdag.freshness.states import NEW, STALE
from vaultdag.index.links import links_in
from vaultdag.reports.queue_text import reason
from vaultdag.rules.table import RULES
from vaultdag.syntax.file_names import has_properties, is_note
from vaultdag.syntax.properties import Name
from vaultdag.text import counted, listed
from vaultdag.tui.board import Board
from vaultdag.tui.listing import Row, short_name
from vaultdag.tui.palette import Palette, safe

Children = Callable[[str], list[tuple[str, str]]]  # of a note in a tree: each one's path and label

_MOST_DIFF_LINES = 3000
_MOST_UPSTREAM = 5
_MOST_IN_A_TREE = 40
_DEEPEST_IN_A_TREE = 4
_PREVIEW_BYTES = 12_000
_LONGEST_RUN = 8000
_CONTEXT_LINES = 3
_CONTEXT_WIDTH = 100


@dataclass
class Detail:
    row: Row
    board: Board
    seen: dict[str, str] = field(default_factory=dict)  # by note, the token for the changes shown
    openings: list[int] = field(default_factory=list)  # the first line of each of their diffs
    diff: str = ""
    lines: list[Strip] = field(default_factory=list)
    targets: dict[int, str] = field(default_factory=dict)  # line: the path that it leads to


def detail_of(row: Row, board: Board, ink: Palette, width: int) -> Detail:
    page = _Page(Detail(row, board), ink, max(width, 20))
    try:
        if row.findings:
            page.findings(row.findings)
        elif row.members:
            page.group(row.members)
        else:
            page.note(row.path)
    except VaultdagError as error:
        page.add(safe(str(error), ink["error"]))
    return page.detail


class _Page:
    def __init__(self, detail: Detail, ink: Palette, width: int) -> None:
        self.detail = detail
        self._board = detail.board
        self._index = detail.board.view.index
        self._ink = ink
        self._width = width
        self._console = Console(width=width)

    def add(self, text: Text | None = None, lead: Text | None = None, target: str = "") -> None:
        lead = lead or Text()
        if target:
            self.detail.targets[len(self.detail.lines)] = target
        for line in (text or Text()).wrap(self._console, max(10, self._width - lead.cell_len)):
            self.detail.lines.append(Strip(Text.assemble(lead, line).render(self._console)))
            lead = lead if "▎" in lead.plain else Text(" " * lead.cell_len)

    def section(self, title: str, *, is_spaced: bool = True) -> None:
        if is_spaced:
            self.add()
        self.add(safe(title, self._ink["heading"]))

    def note(self, path: str) -> None:
        ink, freshness, state = self._ink, self._board.freshness, self._board.state_of(path)
        explanation = freshness.explain(path, _MOST_UPSTREAM) if freshness and state else None
        if explanation:
            self.detail.seen[path], entry = explanation.seen, explanation.entry
            is_plain = entry.state == STALE and len(entry.causes) == 1 and not entry.waiting_on
            why = "" if is_plain else reason(entry, short_name)
            self.add(
                safe(" · ".join(filter(None, (why, explanation.when)))),
                Text(f"{state}  ", ink[state]),
            )
        if basis := self._index.text_of(path, Name.BASIS):
            self.add(safe(basis[:_LONGEST_RUN], ink["quiet"] + Style(italic=True)))
        if path not in self._index.nodes and not explanation:
            self.add(
                Text("It has no inputs. Press i to say what it was written from.", ink["quiet"])
            )
        if explanation:
            self._changes(explanation.entry.causes, is_recorded=state != NEW)
            for entry in explanation.upstream:
                self._changes(entry.causes, f"Upstream, at {entry.node}: ", is_recorded=False)
        self._trees(path)
        self._preview(path)
        self._links(path)

    def group(self, paths: tuple[str, ...]) -> None:
        """Each diff once, however many of the notes it is behind. A note that does not fit is left out."""
        freshness, shown = self._board.freshness, set[Cause]()
        assert freshness
        self.add(
            safe(
                f"The changes behind {listed(list(map(short_name, paths)), 6)}", self._ink["quiet"]
            )
        )
        for number, entry in enumerate(
            freshness.entries(list(paths), with_diffs=True, with_pending=True)
        ):
            if len(self.detail.lines) > _MOST_DIFF_LINES and not shown.issuperset(entry.causes):
                left = counted(len(paths) - number, "note")
                self.add(Text(f"… {left} more, left for now", self._ink["warning"]))
                return
            self._changes(
                [cause for cause in entry.causes if cause not in shown and entry.state != NEW]
            )
            shown.update(entry.causes)
            self.detail.seen[entry.path] = freshness.seen(entry.path)

    def _changes(
        self, causes: Sequence[Cause], lead: str = "", *, is_recorded: bool = True
    ) -> None:
        last = len(self.detail.lines) + _MOST_DIFF_LINES
        for number, cause in enumerate(causes):
            self.detail.diff += cause.diff
            self.section(
                lead + cause.text, is_spaced=bool(number or lead) or len(self.detail.lines) > 1
            )
            opening = len(self.detail.lines)
            for line in islice(self._diff_lines(cause), max(0, last - opening)):
                self.add(line, Text("▎ ", self._ink["quiet"]))
            self.detail.openings += (
                [opening] if is_recorded and len(self.detail.lines) > opening else []
            )
            if len(self.detail.lines) >= last and cause.diffs:
                self.add(
                    Text("… there is more; `vaultdag why` prints it all", self._ink["warning"])
                )

    def _diff_lines(self, cause: Cause) -> Iterator[Text]:
        styles = {
            diff.OLD: self._ink["went"],
            diff.NEW: self._ink["came"],
            diff.NOTE: self._ink["quiet"],
        }
        for path, text, *_ in cause.diffs:
            yield from [safe(path, self._ink["quiet"])] if len(cause.diffs) > 1 else ()
            for passage in _near_changes(list(diff.by_word(text))):
                runs = [safe(_shortened(run.text), styles.get(run.kind, "")) for run in passage]
                yield from filter(None, Text.assemble(*runs).split())

    def _trees(self, path: str) -> None:
        def inputs(reader: str) -> list[tuple[str, str]]:
            listed = self._index.inputs(reader)[: _MOST_IN_A_TREE + 1]
            return [(i.path, short_name(i.path or i.target, i.anchor)) for i in listed]

        def readers(source: str) -> list[tuple[str, str]]:
            listed = sorted(self._index.readers(source))[: _MOST_IN_A_TREE + 1]
            return [(found, short_name(found)) for found in listed]

        for title, children in (("Reads", inputs), ("Read by", readers)):
            if children(path):
                self.section(title)
                self._branch(children, path, "", {path}, len(self.detail.lines) + _MOST_IN_A_TREE)

    def _links(self, path: str) -> None:
        reached = dict.fromkeys(
            e.path for e in links_in(self._index, path) if e.path and e.path != path
        )
        if notes := [(found, short_name(found)) for found in reached if is_note(found)]:
            self.section("Links to")
            last = len(self.detail.lines) + _MOST_IN_A_TREE
            self._branch(lambda source: notes if source == path else [], path, "", {path}, last)

    def _branch(
        self, children: Children, parent: str, indent: str, met: set[str], last: int
    ) -> None:
        branches = children(parent)
        for index, (path, label) in enumerate(branches, 1):
            if len(self.detail.lines) >= last:
                self.add(Text(f"{indent}└─ …", self._ink["quiet"]))
                return
            is_last, state = (
                index == len(branches),
                self._board.state_of(path) if path else "missing",
            )
            line = Text.assemble(safe(label), (f"  {state}", self._ink[state if path else "error"]))
            self.add(line, Text(indent + ("└─ " if is_last else "├─ "), self._ink["quiet"]), path)
            if path not in met and len(indent) < 3 * (_DEEPEST_IN_A_TREE - 1):
                met.add(path)
                self._branch(children, path, indent + ("   " if is_last else "│  "), met, last)

    def _preview(self, path: str) -> None:
        from vaultdag.syntax.frontmatter import split  # these two would hold the first frame up
        from vaultdag.tui.preview import preview

        data = self._read(path) if is_note(path) else b""
        text = data[: _PREVIEW_BYTES * 4].decode("utf-8", "replace")
        body = (split(text) or ("", text))[1].removeprefix("\ufeff")
        if body.strip():
            self.section("Preview")
            for lead, line in preview(body[:_PREVIEW_BYTES], self._ink):
                self.add(line, lead)
            if len(body) > _PREVIEW_BYTES:
                self.add(Text("… press e to read the rest", self._ink["quiet"]))

    def findings(self, findings: tuple[Finding, ...]) -> None:
        ink, finding = self._ink, findings[0]
        self.add(safe(finding.message, "bold"), Text(f"{finding.rule}  ", ink[finding.severity]))
        if finding.help:
            self.add(safe(finding.help), Text("help: ", ink["quiet"]))
        if len(findings) > 1:
            self.add(
                safe(
                    f"{finding.path}, and {len(findings) - 1:,} more; enter lists them",
                    ink["quiet"],
                )
            )
        self._context(finding)
        with suppress(VaultdagError):
            if titles := self._board.view.remedies(finding):
                offer = f"f offers {counted(len(titles), 'suggestion')}"
                self.section("f fixes it" if finding.fixable else offer)
                for title in titles:
                    self.add(safe(title), Text("• ", ink["quiet"]))
        self.section("Why it matters")
        self.add(Text(RULES[finding.rule].description, ink["quiet"]))

    def _context(self, finding: Finding) -> None:
        is_text = has_properties(finding.path) or finding.path in self._index.packed_facts
        lines = (
            self._read(finding.path).split(b"\n", finding.line + _CONTEXT_LINES) if is_text else []
        )
        first, last = max(1, finding.line - 1), min(len(lines), finding.line + _CONTEXT_LINES)
        size = finding.end - finding.start
        for number in range(first, last + 1):
            line = lines[number - 1].decode("utf-8-sig", "replace")
            if number == finding.line:
                before, rest = line[: finding.column - 1], line[finding.column - 1 :].encode()
                marked, after = (
                    part.decode("utf-8", "replace") for part in (rest[:size], rest[size:])
                )
                before = "…" + before[-_CONTEXT_WIDTH:] if len(before) > _CONTEXT_WIDTH else before
                found = safe(
                    marked[:_CONTEXT_WIDTH], self._ink[finding.severity] + Style(underline=True)
                )
                text = Text.assemble(safe(before), found, safe(after[:_CONTEXT_WIDTH]))
            else:
                text = safe(line[:_CONTEXT_WIDTH], self._ink["quiet"])
            gutter = f"{'▶' if number == finding.line else ' '} {number:>{len(str(last))}}  "
            self.add(
                text,
                Text(gutter, self._ink[finding.severity if number == finding.line else "quiet"]),
            )

    def _read(self, path: str) -> bytes:
        try:
            return self._index.files.read(path)
        except OSError:
            return b""


def _near_changes(passages: list[list[diff.Run]]) -> list[list[diff.Run]]:
    """One line of context on each side, so that a small pane opens on the change itself."""
    changed = {
        n
        for n, runs in enumerate(passages)
        if any(run.kind in (diff.OLD, diff.NEW) for run in runs)
    }
    notes = {n for n, runs in enumerate(passages) if runs and runs[0].kind == diff.NOTE}
    return [runs for n, runs in enumerate(passages) if n in notes or changed & {n - 1, n, n + 1}]


def _shortened(text: str) -> str:
    half = _LONGEST_RUN // 2
    left_out = len(text) - _LONGEST_RUN
    return f"{text[:half]} … {left_out:,} characters … {text[-half:]}" if left_out > 0 else text
