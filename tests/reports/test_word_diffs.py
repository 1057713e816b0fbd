import pytest

from vaultdag.diffs.diff import Run, RunKind, cut_diff, mark_changed_words, unified_diff, word_diff
from vaultdag.reports.diff_text import format_diff
from vaultdag.reports.paint import paint_in_colour


def diff_one_line(old, new):
    """Return the runs of the one passage in which two lines differ."""
    [passage] = word_diff(unified_diff(f"{old}\n", f"{new}\n", "a", "b"))
    return passage


def test_a_rewritten_phrase_goes_and_comes_whole():
    old = "Run by the review-bookkeeping workflow."
    new = "Run per adr-0053 the shedding rule."

    runs = diff_one_line(old, new)

    removed = [run.text for run in runs if run.kind == RunKind.OLD]
    assert removed == ["by the review-bookkeeping workflow"]


def test_a_rewritten_paragraph_is_shown_as_it_was_and_then_as_it_is():
    old = "The kiln is fired on Fridays. " * 5
    new = "Glaze the pots, and then let them dry. " * 5

    runs = diff_one_line(old, new)

    assert [run.text for run in runs] == [old, "\n", new]


def test_a_diff_reads_word_by_word():
    runs = diff_one_line("It costs 1.10 a kilo.", "It now costs 1.35 a kilo.")

    assert [run for run in runs if run.kind != RunKind.SAME] == [
        Run(RunKind.NEW, "now "),
        Run(RunKind.OLD, "1.10"),
        Run(RunKind.NEW, "1.35"),
    ]


def list_side(diff, sign):
    return [line[1:] for line in diff.splitlines()[2:] if line.startswith(sign)]


@pytest.mark.parametrize("max_lines", [3, 4, 5, 20, 121])
def test_a_cut_table_keeps_each_old_row_with_its_new_one(max_lines):
    old = "".join(f"| item {row} | {row} |\n" for row in range(100))
    new = "".join(f"| item {row} | {row + 1} |\n" for row in range(100))

    cut = cut_diff(unified_diff(old, new, "a", "b"), max_lines)

    rows = (max_lines - 3) // 2
    assert list_side(cut.text, "-") == old.splitlines()[:rows]
    assert list_side(cut.text, "+") == new.splitlines()[:rows]
    assert cut.left_out == 200 - 2 * rows


def test_a_cut_leaves_out_an_old_line_whose_new_version_is_out_of_reach():
    added = "".join(f"- step {number}\n" for number in range(50))
    diff = unified_diff("Clay costs 17 a bag.\n", f"{added}Clay costs 21 a bag.\n", "a", "b")

    cut = cut_diff(diff, 10)

    assert list_side(cut.text, "-") == []
    assert list_side(cut.text, "+") == added.splitlines()[:7]


def test_changed_words_are_marked_in_the_line_that_an_old_one_became():
    diff = unified_diff("Clay costs 17 a bag.\n", "Order soon!\nClay costs 21 a bag.\n", "a", "b")

    lines = mark_changed_words(diff)

    assert ["".join(run.text for run in runs) for runs in lines] == diff.splitlines()
    marked = [run for runs in lines for run in runs if run.kind != RunKind.SAME]
    assert marked == [Run(RunKind.OLD, "17"), Run(RunKind.NEW, "21")]


def test_a_terminal_shows_changed_words_in_reverse():
    diff = unified_diff("Clay costs 17 a bag.\n", "Clay costs 21 a bag.\n", "a", "b")

    *_, added = format_diff(diff, paint_in_colour)

    assert paint_in_colour("21", "reverse green") in added
