"""`--since`, on real repositories."""

import shlex

import pytest
from support import Folder, declares, reads

BACKLOG = {
    "S.md": "one\n",
    "T.md": "one\n",
    "U.md": "one\n",
    "Guide.md": "## Setup\n",
    "Home.md": "Welcome to the handbook.\n\nIt has many pages.\n\n[[Guide#Setup]]\n[[Gone]]\n",
    "ReadsS.md": reads("[[S]]", body="About S."),
    "ReadsT.md": reads("[[T]]", body="About T."),
    "ReadsU.md": reads("[[U]]", body="About U."),
}


@pytest.fixture
def branch(vault):
    """A branch with a broken link and a stale note from main, which has since moved on."""
    vault.history(BACKLOG).baseline().history({"T.md": "two\n"}).git("branch", "work")
    return vault.history({"U.md": "two [[Later]]\n"}).git("switch", "work")


def news(vault, since="main"):
    return vault.faults(since=since), vault.states(since=since)


NOTHING = ([], {})


def test_neither_the_backlog_nor_mains_later_edits_are_new(branch):
    branch.history({"README.md": "Hello\n"})

    assert news(branch) == NOTHING
    assert branch.api.impact(since="main") == []
    assert "since main: nothing to review" in branch.run("stale", "--since", "main", code=0).out


def test_the_vault_and_its_cache_are_left_as_they_were(branch):
    branch.write({"S.md": "two\n", "Guide.md": "## Install\n"})
    before = (branch.everything(), branch.faults(), branch.states())

    found = news(branch)

    assert found == ([("broken-anchor", "Home.md")], {"ReadsS": "stale"})
    assert (branch.everything(), branch.faults(), branch.states()) == before


def test_a_deleted_file_breaks_its_links_and_readers(branch):
    branch.delete("S.md").delete("Guide.md")

    assert news(branch) == (
        [("broken-link", "Home.md"), ("unknown-input", "ReadsS.md")],
        {"ReadsS": "stale"},
    )


def test_one_more_of_an_old_finding_is_reported_on_the_new_line(branch):
    branch.replace("Home.md", "Welcome", "See [[Gone]].\nWelcome")

    assert [finding.line for finding in branch.api.lint(since="main").findings] == [1]


@pytest.mark.parametrize("how", ["on disk", "staged and edited", "committed and rewritten"])
def test_a_renamed_note_keeps_its_backlog(branch, how):
    branch.rename("Home.md", "a/Start.md").rename("ReadsT.md", "a/OnT.md")
    if how == "staged and edited":
        branch.replace("a/Start.md", "many", "some").git("add", "-A")
    elif how == "committed and rewritten":
        branch.commit().history({"a/Start.md": "Nothing is left but [[Gone]].\n"})

    assert news(branch) == NOTHING


def test_a_renamed_input_keeps_its_backlog(branch):
    branch.run("mv", "T.md", "sources/Table.md", code=0)

    assert news(branch) == NOTHING


def test_a_stale_note_is_reported_for_its_new_cause_alone(vault):
    vault.history({"A.md": "a", "B.md": "b", "R.md": reads("[[A]]", "[[B]]")}).baseline()
    vault.history({"A.md": "old edit"}).write({"B.md": "new edit"})

    [item] = vault.api.stale(since="HEAD").nodes

    assert [cause.input for cause in item.causes] == ["B"]


def test_a_further_edit_is_new_until_it_is_reviewed(branch):
    assert branch.write({"T.md": "three\n"}).states(since="main") == {"ReadsT": "stale"}
    branch.api.review("ReadsT")
    assert branch.states(since="main") == {}
    assert branch.write({"T.md": "two\n"}).states(since="main") == {"ReadsT": "stale"}


def test_only_notes_that_have_become_new_or_unreadable_are_reported(branch):
    branch.history({"Old.md": reads("[[S]]")})
    branch.write({"Draft.md": reads("[[S]]"), "ReadsU.md": "---\ninputs: [\n---\n"})

    assert branch.states(since="HEAD") == {"Draft": "new", "ReadsU": "unreadable"}


