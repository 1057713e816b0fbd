"""A stale note's passages in the detail pane, cut short so that the diff begins beneath them."""

import re

from rich.text import Text

from vaultdag.passages.records import Passage
from vaultdag.reviews.items import QueueItem
from vaultdag.tui.listing import shorten_path
from vaultdag.tui.page import Page
from vaultdag.tui.palette import Palette, to_safe_text

_MIN_LINES = 2  # of a long passage
_SHARE_OF_PANE = 1 / 6  # for each of three passages, which leaves half to the diff
_ELLIPSIS_WIDTH = 1
_MAX_CHARACTERS_AROUND = 2000  # on each side of the most telling word, as a fence may be huge
# The markers of a quotation at the start of a line, which would be left amid the joined lines.
_QUOTE_MARKERS = r"(?m)^[ \t>]*>"


def add_passages(page: Page, item: QueueItem) -> None:
    """Add a stale note's passages beside their line numbers, or a line that says it has none."""
    if not item.passages:
        if any(any(diff.versions) for cause in item.causes for diff in cause.diffs):
            page.add_quiet("No passage of this note shares words with the change.")
        else:
            page.add_quiet("There is no changed text to compare, so no passage can be suggested.")
        return

    line_count = max(_MIN_LINES, int(page.pane_height * _SHARE_OF_PANE))
    labels = [f"line {passage.line}" for passage in item.passages]
    label_width = max(len(label) for label in labels) + 2
    for label, passage in zip(labels, item.passages, strict=True):
        page.detail.passages[page.line_count] = passage
        prefix = Text(label.ljust(label_width), page.palette.link)
        lines = page.wrap(_mark_shared_words(passage, page.palette), label_width + _ELLIPSIS_WIDTH)
        for line in _choose_lines(lines, line_count):
            page.add(line, prefix=prefix)
            prefix = Text(" " * label_width)


def _mark_shared_words(passage: Passage, palette: Palette) -> Text:
    """Return a passage as one paragraph, with the words that it shares with the change marked."""
    if not passage.shared:
        text = to_safe_text(f"(as placed in {shorten_path(passage.input)}) ", palette.quiet)
        return Text.assemble(text, _to_one_line(passage.text[:_MAX_CHARACTERS_AROUND]))

    centre = passage.text.find(passage.shared[0])
    start = max(0, centre - _MAX_CHARACTERS_AROUND)
    excerpt = passage.text[start : centre + _MAX_CHARACTERS_AROUND]
    shown = passage._replace(text=_to_one_line(excerpt).plain)
    text = Text(shown.text)
    for span_start, span_end in shown.find_shared_spans():
        text.stylize(palette.shared, span_start, span_end)
    return text


def _choose_lines(lines: list[Text], count: int) -> list[Text]:
    """Return the neighbouring lines with the most marked words, and an ellipsis at each cut."""

    def count_marked(start: int) -> int:
        window = lines[start : start + count]
        return sum(span.end - span.start for line in window for span in line.spans)

    last_start = max(0, len(lines) - count)
    start = max(range(last_start + 1), key=count_marked)
    chosen = lines[start : start + count]
    if start > 0:
        chosen[0] = Text.assemble("…", chosen[0])
    if start < last_start:
        chosen[-1].rstrip()
        chosen[-1].append("…")
    return chosen


def _to_one_line(text: str) -> Text:
    return to_safe_text(" ".join(re.sub(_QUOTE_MARKERS, "", text).split()))
