"""Fitting text to a terminal's columns, of which a Chinese character or an emoji takes two."""

import shutil

_ELLIPSIS = "…"


def measure_terminal() -> int | None:
    """Return the width of the terminal, or of `COLUMNS`. A pipe or a file has no width."""
    return shutil.get_terminal_size(fallback=(0, 0)).columns or None


def measure(text: str) -> int:
    """Return how many columns some printable text takes."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # slow to import, and most names are ASCII

    return cell_len(text)


def pad(text: str, width: int) -> str:
    """Return text with enough spaces after it to fill `width` columns."""
    return text + " " * (width - measure(text))


def cut_end(text: str, width: int) -> str:
    """Return text that fits in `width` columns, with an ellipsis for what is cut from its end."""
    if measure(text) <= width:
        return text
    kept = text[: max(width, 0)]
    while kept and measure(kept) >= width:
        kept = kept[:-1]
    return kept + _ELLIPSIS


def cut_start(text: str, width: int) -> str:
    """Return text that fits in `width` columns, with an ellipsis for what is cut from its start."""
    return cut_end(text[::-1], width)[::-1]
