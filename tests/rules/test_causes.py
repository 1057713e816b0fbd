"""Findings by cause, and the suggestions for each."""

import pytest


def groups(vault, rule="broken-link"):
    found = vault.json("lint", "--statistics")["groups"]
    return [(g["subject"], g["count"], g["suggestion"]) for g in found if g["rule"] == rule]


def test_spellings_of_one_target_are_one_group_and_so_are_daily_notes(vault):
    vault.write(
        {"N.md": "[[Gone]] [[gone#A]] [a](Gone.md) [[2031-04-09]] [[2031-04-10]] [[Other]]"}
    )
    assert groups(vault) == [
        ("Gone", 3, None),
        ("unwritten daily notes", 2, None),
        ("Other", 1, None),
    ]
    assert vault.run("lint", "--group", "gone").out.count("broken-link") == 3
    vault.run("lint", "--group", "gone", "--accept", code=0)
    assert [subject for subject, _, _ in groups(vault)] == ["unwritten daily notes", "Other"]


@pytest.mark.parametrize(
    ("link", "file", "suggestion"),
    [
        ("[[Glazes]]", "z/202104011200 Glazes.md", "z/202104011200 Glazes"),
        ("[[Glazes]]", "2021-04-01-Glazes.md", "2021-04-01-Glazes"),
        ("[[01. Glazes]]", "Glazes.md", "Glazes"),
        ("[[Glazes]]", "Ash Glazes.md", None),
        ("[[2021-04-01 Meeting]]", "2021-05-01 Meeting.md", None),
        ("[[Search]]", "Search.png", None),
        ("[[Board]]", "Board.canvas", "Board.canvas"),
    ],
)
def test_suggestions(vault, link, file, suggestion):
    assert [group[2] for group in groups(vault.write({"N.md": link, file: "{}"}))] == [suggestion]


def test_a_terminal_gets_groups_past_fifty_findings_and_a_pipe_every_line(vault, monkeypatch):
    vault.write({"Glazes.md": "x", "N.md": "[[Glazse]]\n" * 51})
    assert vault.run("lint").out.count("warning[broken-link]") == 51
    monkeypatch.setattr("vaultdag.cli.lint.is_terminal", lambda: True)
    out = vault.run("lint", code=1).out
    assert "N.md:" not in out and "vaultdag relink Glazse Glazes" in out
    assert vault.run("lint", "--group=Glazse").out.count("N.md:") == 51


def test_links_on_a_terminal_is_a_summary(vault, monkeypatch):
    monkeypatch.setattr("vaultdag.cli.links.is_terminal", lambda: True)
    out = vault.write({f"{n}.md": "[[0]] [[Gone]]" for n in range(40)}).run("links").out
    assert "     40  Gone" in out and len(out.splitlines()) < 12


def test_part_of_a_name_lists_what_it_fits(vault):
    err = (
        vault.write({"Kiln log.md": "", "Old kiln.md": "", "Clay.md": ""})
        .run("why", "kiln", code=2)
        .err
    )
    assert "Kiln log.md, Old kiln.md" in err and "Clay" not in err


def test_a_path_outside_the_vault_is_called_that(vault):
    [finding] = vault.write({"N.md": "[a](../../x.md)"}).api.lint(select=["broken-link"]).findings
    assert "outside the vault" in finding.help


@pytest.mark.parametrize("sign", ["logseq/config.edn", "dendron.yml"])
def test_another_apps_folder_gets_one_notice(vault, sign):
    assert vault.write({sign: "", "N.md": "x"}).run("lint").err.count("as Obsidian would") == 1
