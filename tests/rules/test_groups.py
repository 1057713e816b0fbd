"""Groups of findings, and the suggestion for each."""

import pytest


def broken_link_groups(vault):
    """Return the subject, size and suggestion of each group of broken links."""
    return [
        (group["subject"], group["count"], group["suggestion"])
        for group in vault.json("lint", "--statistics")["groups"]
        if group["rule"] == "broken-link"
    ]


def test_spellings_of_one_target_are_one_group_and_so_are_daily_notes(vault):
    vault.write(
        {"N.md": "[[Gone]] [[gone#A]] [a](Gone.md) [[2031-04-09]] [[2031-04-10]] [[Other]]"}
    )
    assert broken_link_groups(vault) == [
        ("Gone", 3, None),
        ("unwritten daily notes", 2, None),
        ("Other", 1, None),
    ]

    listing = vault.run("lint", "--group", "gone").out
    assert listing.count("broken-link") == 3

    vault.run("lint", "--group", "gone", "--accept", code=0)
    subjects = [subject for subject, _, _ in broken_link_groups(vault)]
    assert subjects == ["unwritten daily notes", "Other"]


def test_only_a_group_that_names_a_target_can_be_relinked(vault):
    vault.write({"N.md": "[[Gone]]\n[[2031-04-09]]\n[[N#Gone]]\n#to-do #to-do #todo"})

    findings = vault.api.lint(ignore=["unlinked-note"]).findings

    assert [(f.group, f.is_unresolved, f.can_be_relinked) for f in findings] == [
        ("Gone", True, True),
        ("unwritten daily notes", True, False),
        ("N#Gone", True, True),
        ("#todo", False, False),
    ]


@pytest.mark.parametrize(
    ("link", "file", "expected"),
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
def test_a_group_suggests_only_a_near_miss(vault, link, file, expected):
    vault.write({"N.md": link, file: "{}"})

    [(_, _, suggestion)] = broken_link_groups(vault)

    assert suggestion == expected


def test_a_terminal_gets_groups_past_fifty_findings_and_a_pipe_every_line(vault, monkeypatch):
    vault.write({"Glazes.md": "x", "N.md": "[[Glazse]]\n" * 51})

    piped = vault.run("lint").out
    monkeypatch.setattr("vaultdag.cli.lint.is_terminal", lambda: True)
    on_terminal = vault.run("lint", code=1).out
    one_group = vault.run("lint", "--group=Glazse").out

    assert piped.count("warning[broken-link]") == 51
    assert "N.md:" not in on_terminal
    assert "vaultdag relink Glazse Glazes" in on_terminal
    assert one_group.count("N.md:") == 51


def test_links_on_a_terminal_is_a_summary(vault, monkeypatch):
    monkeypatch.setattr("vaultdag.cli.links.is_terminal", lambda: True)
    vault.write({f"{number}.md": "[[0]] [[Gone]]" for number in range(40)})

    out = vault.run("links").out

    assert "     40  Gone" in out
    assert len(out.splitlines()) < 12


def test_part_of_a_name_lists_what_it_fits(vault):
    vault.write({"Kiln log.md": "", "Old kiln.md": "", "Clay.md": ""})

    err = vault.run("why", "kiln", code=2).err

    assert "Kiln log.md, Old kiln.md" in err
    assert "Clay" not in err


def test_a_path_outside_the_vault_is_called_that(vault):
    vault.write({"N.md": "[a](../../x.md)"})

    [finding] = vault.api.lint(select=["broken-link"]).findings

    assert "outside the vault" in finding.help


@pytest.mark.parametrize("sign", ["logseq/config.edn", "dendron.yml"])
def test_another_apps_folder_gets_one_notice(vault, sign):
    vault.write({sign: "", "N.md": "x"})

    err = vault.run("lint").err

    assert err.count("as Obsidian would") == 1
