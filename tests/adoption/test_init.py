import json
import subprocess

import pytest
from support import Folder, reads

from vaultdag import Workspace
from vaultdag.sources.workers import Workers

FILLER = "many words that never change\n" * 8


def cites(*sources, body="a long line of words", name="sources"):
    return f"---\n{name}: {json.dumps(sources)}\n---\n{body}\n"


def test_init_finds_what_is_late_shows_why_and_edits_no_note(vault):
    vault.history(
        {"raw/a.md": "ten\n", "N.md": cites("a.md", "Kuhn", name="Based on")},
        {"raw/a.md": "eleven\n"},
    )
    before = vault.everything()
    advice = vault.run("stale").out + vault.run("mermaid").err
    assert "`based on` in 1 note" in advice

    preview = vault.run("init", "--dry-run")
    assert "vaultdag why N" not in preview.out
    assert vault.everything() == before

    result = vault.json("init")
    assert result["properties"] == [{"name": "based on", "notes": 1, "entries": 2, "tracked": 1}]

    why = vault.run("why", "N").out
    assert "last edited" in why
    assert "-ten" in why
    assert "+eleven" in why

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
    vault.history({"a.md": "ten", "N.md": cites("a.md")}, {"a.md": "eleven"})
    vault.write({"N.md": later})
    if is_committed:
        vault.commit()

    vault.api.init()

    assert vault.late() == ({"N.md"} if is_late else set())


def test_renames_and_the_links_that_follow_them_hide_nothing(vault):
    vault.history(
        {"S.md": FILLER + "ten", "N.md": reads("[[S]]", body="See [[S]]")},
        {"S.md": FILLER + "eleven"},
    )
    vault.rename("S.md", "T.md")
    vault.write({"N.md": reads("[[T]]", body="See\n[[T]]")}).commit()
    vault.rename("N.md", "x/M.md")
    vault.replace("x/M.md", "inputs", "a: [lot, of, new, properties, here]\ninputs").commit()

    vault.api.init()

    assert vault.late() == {"x/M.md"}
    assert vault.causes("M") == {"T": "content"}


def test_a_vault_that_moved_within_its_repository_keeps_its_past(vault):
    vault.history({"docs/S.md": "ten", "docs/N.md": reads("[[S]]")}, {"docs/S.md": "eleven"})
    vault.rename("docs", "wiki").commit()
    wiki = Folder(vault.root / "wiki")

    wiki.api.init()

    assert wiki.late() == {"N.md"}


def test_an_edit_on_a_branch_did_not_see_what_changed_on_another(vault):
    vault.history({"S.md": "ten", "N.md": reads("[[S]]")})
    vault.git("branch", "side")
    vault.history({"S.md": "eleven"})
    vault.git("checkout", "side")
    vault.history({"N.md": reads("[[S]]", body="revised")})
    vault.git("checkout", "main")
    vault.git("merge", "--no-edit", "side")

    vault.api.init()

    assert vault.late() == {"N.md"}


def test_an_input_that_came_later_counts_from_its_first_version(vault):
    vault.history(
        {"A.md": reads("[[S]]"), "B.md": reads("[[T]]")},
        {"S.md": "1", "T.md": "2"},
        {"T.md": "3"},
    )

    vault.api.init()

    assert vault.late() == {"B.md"}


def test_a_folder_is_late_when_a_member_came_went_or_changed(vault):
    for name in "abcd":
        vault.write({f"{name}/1.csv": f"{name}1", f"{name}/2.csv": f"{name}2"})
        vault.write({f"{name}.md": reads(f"{name}/")})
    vault.commit()
    vault.delete("a/1.csv")
    vault.history({"b/3.csv": "new", "c/1.csv": "changed"})

    vault.api.init()

    assert vault.late() == {"a.md", "b.md", "c.md"}
    assert "-a1" in vault.api.why("a").entry.causes[0].diff


def test_another_machine_gets_the_diff_from_git(vault, monkeypatch):
    vault.history({"S.md": FILLER + "ten", "N.md": reads("[[S]]")})
    vault.rename("S.md", "T.md")
    vault.history({"N.md": reads("[[T]]"), "T.md": FILLER + "eleven"})
    vault.api.init()
    monkeypatch.setenv("VAULTDAG_HOME", str(vault.root.parent / "elsewhere"))

    why = vault.api.why("N")

    assert "-ten" in why.entry.causes[0].diff


def test_roots_are_the_siblings_that_entries_lead_to(vault):
    files = {"raw/a.md": "1", "src/b.py": "1", "unused/c.md": "", "Makefile": "1"}
    vault.history(files | {"wiki/a.md": cites("a.md", "src/b.py", "Makefile")}, {"src/b.py": "2"})
    wiki = Folder(vault.root / "wiki")

    result = wiki.api.init()

    assert result.roots == ["../Makefile", "../raw", "../src"]
    assert wiki.late() == {"a.md"}


