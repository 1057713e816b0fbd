"""`--since` tells a branch's own edits from what came before."""

import pytest
from support import reads


def test_a_note_that_is_renamed_and_edited_but_not_staged_keeps_its_old_findings(vault):
    text = "The kiln is fired on Mondays.\n\nSee [[Gone]].\n"
    vault.history({"Old.md": text})
    vault.delete("Old.md").write({"New.md": text + "[[Lost]]\n"})

    findings = vault.api.lint(since="HEAD", select=["broken-link"]).findings

    assert [finding.line for finding in findings] == [4]


def test_a_long_old_change_does_not_hide_the_new_edit(vault):
    old_change = "".join(f"line {number}\n" for number in range(100))
    vault.history({"S.md": "one\n", "R.md": reads("[[S]]")}).baseline()
    vault.history({"S.md": old_change}).write({"S.md": old_change + "the new edit\n"})

    summary = vault.run("stale", "--since", "HEAD", "--format", "markdown").out

    assert "+the new edit" in summary


def list_prices(cents):
    return "".join(f"- item {number} costs {number}.{cents}\n" for number in range(100))


@pytest.fixture
def backlog(vault):
    """Every price in S has changed since R was reviewed, and that is committed."""
    kiln = "\nThe kiln holds forty mugs.\n"
    body = "Item 3 costs 3.00.\n\nWe fire forty mugs at once."
    vault.history({"S.md": list_prices("00") + kiln, "R.md": reads("[[S]]", body=body)}).baseline()
    return vault.history({"S.md": list_prices("50") + kiln})


def summarize(vault, form="markdown"):
    return vault.run("stale", "--since", "HEAD", "--format", form, code=1).out


def list_first_edits(summary):
    """Return the removed and added lines of a summary's first diff."""
    lines = summary.split("```")[1].splitlines()[3:]
    return [line for line in lines if line.startswith(("-", "+"))]


@pytest.mark.parametrize(
    ("new", "added"),
    [
        ("- item 90 costs 7\n", ["+- item 90 costs 7"]),
        ("- item 90 costs 90.00\n", ["+- item 90 costs 90.00"]),
        ("", []),
    ],
)
def test_an_edit_to_a_line_of_the_old_change_is_shown_by_itself(backlog, new, added):
    backlog.replace("S.md", "- item 90 costs 90.50\n", new)

    summary = summarize(backlog)

    assert list_first_edits(summary) == ["-- item 90 costs 90.50", *added]
    assert summary.index("Diff since the base") < summary.index("Diff since the last review")
    assert "-- item 0 costs 0.00" in summary


def test_the_passages_are_those_of_the_new_edit(backlog):
    backlog.replace("S.md", "forty", "sixty")

    assert "We fire forty mugs" in summarize(backlog)
    assert "file=R.md,line=6," in summarize(backlog, "github")


def test_an_input_that_is_renamed_and_edited_but_not_staged_shows_its_edit(backlog):
    (backlog.root / "S.md").rename(backlog.root / "Prices.md")
    backlog.replace("R.md", "[[S]]", "[[Prices]]").replace("Prices.md", "forty", "sixty")

    edits = list_first_edits(summarize(backlog))

    assert edits == ["-The kiln holds forty mugs.", "+The kiln holds sixty mugs."]


def test_renaming_an_input_that_has_an_old_change_is_nothing_new(backlog):
    (backlog.root / "S.md").rename(backlog.root / "Prices.md")
    backlog.replace("R.md", "[[S]]", "[[Prices]]")

    assert backlog.api.stale(since="HEAD").nodes == ()


def test_after_a_review_on_the_branch_the_only_diff_starts_there(backlog):
    backlog.replace("S.md", "forty", "fifty").api.review("R")
    backlog.replace("S.md", "fifty", "sixty")

    summary = summarize(backlog)

    assert list_first_edits(summary) == [
        "-The kiln holds fifty mugs.",
        "+The kiln holds sixty mugs.",
    ]
    assert "since the base" not in summary


def test_a_secret_that_only_the_base_had_is_masked_in_the_diff_and_the_passage(vault):
    reader = reads("[[S]]", body="The router takes tulip4471garden.")
    vault.history({"S.md": "router\n", "R.md": reader}).baseline()
    vault.history({"S.md": "router password: tulip4471garden\n"}).write({"S.md": "no router\n"})

    summary = summarize(vault)

    assert "The router takes" in summary
    assert "tulip4471garden" not in summary
