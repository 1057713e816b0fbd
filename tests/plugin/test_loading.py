"""Where plugins come from, where they never do, and runs that lack one."""

import json
import os
import subprocess
import sys
import zipfile

import pytest
from editor import Editor
from support import VAULTDAG, Folder

from vaultdag import open_vault

PLUGIN = """
from vaultdag.plugin import rule

@rule("no-drafts", "warning")
def no_drafts(note):
    "Nothing is a draft."
    if "draft" in note.tags:
        yield note.finding("a draft")
"""
PACKAGE = {
    "studio_rules/__init__.py": "",
    "studio_rules/words.py": "TAG = 'draft'",
    "studio_rules/rules.py": "from .words import TAG" + PLUGIN.replace('"draft"', "TAG"),
    "studio_rules-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: studio-rules\nVersion: 1\n",
    "studio_rules-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
    "studio_rules-1.dist-info/entry_points.txt": "[vaultdag.rules]\nstudio = studio_rules.rules\n",
    "studio_rules-1.dist-info/RECORD": "",
}
LEAVES_A_TRACE = "open('ran', 'w').close()"


@pytest.fixture
def plugin(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(PLUGIN)
    return file


@pytest.fixture
def site(tmp_path):
    return Folder(tmp_path / "site").write(PACKAGE)


def run_in(vault, command, *folders):
    """Run a command in a vault, with some more folders on Python's path."""
    path = os.pathsep.join(filter(None, [*map(str, folders), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": path}
    return subprocess.run(command, cwd=vault.root, env=environment, capture_output=True, text=True)


def list_drafts(vault, *folders):
    output = run_in(vault, [*VAULTDAG, "lint", "--json"], *folders).stdout
    return [each["path"] for each in json.loads(output)["findings"] if each["rule"] == "no-drafts"]


def test_a_package_that_pip_installs_adds_its_rules(vault, tmp_path):
    pytest.importorskip("pip")
    wheel = tmp_path / "studio_rules-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, text in PACKAGE.items():
            archive.writestr(name, text)
    options = ["--no-index", "--disable-pip-version-check", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, wheel], check=True)
    vault.write({"A.md": "#draft"})

    assert list_drafts(vault, tmp_path / "site") == ["A.md"]
    assert list_drafts(vault) == []


def test_an_edit_to_another_module_of_the_package_is_seen(vault, site):
    vault.write({"A.md": "#draft", "B.md": "#sketches"})
    assert list_drafts(vault, site.root) == ["A.md"]

    site.write({"studio_rules/words.py": "TAG = 'sketches'"})

    assert list_drafts(vault, site.root) == ["B.md"]


def test_an_edit_to_a_plugins_file_is_seen(vault, plugin):
    vault.write({"A.md": "#draft", "B.md": "#drift"})
    open_vault(vault.root, plugins=plugin).lint()

    plugin.write_text(PLUGIN.replace('"draft"', '"drift"'))
    result = open_vault(vault.root, plugins=plugin).lint(select=["no-drafts"])

    assert [finding.path for finding in result.findings] == ["B.md"]


@pytest.mark.parametrize("is_on_path", [False, True])
def test_a_package_in_the_vault_is_never_loaded(vault, is_on_path):
    vault.write(PACKAGE | {"studio_rules/__init__.py": LEAVES_A_TRACE, "A.md": "#draft"})

    drafts = list_drafts(vault, *([vault.root] if is_on_path else []))

    assert drafts == []
    assert not (vault.root / "ran").exists()


def test_a_module_in_the_vault_never_stands_in_for_another(vault, site):
    names = ["studio_rules", "typing", "argparse", "json", "yaml", "traceback"]
    vault.write({f"{name}.py": LEAVES_A_TRACE for name in names} | {"A.md": "#draft"})

    assert list_drafts(vault, site.root) == ["A.md"]
    assert not (vault.root / "ran").exists()


def test_a_spawned_worker_imports_nothing_from_the_vault(vault, tmp_path):
    script = tmp_path / "spawning.py"
    script.write_text(
        "from vaultdag.sources.workers import StartMethod, _run_in_pool\n"
        "if __name__ == '__main__':\n"
        "    print(list(_run_in_pool(abs, [[(-1,)]], StartMethod.SPAWN, 2)))"
    )
    vault.write({"socket.py": LEAVES_A_TRACE})

    result = run_in(vault, [sys.executable, script])

    assert result.stdout.strip() == "[[1]]"
    assert not (vault.root / "ran").exists()


def test_since_checks_the_base_with_the_plugin_as_it_is_now(vault):
    vault.history({"mine.py": LEAVES_A_TRACE, "A.md": "#draft"})
    vault.write({"mine.py": PLUGIN, "B.md": "#draft"})

    result = vault.json("lint", "--since", "HEAD", "--plugin", "mine.py", "--select", "no-drafts")

    assert [finding["path"] for finding in result["findings"]] == ["B.md"]
    assert not (vault.root / "ran").exists()
    assert not (vault.root / "__pycache__").exists()


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def (", ["mine.py", "SyntaxError"]),
        ("import sys\nsys.exit(0)", ["mine.py", "SystemExit", "line 2"]),
        ("x = 1", ["mine.py", "has no rules"]),
        (PLUGIN.replace("warning", "loud"), ["mine.py", "error, warning, hint"]),
        (PLUGIN.replace("no-drafts", "No drafts"), ["mine.py", "cannot name a rule"]),
        (PLUGIN.replace("no-drafts", "cycle"), ['"cycle"', "rename"]),
        (PLUGIN.replace("tags", "tgas"), ['"no-drafts" failed on A.md', "mine.py, line 7"]),
    ],
)
def test_a_faulty_plugin_is_named_on_every_run(vault, plugin, source, words):
    plugin.write_text(source)
    vault.write({"A.md": "a"}).run("lint", "--plugin", str(plugin), code=2)

    error = vault.run("lint", "--plugin", str(plugin), code=2).err

    assert [word for word in words if word not in error] == []


@pytest.mark.parametrize("line", ["studio = studio_rules.gone", "studio", "studio = !"])
def test_a_faulty_package_stops_lint_and_not_other_commands(vault, site, line):
    site.write({"studio_rules-1.dist-info/entry_points.txt": f"[vaultdag.rules]\n{line}"})
    vault.write({"A.md": "a"})

    result = run_in(vault, [*VAULTDAG, "lint"], site.root)

    assert result.returncode == 2
    assert "package studio_rules" in result.stderr
    assert run_in(vault, [*VAULTDAG, "links"], site.root).returncode == 0


def test_settings_for_a_plugins_rule_apply_with_it_and_are_mentioned_without(vault, plugin):
    vault.write({"A.md": "#draft", "vaultdag.toml": "[rules]\nno-drafts = 'error'"})

    with_plugin = vault.run("lint", "--plugin", str(plugin), code=1)
    without = vault.run("lint", code=0)

    assert "unknown rule" not in with_plugin.err
    assert 'unknown rule "no-drafts"' in without.err


def test_accepting_without_a_plugin_keeps_what_was_accepted_with_it(vault, plugin):
    vault.write({"A.md": "#draft"}).run("lint", "--accept", "--plugin", str(plugin))

    vault.run("lint", "--accept")

    assert open_vault(vault.root, plugins=plugin).lint().findings == []


def test_the_editor_offers_an_installed_rules_likely_fix(vault, site, monkeypatch):
    finding = 'note.finding("a draft", at=note.headings[0], fix=Fix("# Done", is_certain=False))'
    source = PLUGIN.replace("import rule", "import Fix, rule")
    site.write({"studio_rules/rules.py": source.replace('note.finding("a draft")', finding)})
    monkeypatch.setenv("PYTHONPATH", str(site.root), prepend=os.pathsep)
    editor = Editor(vault.write({"A.md": "# Idea\n#draft"})).open("A.md")

    action, *_ = editor.at("codeAction", "A.md", 0, 2)
    editor.apply(action["edit"])

    assert editor.close() == 0
    assert vault.read("A.md") == "# Done\n#draft"


@pytest.mark.parametrize("command", ["lint", "nightly", "watch", "tui", "lsp", "mcp"])
def test_each_command_that_lints_takes_plugins(vault, command):
    assert "--plugin FILE" in vault.run(command, "--help").out


def test_rules_explains_a_plugins_rule(vault, plugin):
    assert "Nothing is a draft." in vault.run("rules", "no-drafts", "--plugin", str(plugin)).out


def test_a_run_with_no_plugins_does_not_import_their_machinery(vault):
    vault.write({"A.md": "a"})

    imports = run_in(vault, [sys.executable, "-X", "importtime", "-m", "vaultdag", "lint"]).stderr

    assert "vaultdag.sources.entry_points" in imports
    assert "importlib.metadata" not in imports
    assert "vaultdag.plugin.running" not in imports
