import json
import shlex

import pytest
import yaml
from support import REPOSITORY, Folder, reads

from vaultdag.text import format_command


def test_only_the_files_that_changed_in_a_submodule_have_an_impact(vault):
    Folder(vault.root.parent / "lib").history({"a.md": "a", "b.md": "b"})
    vault.history({"A.md": reads("lib/a.md"), "B.md": reads("lib/b.md")})
    vault.git("-c", "protocol.file.allow=always", "submodule", "add", "../lib").commit().write(
        {"lib/b.md": "new"}
    )
    assert [row.path for row in vault.api.impact(since="HEAD")] == ["B.md"]
    Folder(vault.root / "lib").commit()
    assert [row.path for row in vault.commit().api.impact(since="HEAD~")] == ["B.md"]


def test_a_root_outside_the_repository_is_named(vault):
    vault.history(
        {"vaultdag.toml": 'roots = ["../src"]', "../src/a.py": "1", "N.md": reads("../src/a.py")}
    )
    assert "outside the repository" in vault.run("impact", "--since", "HEAD").err


def test_ci_formats_give_whole_places_from_the_repositorys_top(vault):
    vault.history({"docs/vaultdag.toml": "", "docs/a b.md": "é [[Gone]]"})
    elsewhere, docs = Folder(vault.root.parent / "elsewhere"), str(vault.root / "docs")
    [run] = json.loads(
        elsewhere.run("lint", docs, "--format", "sarif", "--select", "broken-link").out
    )["runs"]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "docs/a%20b.md"},
        "region": {"startLine": 1, "startColumn": 3, "endLine": 1, "endColumn": 11},
    }
    assert all(
        0 < len(rule["fullDescription"]["text"]) <= 1024 for rule in run["tool"]["driver"]["rules"]
    )
    assert "::docs/a b.md:1:3: no file" in elsewhere.run("lint", docs, "--format", "github").out


@pytest.mark.parametrize(
    "hook", yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
)
def test_a_hook_runs_once_and_on_what_is_committed(vault, hook):
    vault.write({"S.md": "s", "R.md": reads("[[S]]")}).baseline().commit().write(
        {"Draft.md": reads("[[S]]", body="[[No]]")}
    )
    assert hook["stages"] == ["pre-commit"]
    vault.run(*shlex.split(hook["entry"])[1:], code=0)
    vault.git("add", "Draft.md").run(*shlex.split(hook["entry"])[1:], code=1)


@pytest.mark.parametrize(("platform", "line"), [("linux", "why 'a & b'"), ("win32", 'why "a & b"')])
def test_a_printed_command_suits_the_shell(monkeypatch, platform, line):
    monkeypatch.setattr("sys.platform", platform)
    assert format_command(["why", "a & b"]) == line


def test_init_names_cycles_and_a_review_says_what_it_still_waits_on(vault):
    vault.history(
        {
            "A.md": reads("[[B]]"),
            "B.md": reads("[[A]]"),
            "S.md": "1",
            "T.md": reads("[[S]]"),
            "U.md": reads("[[T]]"),
        }
    )
    assert "2 notes list each other" in vault.run("init").out
    assert "waits on T" in vault.write({"S.md": "2"}).run("review", "U").err
