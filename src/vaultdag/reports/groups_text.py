"""The overview of `lint`: findings counted by part, rule and cause, on one screen."""

import json
import math
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from vaultdag.findings.advice import TITLES, Advice, advise_on_part, split_into_parts
from vaultdag.findings.finding import Finding, LintResult, Part, group_findings
from vaultdag.groups import group_by_key
from vaultdag.linter.hotspots import Hotspots
from vaultdag.reports.columns import cut_end, cut_start, measure, pad
from vaultdag.reports.lint_text import summarize_lint
from vaultdag.reports.paint import FormatCommand, Lines, Paint
from vaultdag.syntax.file_names import name_of, without_md
from vaultdag.text import format_count, make_printable

_HEIGHT = 38  # which leaves two of 40 lines for the command and the next prompt
_WIDTH_IN_A_PIPE = 100
_FEWEST_ROWS = 2  # lines that a table keeps for as long as anything else can go
_COUNT_WIDTH = 7
_LONGEST_NAME = 32


class Screen(NamedTuple):
    """Where the overview is shown.

    Attributes:
        width: The terminal's columns. It is None for a pipe, which gets a row for every rule.
        paint: What colours the text.
        format_command: What spells a command, with the paths and options of this run.
        settings_file: The path of vaultdag.toml from the current folder.
    """

    width: int | None
    paint: Paint
    format_command: FormatCommand
    settings_file: str


class _Line(NamedTuple):
    """A line before it is coloured, so that it can be measured."""

    text: str
    style: str | None = None


class _Row(NamedTuple):
    """A line of a table, with the number of findings that it stands for."""

    total: int
    line: _Line


class _Section(NamedTuple):
    """A heading, a table that may be cut short, and the advice that ends it."""

    heading: _Line
    rows: list[_Row]
    advice: list[_Line]
    is_minor: bool = False  # whether its table is shortened before the others


def format_statistics(
    result: LintResult, hotspots: Hotspots, vault_name: str, screen: Screen
) -> Lines:
    """Yield the overview. In a terminal, it is cut short until it fits on one screen."""
    sections = [
        _describe_part(part, findings, screen)
        for part, findings in split_into_parts(result).items()
    ]
    if hotspots.places:
        sections.append(_describe_hotspots(hotspots, screen))
    summary = _wrap(summarize_lint(result, vault_name), "bold", screen)
    for line in _fit(sections, summary, screen.width):
        yield screen.paint(line.text, line.style)


def _describe_part(part: Part, findings: list[Finding], screen: Screen) -> _Section:
    """Return a part's section, with a row for each rule and the most serious first."""
    by_rule = group_by_key(((finding.severity, finding.rule), finding) for finding in findings)
    keys = sorted(by_rule, key=lambda key: (key[0].rank, -len(by_rule[key]), key[1]))
    labels = [make_printable(f"{severity}[{rule}]") for severity, rule in keys]
    label_width = max(map(measure, labels))
    rows = []
    for key, label in zip(keys, labels, strict=True):
        start = f"{len(by_rule[key]):>{_COUNT_WIDTH},}  {pad(label, label_width)}  "
        room = (screen.width or _WIDTH_IN_A_PIPE) - measure(start)
        examples = _join_to_fit(_name_causes(by_rule[key], part), room)
        rows.append(_Row(len(by_rule[key]), _Line(f"{start}{examples}".rstrip())))

    # The advice is about the first row, where it is about only one.
    steps = advise_on_part(part, by_rule[keys[0]])
    advice = [line for step in steps for line in _format_advice(step, screen)]
    heading = _Line(f"{TITLES[part]}: {len(findings):,}", "bold")
    return _Section(heading, rows, advice, is_minor=part is Part.HINTS)


def _name_causes(findings: list[Finding], part: Part) -> Lines:
    """Yield the causes of one rule's findings, largest first, or else the notes that have them."""
    for group in group_findings(findings):
        if not group.subject:
            for path, count in Counter(each.path for each in group.findings).most_common():
                yield _add_count(_shorten(without_md(name_of(path))), count)
        elif group.suggestion and part in (Part.TYPOS, Part.FIXABLE):
            old = _shorten(name_of(group.subject))
            new = _shorten(name_of(group.suggestion))
            if old == new:  # it has moved to another folder
                new = _shorten(group.suggestion)
            yield _add_count(f"{old} -> {new}", len(group.findings))
        else:
            name = name_of(group.subject) if _is_long(group.subject) else group.subject
            yield _add_count(_shorten(name or group.subject), len(group.findings))


def _is_long(name: str) -> bool:
    return measure(make_printable(name)) > _LONGEST_NAME


def _shorten(name: str) -> str:
    """Return a printable name that leaves room for others. Its end says most, so that is kept."""
    return cut_start(make_printable(name), _LONGEST_NAME)


def _add_count(name: str, count: int) -> str:
    return name if count == 1 else f"{name} ({count:,})"


