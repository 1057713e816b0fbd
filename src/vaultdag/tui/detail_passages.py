"""A stale note's passages in the detail pane, cut short so that the diff begins beneath them."""

from rich.text import Text

from vaultdag.passages.records import Passage
from vaultdag.reviews.items import QueueItem
from vaultdag.tui.listing import shorten_path
from vaultdag.tui.page import Page
from vaultdag.tui.palette import Palette, to_safe_text

_LINES_OF_A_PASSAGE = 2
_ELLIPSIS_WIDTH = 1
_MAX_CHARACTERS_AROUND = 2000  # on each side of the most telling word, as a fence may be huge


def add_passages(page: Page, item: QueueItem) -> None:
    """Add a stale note's passages beside their line numbers, or a line that says it has none."""
    if not item.passages:
        if any(any(diff.versions) for cause in item.causes for diff in cause.diffs):
            page.add_quiet("No passage of this note shares words with the change.")
        else:
            page.add_quiet("There is no changed text by which to point to a passage.")
        return

    labels = [f"line {passage.line}" for passage in item.passages]
    label_width = max(len(label) for label in labels) + 2
    for label, passage in zip(labels, item.passages, strict=True):
        page.detail.passages[page.line_count] = passage
        prefix = Text(label.ljust(label_width), page.palette.link)
        lines = page.wrap(_mark_shared_words(passage, page.palette), label_width + _ELLIPSIS_WIDTH)
        for line in _choose_lines(lines, passage):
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


def _choose_lines(lines: list[Text], passage: Passage) -> list[Text]:
    """Return the neighbouring lines with the most marked words, and an ellipsis at each cut."""

    def count_marked(start: int) -> int:
        window = lines[start : start + _LINES_OF_A_PASSAGE]
        return sum(span.end - span.start for line in window for span in line.spans)

    last_start = max(0, len(lines) - _LINES_OF_A_PASSAGE)
    start = max(range(last_start + 1), key=count_marked) if passage.shared else 0
    chosen = lines[start : start + _LINES_OF_A_PASSAGE]
    if start > 0:
        chosen[0] = Text.assemble("…", chosen[0])
    if start < last_start:
        chosen[-1].rstrip()
        chosen[-1].append("…")
    return chosen


def _to_one_line(text: str) -> Text:
    return to_safe_text(" ".join(text.split()))