def test_other_properties_are_offered_and_taken_when_asked(vault):
    note = "---\ninformed_by: S\nrelated: '[[S]]'\nsource: https://example.org\n---\n"
    vault.history({"S.md": "s", "N.md": note})

    unasked = vault.api.init()
    assert unasked.properties == []
    assert [usage.name for usage in unasked.offered] == ["informed_by"]
    assert unasked.written == []

    asked = vault.api.init(properties="informed_by")
    assert asked.seeded == 1

    misspelled = vault.run("init", "--property", "informed", code=2)
    assert "informed_by" in misspelled.err


@pytest.mark.parametrize("is_committed", [True, False])
def test_taking_a_property_stales_nothing_and_keeps_the_settings(vault, is_committed):
    settings = "\ufeff# mine\r\n[rules]\r\norphan = 'off' # quiet\r\n"
    notes = {"A.md": "a", "B.md": cites("[[A]]"), "C.md": reads("[[B]]", extra="sources: A\n")}
    vault.write({"vaultdag.toml": settings, **notes}).baseline()
    if is_committed:
        vault.commit()

    vault.api.init()
    assert vault.late() == set()
    assert vault.read("vaultdag.toml").startswith("\ufeff# mine\r\n")
    assert "# quiet\r\n" in vault.read("vaultdag.toml")

    again = vault.api.init()
    assert again.written == []


def test_init_again_takes_in_an_input_that_was_added_since(vault):
    vault.history({"A.md": "a", "B.md": "ten", "N.md": reads("[[A]]")}, {"B.md": "eleven"})
    vault.api.init()
    vault.api.inputs("N", add="[[B]]")

    vault.api.init()

    assert vault.late() == {"N.md"}
    assert vault.causes("N") == {"B": "content"}


def conflicted(vault):
    vault.git("branch", "side")
    vault.history({"S.md": "main"})
    vault.git("checkout", "side")
    vault.history({"S.md": "side"})
    with pytest.raises(subprocess.CalledProcessError):
        vault.git("merge", "main")
    return vault


def shallow(vault):
    vault.history({"S.md": "2"})
    vault.git("clone", "--depth=1", vault.root.as_uri(), "../clone")
    return Folder(vault.root.parent / "clone")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda vault: vault.rename(".git", "../gone"), "not in a git repository"),
        (lambda vault: vault.git("checkout", "--orphan", "empty"), "no commits"),
        (
            lambda vault: vault.git("rm", "--cached", "N.md").git("commit", "-m", "out"),
            "not committed to git",
        ),
        (
            lambda vault: vault.history(
                {".gitignore": "T.md", "T.md": "t", "N.md": reads("[[T]]")}
            ),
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
    vault.history({"S.md": "1", "N.md": reads("[[S]]")})
    spoiled = spoil(vault)

    printed = spoiled.run("init", code=0).out
    result = spoiled.api.init()

    assert cause in printed
    assert [(item.path, item.state) for item in result.nodes] == [("N.md", "new")]


def test_a_damaged_configuration_is_left_alone(vault):
    vault.write({"vaultdag.toml": "roots = [", "S.md": "", "N.md": cites("S")})
    before = vault.everything()

    result = vault.run("init", code=2)

    assert "vaultdag.toml" in result.err
    assert vault.everything() == before


def test_init_points_out_translations_and_raw_sources(vault):
    vault.write({"en/A.md": cites("clip"), "es/A.md": "", "raw/clip.md": "[[x]] [[y]]"})

    printed = vault.run("init").out

    assert 'mirrors = "en/"' in printed
    assert "vaultdag init --exclude=raw/" in printed.replace('"', "")  # as Windows quotes it


def test_init_counts_the_notes_on_cycles(vault):
    vault.write({"Hen.md": cites("[[Egg]]"), "Egg.md": cites("[[Hen]]"), "Nest.md": "[[Lost]]"})

    result = vault.api.init()

    assert result.on_cycles == 2


def test_init_reports_progress(vault):
    vault.history({"S.md": "1", "N.md": reads("[[S]]")})
    tasks = set()
    workers = Workers(progress=lambda done, total, task: tasks.add(task))

    Workspace(vault.root, workers=workers).init()

    assert "Reading history" in tasks


def test_a_folder_that_was_filled_later_counts_from_its_first_files(vault):
    vault.history({"R.md": reads("log/")}, {"log/a.md": "one"})

    vault.api.init()
    assert vault.late() == set()

    vault.api.undo()
    vault.history({"log/b.md": "two"})
    vault.api.init()
    assert vault.late() == {"R.md"}
