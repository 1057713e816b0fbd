"""Finding and masking the secrets in a text, in time that is linear in its length."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping

from vaultdag.diffs.diff import MASK
from vaultdag.masking import labels, shapes
from vaultdag.masking.blocks import Blocks
from vaultdag.masking.lines import Line, Span, split_lines
from vaultdag.masking.tables import find_tables


def mask_secrets(text: str) -> str:
    """Return a text with each secret replaced by `MASK`. Every line stays a line.

    Pass a whole file, since a label or a table's header may stand far above its secret.
    """
    return replace_spans(text, find_secrets(text))


def find_secrets(text: str) -> list[Span]:
    """Return the spans of a text's secrets, in order. None is empty, and no two overlap."""
    after_strong_labels, after_weak_labels = _find_after_labels(text)
    certain = [*shapes.find_by_context(text), *after_strong_labels]
    by_shape = [
        *shapes.find_key_spellings(text),
        *(word for span in after_weak_labels for word in shapes.find_random_words(text, span)),
    ]
    return merge_spans([*certain, *shapes.drop_file_names(text, by_shape)])


def replace_spans(text: str, spans: Iterable[Span]) -> str:
    """Return a text with `MASK` in place of each span. They are in order, and do not overlap."""
    kept = []
    position = 0
    for start, end in spans:
        kept.append(text[position:start])
        position = end
    kept.append(text[position:])
    return MASK.join(kept)


def _find_after_labels(text: str) -> tuple[list[Span], list[Span]]:
    """Return all that goes with a text's strong labels, and all that goes with its weak ones."""
    lines = split_lines(text)
    candidates = {n: line.text for n, line in enumerate(lines) if labels.may_have_label(line.text)}
    strong_ends = _locate_labels(candidates, labels.find_strong_label)
    weak_ends = _locate_labels(candidates, labels.find_weak_label)
    if not strong_ends and not weak_ends:
        return [], []
    blocks = Blocks(lines)
    tables = list(find_tables(text, lines, {*strong_ends, *weak_ends}))
    headers = {table.header for table in tables}
    strong = [
        *_find_labelled(lines, blocks, headers, strong_ends),
        *(cell for table in tables for cell in table.strong_cells),
    ]
    weak = [
        *_find_labelled(lines, blocks, headers, weak_ends),
        *(cell for table in tables for cell in table.weak_cells),
    ]
    return strong, weak


def _locate_labels(
    lines: Mapping[int, str], find_label: Callable[[str], int | None]
) -> dict[int, int]:
    """Return the column at which the first label ends, by the index of each line that has one."""
    ends = {number: find_label(line) for number, line in lines.items()}
    return {number: end for number, end in ends.items() if end is not None}


def _find_labelled(
    lines: list[Line],
    blocks: Blocks,
    table_headers: Container[int],
    label_ends: Mapping[int, int],
) -> Iterator[Span]:
    """Yield all that follows each label: the rest of its line, and any lines that go with it."""
    covered_until = 0
    for number, line in enumerate(lines):
        if number < covered_until - 1:
            continue  # only the last line of a covered block can lead on to another
        label_end = label_ends.get(number)
        if label_end is None:
            if number >= covered_until or not labels.announces_more(line.text):
                continue
            covered_until = blocks.find_end_of_next(number)
        else:
            yield line.span_from(labels.skip_separator(line.text, label_end))
            if line.start in table_headers:
                continue
            covered_until = _find_end_of_value(blocks, number, line.text, label_end)
        yield from blocks.cover(number + 1, covered_until)


def _find_end_of_value(blocks: Blocks, number: int, line: str, label_end: int) -> int:
    """Return the index of the line after all those that go with the label on line `number`."""
    if labels.is_value_below(line, label_end) or blocks.is_heading(number):
        return blocks.find_end_of_next(number)
    if labels.is_assigned(line, label_end):
        return blocks.find_end_of_indented(number)
    return number + 1


def merge_spans(spans: list[Span]) -> list[Span]:
    """Return spans in order, with those that touch joined, and the empty ones left out."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if start >= end:
            continue
        if merged and start <= merged[-1][1]:
            first_start, first_end = merged[-1]
            merged[-1] = (first_start, max(first_end, end))
        else:
            merged.append((start, end))
    return merged