def test_a_review_that_passes_an_old_edit_on_is_new(vault):
    vault.write({"s.md": declares("s", "source"), "d.md": declares("d", "derived", "s")})
    vault.write({"l.md": declares("l", "leaf", "d")}).baseline()
    vault.replace("d.md", "prose", "other words").commit().api.review("d")

    assert vault.states(since="HEAD") == {"l": "stale"}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("vaultdag.toml", 'exclude = ["old/"]\n'),
        (".obsidian/app.json", '{"userIgnoreFilters": ["old/"]}'),
        (
            ".vaultdag/accepted.jsonl",
            '{"v":2,"path":"old/A.md","rule":"broken-link","subject":"x"}',
        ),
    ],
)
def test_the_bases_settings_count(vault, path, text):
    vault.history({"old/A.md": "[[x]]", "B.md": "[[y]]", path: text}).write({path: ""})

    assert vault.faults(since="HEAD") == [("broken-link", "old/A.md")]


@pytest.mark.parametrize(
    "path", ["vaultdag.toml", ".vaultdag/accepted.jsonl", ".vaultdag/reviews.jsonl"]
)
def test_a_branch_can_repair_a_file_that_is_damaged_at_the_base(branch, path):
    good = branch.read(path) if (branch.root / path).exists() else ""
    branch.history({path: "]damaged\n"}).write({path: good})

    assert news(branch, "HEAD") == NOTHING


def test_ignoring_a_property_does_not_make_the_backlog_new(vault):
    vault.history({"S.md": "---\nhits: 1\n---\none", "R.md": reads("[[S]]")}).baseline()
    vault.replace("S.md", "one", "two").commit().run("init", "--ignore-property", "hits")

    assert vault.late() == {"R.md"}
    assert vault.states(since="HEAD") == {}


def test_adopting_vaultdag_does_not_make_the_backlog_new(vault):
    vault.history({"S.md": "one", "R.md": '---\nsources: ["[[S]]"]\n---\nOn S.'}, {"S.md": "two"})
    vault.run("init")

    assert vault.late() == {"R.md"}
    assert vault.states(since="HEAD") == {}


def test_a_vault_in_a_subfolder_sees_the_rest_of_its_repository(vault):
    docs = Folder(vault.root / "docs")
    docs.write({"vaultdag.toml": 'roots = ["../src"]', "R.md": reads("../src/a.py")})
    docs.write({"A.md": "[[Gone]] [tools](../tools)"})
    vault.write({"src/a.py": "x = 1", "tools/run": "go"}).commit()
    docs.baseline()
    vault.commit().write({"src/a.py": "x = 2"}).git("rm", "-r", "tools")

    assert news(docs, "HEAD") == ([("broken-link", "A.md")], {"R": "stale"})
    assert "file=docs/R.md," in docs.run("stale", "--since", "HEAD", "--format", "github").out


def test_what_a_merge_of_main_brings_is_not_new(branch):
    branch.history({"S.md": "two\n"}).git("merge", "--no-commit", "main")
    assert news(branch) == ([], {"ReadsS": "stale"})
    assert news(branch, "HEAD") == NOTHING
    assert news(branch.commit()) == ([], {"ReadsS": "stale"})


@pytest.fixture
def pull_request(branch, tmp_path):
    """A shallow checkout of the merge commit that GitHub makes for a pull request."""
    branch.history({"S.md": "two\n"}).git("switch", "-c", "merge", "main").git("merge", "work")
    clone = Folder(tmp_path / "clone")
    return clone.git("clone", "--depth=1", branch.root.as_uri(), ".").git("switch", "--detach")


@pytest.mark.parametrize("ref", ["origin/main", "main", "HEAD^1"])
def test_a_shallow_clone_is_told_the_command_that_fetches_its_base(pull_request, ref):
    message = pull_request.run("stale", "--since", ref, code=2).err

    pull_request.git(*shlex.split(message.split("`")[1])[1:])

    assert news(pull_request, ref) == ([], {"ReadsS": "stale"})


