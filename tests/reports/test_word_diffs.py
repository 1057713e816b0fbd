from vaultdag.diffs.diff import Run, RunKind, unified_diff, word_diff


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
