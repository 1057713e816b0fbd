"""Secrets that are reached under another name: through a view, or a symbolic link."""

import pytest
from support import needs_modes, needs_symlinks, reads

BASE = """\
formulas:
  door: {formula}
  inner: password
  double: rating * 2
views:
  - name: V
    filters: rating
    order: [formula.door, formula.double]
"""


def write_account(vault, password, rating):
    return vault.write({"Bank.md": f"---\npassword: {password}\nrating: {rating}\n---\n"})


@pytest.mark.parametrize(
    "formula", ["password", "note.password.lower()", 'note["password"]', "formula.inner"]
)
def test_a_formula_that_reads_a_password_is_masked_and_others_are_shown(vault, formula):
    vault.write({"B.base": BASE.format(formula=formula), "R.md": reads("[[B.base#V]]")})
    write_account(vault, "walrus", 2).baseline()
    write_account(vault, "gannet", 3)

    summary = vault.run("stale", "--format", "markdown").out

    assert "formula.double: 6" in summary
    assert "walrus" not in summary
    assert "gannet" not in summary


def test_the_old_values_of_a_deleted_formula_are_masked(vault):
    vault.write({"B.base": BASE.format(formula="password"), "R.md": reads("[[B.base#V]]")})
    write_account(vault, "walrus", 2).baseline()
    vault.replace("B.base", "  door: password\n", "").replace("B.base", "formula.door, ", "")

    summary = vault.run("stale", "--format", "markdown").out

    assert "formula.door: •••" in summary
    assert "walrus" not in summary


def test_a_password_is_masked_after_its_formula_is_changed_to_read_something_else(vault):
    vault.write({"B.base": BASE.format(formula="password"), "R.md": reads("[[B.base#V]]")})
    write_account(vault, "walrus", 2).baseline()
    vault.write({"B.base": BASE.format(formula="rating")})

    summary = vault.run("stale", "--format", "markdown").out

    assert "formula.door: 2" in summary
    assert "walrus" not in summary


def test_an_old_password_is_masked_when_it_and_its_formula_have_both_changed(vault):
    reader = reads("[[B.base#V]]", body="The bank door opens to walrus.")
    vault.write({"B.base": BASE.format(formula="password"), "R.md": reader})
    write_account(vault, "walrus", 2).baseline()
    write_account(vault, "gannet", 2).write({"B.base": BASE.format(formula="rating")})

    summary = vault.run("stale", "--format", "markdown").out

    assert "formula.door: ••• | formula.double: 4" in summary
    assert "formula.door: 2 | formula.double: 4" in summary
    assert "walrus" not in summary


@pytest.mark.parametrize(
    "formula", ["up.asFile().properties.mood", 'file("Diary").properties.mood', "file(up).tags"]
)
def test_a_formula_does_not_quote_another_note_which_may_be_private(vault, formula):
    diary = "---\nmood: {0}\ntags: [{0}]\n---\n"
    vault.write({"B.base": BASE.format(formula=formula), "R.md": reads("[[B.base#V]]")})
    vault.write({"Day.md": '---\nup: "[[Diary]]"\nrating: 2\n---\n'})
    vault.write({".gitignore": "Diary.md\n", "Diary.md": diary.format("gloomy")}).baseline()
    vault.write({"Diary.md": diary.format("elated")})

    summary = vault.run("stale", "--format", "markdown").out

    assert "formula.door: ••• (changed) | formula.double: 4" in summary
    assert "gloomy" not in summary
    assert "elated" not in summary


def test_a_formula_does_not_quote_the_private_note_that_reads_its_view(vault):
    reader = '---\ninputs: ["[[B.base#V]]"]\nmood: gloomy\n---\n'
    vault.write({"B.base": BASE.format(formula="this.mood"), "R.md": reader, ".gitignore": "R.md"})
    write_account(vault, "walrus", 2).baseline()
    write_account(vault, "walrus", 3)

    summary = vault.run("stale", "--format", "markdown").out

    assert "formula.double: 6" in summary
    assert "gloomy" not in summary


@needs_symlinks
@pytest.mark.parametrize("target", ["private/bank.txt", ".env"])
def test_a_symlink_to_a_file_that_is_kept_out_of_git_is_not_quoted(vault, target):
    vault.write({".gitignore": "private/\n", target: "walrus\n", "R.md": reads("link.txt")})
    (vault.root / "link.txt").symlink_to(target)
    vault.baseline().write({target: "gannet\n"})

    summary = vault.run("stale", "--format", "markdown").out

    assert "kept out of git" in summary
    assert "walrus" not in summary
    assert "gannet" not in summary


@needs_modes
@pytest.mark.parametrize(("mode", "is_shared"), [(0o600, False), (0o644, True)])
def test_a_checklist_is_as_private_as_the_rows_that_it_quotes(vault, mode, is_shared):
    vault.write({"B.base": BASE.format(formula="rating"), "R.md": reads("[[B.base#V]]")})
    vault.write({"vaultdag.toml": 'checklist = "Reviews"'})
    write_account(vault, "walrus", 2).baseline()
    write_account(vault, "walrus", 3)
    (vault.root / "Bank.md").chmod(mode)

    vault.run("checklist")

    [checklist] = (vault.root / "Reviews").iterdir()
    assert bool(checklist.stat().st_mode & 0o004) == is_shared