def test_a_shallow_clone_that_has_the_ref_but_not_the_base(pull_request):
    pull_request.git("fetch", "--depth=1", "origin", "main:refs/remotes/origin/main")

    assert "--unshallow" in pull_request.run("lint", "--since", "origin/main", code=2).err
    assert "--since origin/main" in pull_request.run("lint", "--since", "main", code=2).err


def test_everything_is_new_in_a_first_commit(vault):
    vault.write({"A.md": "[[Gone]]", "Draft.md": "[[Gone]]"}).git("init").git("add", "A.md")

    findings = vault.json("lint", "--tracked", "--since", "HEAD", code=1)["findings"]

    assert [finding["path"] for finding in findings] == ["A.md"]
    vault.run("stale", "--tracked", "--since", "HEAD", code=0)


def test_settings_that_were_never_added_do_not_fail_a_hook(vault):
    vault.history({"A.md": "---\nsize: big\n---\n[[B]]", "B.md": "[[A]]"})
    vault.write({".obsidian/types.json": '{"types": {"size": "number"}}'})

    assert vault.json("lint", "--since", "HEAD")["findings"]
    assert not vault.json("lint", "--since", "HEAD", "--tracked")["findings"]


def test_accepting_with_since_leaves_the_backlog(branch):
    branch.write({"New.md": "[[Nowhere]]"}).run("lint", "--since", "main", "--accept")

    assert branch.faults() == [("broken-link", "Home.md")]


@pytest.mark.parametrize("former", ["docs/", ""])
def test_a_vault_that_moves_keeps_its_backlog(vault, former):
    old = Folder(vault.root / former).write({**BACKLOG, "vaultdag.toml": ""}).baseline()
    old.write({"T.md": "two\n"})
    vault.commit()
    for path in [*BACKLOG, "vaultdag.toml", ".vaultdag"]:
        vault.rename(former + path, f"notes/{path}")
    vault.history({"notes/S.md": "two\n"})

    assert news(Folder(vault.root / "notes"), "HEAD~") == ([], {"ReadsS": "stale"})


@pytest.mark.parametrize("entry", ["conf/.env*", ".github/"])
@pytest.mark.parametrize("edit", ["write", "delete"])
def test_a_change_to_a_dot_file_is_new_even_for_a_stale_reader(vault, entry, edit):
    first, second = (entry.removesuffix("*") + name for name in ("a", "b"))
    vault.history({first: "1", second: "1", "R.md": reads(entry)}).baseline()
    vault.history({first: "2"})
    assert vault.states(since="HEAD") == {}

    vault.write({second: "2"}) if edit == "write" else vault.delete(second)

    assert vault.states(since="HEAD") == {"R": "stale"}


def test_windows_line_endings_and_decomposed_names_make_nothing_new(vault):
    vault.history({"Cafe\u0301.md": "[[Gone]]\n", "S.md": "one\n", "R.md": reads("[[S]]")})
    vault.baseline().history({"S.md": "two\n"})

    vault.write({"Cafe\u0301.md": "Hello\r\n[[Gone]]\r\n", "S.md": "two\r\n"})

    assert news(vault, "HEAD") == NOTHING


CHECK = '[[check]]\nname = "titled"\nassert = "title"\n'


def test_a_check_that_the_branch_adds_is_new_in_every_format(vault):
    vault.history({"A.md": "[[Gone]]"}).write({"vaultdag.toml": CHECK})

    assert vault.faults(since="HEAD", select="titled") == [("titled", "A.md")]
    assert '"titled"' in vault.run("lint", "--since", "HEAD", "--format", "sarif", code=1).out


def test_a_faulty_check_at_the_base_does_not_make_the_backlog_new(vault):
    vault.history({"A.md": "[[Gone]]", "vaultdag.toml": CHECK.replace('"title"', '"title +"')})
    vault.write({"vaultdag.toml": CHECK})

    assert vault.faults(since="HEAD") == [("titled", "A.md")]
