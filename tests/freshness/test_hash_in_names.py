"""A `#` in the name of a folder or a file is not taken for the start of an anchor."""

from datetime import date

import pytest
from support import reads

NOTE = "# Top\n\n## Tasks\n\nAwait each task.\n"


@pytest.mark.parametrize("anchor", ["", "#Tasks"])
def test_a_reader_stays_fresh_through_a_rename_by_hand(vault, anchor):
    vault.write({"C#/Async.md": NOTE, "R.md": reads(f"C#/Async.md{anchor}")}).baseline()

    vault.rename("C#/Async.md", "C#/Await.md").replace("R.md", "Async", "Await")

    assert vault.late() == set()


def test_the_changed_input_is_not_listed_as_unread(vault):
    vault.write({"C#/Async.md": NOTE, "R.md": reads("C#/Async.md#Tasks")}).baseline()
    vault.replace("C#/Async.md", "each", "every")

    output = vault.run("stale", code=1).out

    assert output.count("Async") == 1


def test_the_checklist_names_the_whole_file(vault):
    vault.write({"vaultdag.toml": 'checklist = "Reviews"'})
    vault.write({"C#/Async.md": NOTE, "R.md": reads("C#/Async.md#Tasks")}).baseline()
    vault.replace("C#/Async.md", "each", "every")

    vault.run("checklist")

    assert "/Async \u203a Tasks changed" in vault.read(f"Reviews/Checklist {date.today():%Y-%m}.md")


@pytest.mark.parametrize("path", ["C#/Async.md", "Code/Async.md"])
@pytest.mark.parametrize("heading", ["Nowhere", "readme.md"])
def test_an_accepted_broken_anchor_follows_a_move(vault, path, heading):
    vault.write({path: NOTE, "R.md": f"[[Async#{heading}]]"})
    vault.run("lint", "--accept")

    vault.run("mv", path, "Await.md")

    assert "broken-anchor" not in vault.run("lint").out


@pytest.mark.parametrize("path", ["C#/Async.md", "Code/Async.md"])
def test_a_misspelled_heading_has_a_fix(vault, path):
    vault.write({path: "## Cancellation\n", "R.md": "[[Async#Cancelation]]"})

    [finding] = [each for each in vault.api.lint().findings if each.rule == "broken-anchor"]

    assert vault.api.list_fixes(finding) == ["link to #Cancellation"]
