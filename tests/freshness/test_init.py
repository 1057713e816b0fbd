import json
import subprocess

import pytest
from support import Folder, reads

from vaultdag import Workspace

FILLER = "many words that never change\n" * 8


def cites(*sources, body="a long line of words", name="sources"):
    return f"---\n{name}: {json.dumps(sources)}\n---\n{body}\n"


def late_after_init(vault):
    vault.api.init()
    return vault.late()


def test_init_finds_what_is_late_shows_why_and_edits_no_note(vault):
    vault.history(
        {"raw/a.md": "ten\n", "N.md": cites("a.md", "Kuhn", name="Based on")},
        {"raw/a.md": "eleven\n"},
    )
    before = vault.everything()
    assert "`based on` in 1 note" in vault.run("stale").out + vault.run("mermaid").err
    assert "vaultdag why N" not in vault.run("init", "--dry-run").out
    assert vault.everything() == before
    assert vault.json("init")["properties"] == [
        {"name": "based on", "notes": 1, "entries": 2, "tracked": 1}
    ]
    assert all(words in vault.run("why", "N").out for words in ("last edited", "-ten", "+eleven"))
    vault.api.undo()
    assert vault.everything() == before


@pytest.mark.parametrize(
    ("later", "is_late"),
    [
        (cites("a.md", body="a long line\nof words"), True),
        (cites("a.md", "Kuhn"), True),
        (cites("a.md").replace("\n", "\r\n"), True),
        (cites("a.md", body="a short line of words"), False),
    ],
)
@pytest.mark.parametrize("is_committed", [True, False])
def test_only_a_real_edit_counts(vault, later, is_late, is_committed):
    vault.history({"a.md": "ten", "N.md": cites("a.md")}, {"a.md": "eleven"}).write({"N.md": later})
    assert late_after_init(vault.commit() if is_committed else vault) == (
        {"N.md"} if is_late else set()
    )


def test_renames_and_the_links_that_follow_them_hide_nothing(vault):
    vault.history(
        {"S.md": FILLER + "ten", "N.md": reads("[[S]]", body="See [[S]]")},
        {"S.md": FILLER + "eleven"},
    )
    vault.rename("S.md", "T.md").write({"N.md": reads("[[T]]", body="See\n[[T]]")}).commit()
    vault.rename("N.md", "x/M.md").replace(
        "x/M.md", "inputs", "a: [lot, of, new, properties, here]\ninputs"
    ).commit()
    assert (late_after_init(vault), vault.causes("M")) == ({"x/M.md"}, {"T": "content"})


def test_a_vault_that_moved_within_its_repository_keeps_its_past(vault):
    vault.history({"docs/S.md": "ten", "docs/N.md": reads("[[S]]")}, {"docs/S.md": "eleven"})
    wiki = Folder(vault.rename("docs", "wiki").commit().root / "wiki")
    assert late_after_init(wiki) == {"N.md"}


def test_an_edit_on_a_branch_did_not_see_what_changed_on_another(vault):
    vault.history({"S.md": "ten", "N.md": reads("[[S]]")}).git("branch", "side").history(
        {"S.md": "eleven"}
    )
    vault.git("checkout", "side").history({"N.md": reads("[[S]]", body="revised")})
    vault.git("checkout", "main").git("merge", "--no-edit", "side")
    assert late_after_init(vault) == {"N.md"}


def test_an_input_that_came_later_counts_from_its_first_version(vault):
    vault.history(
        {"A.md": reads("[[S]]"), "B.md": reads("[[T]]")}, {"S.md": "1", "T.md": "2"}, {"T.md": "3"}
    )
    assert late_after_init(vault) == {"B.md"}


def test_a_folder_is_late_when_a_member_came_went_or_changed(vault):
    vault.history(
        {f"{name}/{n}.csv": name + n for name in "abcd" for n in "12"}
        | {f"{n}.md": reads(f"{n}/") for n in "abcd"}
    )
    vault.delete("a/1.csv").history({"b/3.csv": "new", "c/1.csv": "changed"})
    assert late_after_init(vault) == {"a.md", "b.md", "c.md"}
    assert "-a1" in vault.api.why("a").entry.causes[0].diff


def test_another_machine_gets_the_diff_from_git(vault, monkeypatch):
    vault.history({"S.md": FILLER + "ten", "N.md": reads("[[S]]")}).rename("S.md", "T.md")
    vault.history({"N.md": reads("[[T]]"), "T.md": FILLER + "eleven"}).api.init()
    monkeypatch.setenv("VAULTDAG_HOME", str(vault.root.parent / "elsewhere"))
    assert "-ten" in vault.api.why("N").entry.causes[0].diff


