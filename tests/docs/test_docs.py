import re
import shutil

import pytest
from docs.generate import DOCS, commands_page, copy_example, rules_page, tutorial_page
from support import REPOSITORY, needs_git


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def test_the_generated_pages_are_current():
    assert (page("rules.md"), page("commands.md")) == (rules_page(), commands_page())


@pytest.mark.skipif(not shutil.which("perl"), reason="the tutorial edits a note with perl")
def test_the_tutorial_prints_what_it_says(vault):
    assert tutorial_page(vault.root) == page("tutorial.md")


@needs_git
def test_the_python_examples_run(vault, monkeypatch, capsys):
    monkeypatch.chdir(copy_example(vault.root).parent)
    for example in re.findall(r"(?s)```python\n(.*?)```", page("python.md")):
        exec(example, {})
    assert "+Strong white is £1.35" in capsys.readouterr().out


def test_the_sample_configuration_is_valid(vault):
    [sample] = re.findall(r"(?s)```toml\n(.*?)```", page("configuration.md"))
    assert vault.write({"vaultdag.toml": sample, "Papers/A.md": ""}).faults() == [
        ("missing-property", "Papers/A.md")
    ]


def test_the_manual_lints_clean(vault):
    shutil.copytree(DOCS, vault.root / "docs")
    shutil.copy(REPOSITORY / "README.md", vault.root)
    assert vault.api.lint().findings == []


def test_the_example_vault_is_clean_and_has_work_to_show(vault):
    shutil.copytree(REPOSITORY / "example-vault", vault.root, dirs_exist_ok=True)
    assert vault.api.lint().findings == []
    assert vault.api.checklist(dry_run=True).added == ()
    assert list(vault.states().values()) == ["changed", "stale", "waiting", "waiting"]
