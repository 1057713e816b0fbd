"""The mail that `nightly` prints."""

import os
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from vaultdag.findings.web_check import DEAD_URL
from vaultdag.reports.lint_text import format_rule_label
from vaultdag.reports.news import Problems, format_problems
from vaultdag.reports.paint import Lines, Paint
from vaultdag.reports.queue_text import format_queue_items, suggest_for_new_notes
from vaultdag.text import format_command, format_count

# The vaults that are checked for the first time share this many lines of a mail.
_MAX_FIRST_RUN_LINES = 60
_MOST_NOTES_IN_SUMMARY = 20


class VaultNews(NamedTuple):
    """One vault's part of a mail.

    Attributes:
        root: The vault's folder.
        problems: Its new problems, masked.
        reported_before: How many others are still open.
        is_first_run: Whether it has not been checked before, so that its problems are a backlog.
    """

    root: str
    problems: Problems
    reported_before: int
    is_first_run: bool

    @property
    def has_dead_links(self) -> bool:
        """Whether some of the findings are ones that only `lint --web` shows."""
        return any(finding.rule == DEAD_URL for finding in self.problems.findings.values())

    def format_command(self, name: str, /, *options: str, note: str = "") -> str:
        """Return a vaultdag command for this vault that works in any folder."""
        if not note:
            return format_command(["vaultdag", name, *options, self.root])
        separator = ["--"] if note.startswith("-") else []
        return format_command(["vaultdag", name, *options, "--vault", self.root, *separator, note])


def format_mail(vaults: Sequence[VaultNews], paint: Paint) -> Lines:
    """Yield each vault's new problems, or a summary of them if a first run has found too many."""
    first_runs = sum(1 for news in vaults if news.is_first_run)
    room = _MAX_FIRST_RUN_LINES // max(first_runs, 1) - 1  # a blank line lies between vaults
    for number, news in enumerate(vaults):
        if number:
            yield ""
        if news.is_first_run and list(islice(_format_in_full(news, paint), room, room + 1)):
            yield from _format_summary(news, paint, room)
        else:
            yield from _format_in_full(news, paint)


def _format_in_full(news: VaultNews, paint: Paint) -> Lines:
    """Yield one vault's headline, its new problems, and the command for going through them."""
    yield _format_headline(news, paint)
    yield ""
    for line in format_problems(news.problems, paint):
        yield f"  {line}"
    yield ""
    if news.reported_before:
        yield f"  Still open, and reported before: {news.reported_before:,}."
    for line in suggest_for_new_notes(news.problems.queue_items.values(), news.format_command):
        yield paint(f"  {line}")
    yield paint(f"  To go through them: {news.format_command('tui')}")
    if news.has_dead_links:
        yield paint(f"  To see the dead links: {news.format_command('lint', '--web')}")


def _format_summary(news: VaultNews, paint: Paint, room: int) -> Lines:
    """Yield the first notes and the commonest rules in `room` lines, and how to see the rest."""
    items = list(news.problems.queue_items.values())
    counts = Counter((found.severity, found.rule) for found in news.problems.findings.values())
    advice = []
    if items:
        advice.append(f"To see the whole queue: {news.format_command('stale')}")
    advice += suggest_for_new_notes(items, news.format_command)
    if counts:
        options = ["--web"] if news.has_dead_links else []
        advice.append(f"To see the findings: {news.format_command('lint', *options)}")

    # Besides the advice, there are a headline, a line to explain, and a blank line after each part.
    room = max(room - len(advice) - 4, 0)
    rules = counts.most_common(room // 2 if items else room)
    first_items = items[: min(room - len(rules), _MOST_NOTES_IN_SUMMARY)]

    yield _format_headline(news, paint)
    yield "  This first run shows only the main problems. Later runs report what is new."
    if first_items:
        yield from format_queue_items(first_items, paint)
        yield ""
    for (severity, rule), count in rules:
        yield f"  {count:>7,}  {format_rule_label(severity, rule, paint)}"
    if rules:
        yield ""
    for line in advice:
        yield paint(f"  {line}")


def _format_headline(news: VaultNews, paint: Paint) -> str:
    """Return a line with a vault's name and the counts of its new problems."""
    problems = news.problems
    counts = []
    if problems.queue_items:
        counts.append(f"{len(problems.queue_items):,} new in the review queue")
    if problems.findings:
        counts.append(format_count(len(problems.findings), "new finding"))
    return paint(f"{os.path.basename(news.root) or news.root}: {', '.join(counts)}", "bold")