def test_roots_are_the_siblings_that_entries_lead_to(vault):
    files = {"raw/a.md": "1", "src/b.py": "1", "unused/c.md": "", "Makefile": "1"}
    vault.history(files | {"wiki/a.md": cites("a.md", "src/b.py", "Makefile")}, {"src/b.py": "2"})
    wiki = Folder(vault.root / "wiki")
    assert (wiki.api.init().roots, wiki.late()) == (["../Makefile", "../raw", "../src"], {"a.md"})


def test_other_properties_are_offered_and_taken_when_asked(vault):
    vault.history(
        {
            "S.md": "s",
            "N.md": "---\ninformed_by: S\nrelated: '[[S]]'\nsource: https://example.org\n---\n",
        }
    )
    adoption = vault.api.init()
    assert (adoption.properties, [usage.name for usage in adoption.offered], adoption.written) == (
        [],
        ["informed_by"],
        [],
    )
    assert vault.api.init(properties="informed_by").seeded == 1
    assert "informed_by" in vault.run("init", "--property", "informed", code=2).err


@pytest.mark.parametrize("keep", [Folder.commit, lambda vault: vault])
def test_taking_a_property_stales_nothing_and_keeps_the_settings(vault, keep):
    settings = "\ufeff# mine\r\n[rules]\r\norphan = 'off' # quiet\r\n"
    notes = {"A.md": "a", "B.md": cites("[[A]]"), "C.md": reads("[[B]]", extra="sources: A\n")}
    keep(vault.write({"vaultdag.toml": settings, **notes}).baseline()).api.init()
    assert vault.late() == set()
    assert vault.read("vaultdag.toml").startswith(
        "\ufeff# mine\r\n"
    ) and "# quiet\r\n" in vault.read("vaultdag.toml")
    assert vault.api.init().written == []


def test_init_again_takes_in_an_input_that_was_added_since(vault):
    vault.history(
        {"A.md": "a", "B.md": "ten", "N.md": reads("[[A]]")}, {"B.md": "eleven"}
    ).api.init()
    vault.api.inputs("N", add="[[B]]")
    assert (late_after_init(vault), vault.causes("N")) == ({"N.md"}, {"B": "content"})


def conflicted(vault):
    vault.git("branch", "side").history({"S.md": "main"}).git("checkout", "side").history(
        {"S.md": "side"}
    )
    with pytest.raises(subprocess.CalledProcessError):
        vault.git("merge", "main")
    return vault


def shallow(vault):
    vault.history({"S.md": "2"}).git("clone", "--depth=1", vault.root.as_uri(), "../clone")
    return Folder(vault.root.parent / "clone")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda vault: vault.rename(".git", "../gone"), "not in a git repository"),
        (lambda vault: vault.git("checkout", "--orphan", "empty"), "no commits"),
        (
            lambda vault: vault.git("rm", "--cached", "N.md").git("commit", "-m", "out"),
            "does not hold them",
        ),
        (
            lambda vault: vault.git("rm", "--cached", "S.md").git("commit", "-m", "out"),
            "one of their inputs",
        ),
        (
            lambda vault: vault.history(
                {"N.md": b"caf\xe9"}, {"N.md": reads("[[S]]", body="café")}
            ),
            "not UTF-8",
        ),
        (conflicted, "a merge is in progress"),
        (shallow, "shallow"),
    ],
)
def test_where_git_cannot_say_the_note_stays_new(vault, spoil, cause):
    vault = spoil(vault.history({"S.md": "1", "N.md": reads("[[S]]")}))
    assert cause in vault.run("init", code=0).out
    assert [(entry.path, entry.state) for entry in vault.api.init().nodes] == [("N.md", "new")]


def test_a_damaged_configuration_is_left_alone(vault):
    before = vault.write(
        {"vaultdag.toml": "roots = [", "S.md": "", "N.md": cites("S")}
    ).everything()
    assert "vaultdag.toml" in vault.run("init", code=2).err
    assert vault.everything() == before


def test_init_points_out_translations_and_raw_sources(vault):
    vault.write({"en/A.md": cites("clip"), "es/A.md": "", "raw/clip.md": "[[x]] [[y]]"})
    printed = vault.run("init").out
    assert 'mirrors = "en/"' in printed and 'exclude = ["raw/"]' in printed


def test_init_reports_progress(vault):
    tasks = set()
    workspace = Workspace(vault.history({"S.md": "1", "N.md": reads("[[S]]")}).root)
    workspace.workers = workspace.workers._replace(
        progress=lambda done, total, task: tasks.add(task)
    )
    workspace.init()
    assert "Reading history" in tasks


def test_a_folder_that_was_filled_later_counts_from_its_first_files(vault):
    vault.history({"R.md": reads("log/")}, {"log/a.md": "one"})
    vault.api.init()
    assert vault.late() == set()
    vault.api.undo()
    vault.history({"log/b.md": "two"}).api.init()
    assert vault.late() == {"R.md"}
