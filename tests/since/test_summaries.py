"""Markdown summaries and annotations."""

import re

import pyromark
from support import reads

HOSTILE = "@octocat #12 www.example.org <img src=x> `` [a](b) </details> :smile:"


def outside_code(markdown):
    """The HTML that GitHub would search for mentions and links."""
    return re.sub(r"(?s)<code.*?</code>", "", pyromark.html(markdown))


def test_a_change_is_shown_once_with_its_notes_and_passages(vault):
    body = "Intro.\n\nThe mandate runs until March."
    vault.write({"S.md": "The mandate ends in March.\n"})
    vault.write({"A.md": reads("[[S]]", body=body), "B.md": reads("[[S]]")}).baseline().commit()
    vault.write({"S.md": "The mandate ends in June.\n"})

    summary = vault.run("stale", "--since", "HEAD", "--format", "markdown", code=1).out
    annotations = vault.run("stale", "--since", "HEAD", "--format", "github", code=1).out

    assert summary.startswith("## vaultdag stale: 2 stale since `HEAD`")
    assert "### `S` changed\n\n- `A.md`\n- `B.md`\n" in summary
    assert summary.count("+The mandate ends in June.") == 1
    assert "The mandate runs until March." in summary
    assert annotations.startswith("::warning file=A.md,line=6,endLine=6,title=stale::")


def test_text_from_notes_is_never_markup_a_mention_or_a_link(vault):
    vault.write({"@octocat.md": "one\n", "`@octocat.md": reads("[[@octocat]]", body=HOSTILE)})
    vault.baseline().write({"@octocat.md": f"```\n{HOSTILE}\n", "L.md": "[[@octocat `x` <img>]]"})

    for command in ("lint", "stale"):
        summary = vault.run(command, "--format", "markdown", code=1).out

        assert "@octocat" in summary
        assert not re.search("octocat|#12|www|img|href|smile", outside_code(summary))


def test_a_secret_is_masked_in_the_diff_and_the_passage(vault):
    vault.write({"S.md": "Router password: hunter2Xy\n"})
    vault.write({"R.md": reads("[[S]]", body="The router takes hunter2Xy.")}).baseline()
    vault.write({"S.md": "Router password: swordFish9\n"})

    summary = vault.run("stale", "--format", "markdown", code=1).out

    assert "•••" in summary
    assert "hunter2Xy" not in summary and "swordFish9" not in summary


def test_a_long_summary_names_every_note_before_it_shows_diffs(vault):
    numbers = range(40)
    vault.write({f"S{n}.md": "one\n" for n in numbers})
    vault.write({f"R{n}.md": reads(f"[[S{n}]]") for n in numbers}).baseline()
    vault.write({f"S{n}.md": ("word " * 70 + "\n") * 20 for n in numbers})

    summary = vault.run("stale", "--format", "markdown", code=1).out

    assert len(summary) < 60_000
    assert all(f"`R{n}.md`" in summary for n in numbers)
    assert summary.count("<details>") == summary.count("</details>") > 0
    assert "does not fit" in summary


def test_many_findings_are_cut_short(vault):
    vault.write({"A.md": "".join(f"[[Missing note {n}]]\n" for n in range(1500))})

    summary = vault.run("lint", "--format", "markdown", code=1).out

    assert len(summary) < 60_000
    assert "1,500 warnings" in summary and "does not fit" in summary


def test_an_old_cause_does_not_crowd_out_the_passage_of_a_new_one(vault):
    old = ["Walrus tusks grow.", "Heron nests sway.", "Otter holts flood."]
    body = "\n\n".join([*old, "The budget stands."])
    vault.write({"A.md": "a\n", "B.md": "b\n", "R.md": reads("[[A]]", "[[B]]", body=body)})
    vault.baseline().history({"A.md": "\n\n".join(old)}).write({"B.md": "A smaller budget\n"})

    annotations = vault.run("stale", "--since", "HEAD", "--format", "github", code=1).out

    assert "file=R.md,line=10," in annotations


def test_notes_with_no_changed_input_are_listed_by_their_state(vault):
    vault.write({"S.md": "one", "A.md": reads("[[S]]"), "B.md": reads("[[A]]")}).baseline()
    vault.write({"S.md": "two", "T.md": "t", "N.md": reads("[[T]]")})

    summary = vault.run("stale", "--format", "markdown", code=1).out

    assert "### New notes\n\n- `N.md` was never reviewed.\n" in summary
    assert "### Waiting notes\n\n- `B.md`: `waits on A`\n" in summary