def _join_to_fit(names: Iterable[str], width: int) -> str:
    """Return as many names as fit in some columns, with an ellipsis if there are more."""
    more = ", …"
    text = ""
    for name in names:
        if text and measure(f"{text}, {name}{more}") > width:
            return cut_end(text + more, width)
        text = f"{text}, {name}" if text else name
    return cut_end(text, width)


def _describe_hotspots(hotspots: Hotspots, screen: Screen) -> _Section:
    """Return the section that names the places with much of the damage, and excludes the first."""
    rows = []
    for place in hotspots.places:
        size = f" ({format_count(place.notes, 'note')})" if place.path.endswith("/") else ""
        start = f"{place.problems:>{_COUNT_WIDTH},}  "
        room = (screen.width or _WIDTH_IN_A_PIPE) - len(start)
        name = cut_start(make_printable(place.path) + size, room)
        rows.append(_Row(place.problems, _Line(start + name)))

    pattern = json.dumps(hotspots.places[0].pattern, ensure_ascii=False)
    words = f"To stop checking {'it' if len(rows) == 1 else 'the first'}"
    if hotspots.has_exclude:
        advice = _format_step(
            f"{words}, add this to `exclude` in {screen.settings_file}", pattern, screen
        )
    else:
        advice = _format_advice(Advice(words, setting=f"exclude = [{pattern}]"), screen)
    heading = f"Much of the damage is in {'one place' if len(rows) == 1 else 'a few places'}"
    return _Section(_Line(heading, "bold"), rows, advice)


def _format_advice(advice: Advice, screen: Screen) -> list[_Line]:
    """Return the lines that give a command or a setting."""
    if advice.setting:
        words = f"{advice.words}, put this at the top of {screen.settings_file}"
        return _format_step(words, advice.setting, screen)
    return _format_step(advice.words, screen.format_command(*advice.command), screen)


def _format_step(words: str, to_paste: str, screen: Screen) -> list[_Line]:
    """Return some words and what to paste, which starts a new line if they do not fit on one."""
    together = f"  {words}: {to_paste}"
    if measure(together) <= (screen.width or _WIDTH_IN_A_PIPE):
        return [_Line(together, "green")]
    return [*_wrap(f"  {words}:", "green", screen), _Line(f"    {to_paste}", "green")]


def _wrap(words: str, style: str, screen: Screen) -> list[_Line]:
    """Return some words in lines that a terminal need not break in the middle of a word."""
    if screen.width is None:
        return [_Line(words, style)]
    lines = textwrap.wrap(
        words, screen.width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False
    )
    return [_Line(line, style) for line in lines]


def _fit(sections: list[_Section], summary: list[_Line], width: int | None) -> list[_Line]:
    """Return the fullest layout that fits on the screen, or all of it for a pipe."""
    for layout in _list_layouts(sections):
        lines = layout + summary
        if width is None or sum(_count_screen_lines(line, width) for line in lines) <= _HEIGHT:
            return lines
    return summary


def _list_layouts(sections: list[_Section]) -> Iterator[list[_Line]]:
    """Yield ever shorter layouts.

    The tables are shortened first, a line at a time. Then the blank lines go, then the tables, and
    on a very narrow screen the last sections.
    """
    sizes = [len(section.rows) for section in sections]
    yield _lay_out(sections, sizes, is_spaced=True)
    while longer := [number for number, size in enumerate(sizes) if size > _FEWEST_ROWS]:
        number = max(longer, key=lambda number: (sections[number].is_minor, sizes[number]))
        sizes[number] = min(sizes[number] - 1, _HEIGHT)
        yield _lay_out(sections, sizes, is_spaced=True)
    for size in (_FEWEST_ROWS, 1, 0):
        yield _lay_out(sections, [size] * len(sections), is_spaced=False)
    for count in reversed(range(1, len(sections))):
        yield _lay_out(sections[:count], [0] * count, is_spaced=False)


def _lay_out(sections: list[_Section], sizes: list[int], *, is_spaced: bool) -> list[_Line]:
    """Return the sections' lines, with each table cut to its size."""
    lines = []
    for section, size in zip(sections, sizes, strict=True):
        lines.append(section.heading)
        lines += _cut_table(section.rows, size)
        lines += section.advice
        if is_spaced:
            lines.append(_Line(""))
    return lines


def _cut_table(rows: list[_Row], most: int) -> list[_Line]:
    """Return at most `most` lines. Where there is room, the last counts what was left out."""
    if len(rows) <= most or most <= 1:
        return [row.line for row in rows[:most]]
    shown, hidden = rows[: most - 1], rows[most - 1 :]
    total = sum(row.total for row in hidden)
    rest = _Line(f"{total:>{_COUNT_WIDTH},}  more, not shown here", "dim")
    return [*(row.line for row in shown), rest]


def _count_screen_lines(line: _Line, width: int) -> int:
    """Return how many lines a terminal takes for a line, which it wraps."""
    return max(1, math.ceil(measure(make_printable(line.text)) / width))
