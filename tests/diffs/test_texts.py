"""The earlier text for a diff comes from a snapshot, or else from git."""

import os
import shutil

from support import Folder, reads

from vaultdag.diffs.snapshots import Snapshots


def delete_local_state():
    shutil.rmtree(os.environ["VAULTDAG_HOME"])


def test_git_supplies_old_text_for_notes_sections_and_globs(vault):
    vault.write({"S.md": "# A\nold words", "d/a.csv": "1\n", "R.md": reads("[[S#A]]", "d/*.csv")})
    vault.baseline().commit()
    for number in range(2, 6):
        vault.write({"S.md": f"# A\nnew words {number}", "d/a.csv": f"{number}\n"}).commit()
    delete_local_state()

    section, glob = vault.api.why("R").entry.causes

    assert "-old words\n+new words 5" in section.diff
    assert "-1\n+5" in glob.diff


def test_with_no_old_text_the_verdict_stands_and_says_so(vault):
    vault.write({"Tide.md": "low\n", "Plan.md": reads("[[Tide]]")}).baseline()
    vault.write({"Tide.md": "*low*"})
    delete_local_state()

    [cause] = vault.api.why("Plan").entry.causes

    assert cause.change == "content"
    assert "not saved by vaultdag or in git" in cause.diff


def test_a_shallow_clone_is_named_as_the_reason_for_no_old_text(vault):
    vault.write({"Tide.md": "low\n", "Plan.md": reads("[[Tide]]")}).baseline().commit()
    vault.write({"Tide.md": "high\n"}).commit()
    vault.git("clone", "--depth=1", vault.root.as_uri(), "../clone")
    delete_local_state()

    output = Folder(vault.root.parent / "clone").run("why", "Plan").out

    assert "git fetch --unshallow" in output


def test_snapshots_go_when_no_record_or_undo_step_needs_them(vault, monkeypatch):
    monkeypatch.setattr("vaultdag.write.journal.KEPT_STEPS", 2)
    monkeypatch.setattr("vaultdag.write.journal.KEPT_DAYS", -1)
    vault.write({"A.md": "0", "B.md": reads("[[A]]")}).baseline()

    for number in range(1, 6):
        vault.write({"A.md": str(number)}).baseline()

    assert len(Snapshots(str(vault.root)).list_digests()) == 3

    vault.api.undo()

    assert "-4\n+5" in vault.api.why("B").entry.causes[0].diff
