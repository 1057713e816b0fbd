import errno
import os

import pytest
from support import declares, needs_symlinks, not_on_windows, reads

from vaultdag import open_vault
from vaultdag.sources.patterns import PathIndex


def test_the_nearest_marker_is_the_vault(vault, monkeypatch):
    vault.write({"a/b/N.md": ""})
    assert open_vault(vault.root / "a").root == str(vault.root / "a")

    monkeypatch.chdir(vault.root)
    assert open_vault("a/b/N.md").root == str(vault.root)

    vault.write({"a/vaultdag.toml": ""})
    assert open_vault("a/b/N.md").root == str(vault.root / "a")
    assert open_vault("a/b").root == str(vault.root / "a")


def test_the_walk_is_depth_first_in_byte_order_and_skips_what_is_hidden(vault):
    paths = ["b.md", "a b.md", "a/z.md", "B.md.txt", ".git/x.md", "node_modules/x.md"]
    vault.write(dict.fromkeys(paths, ""))

    assert vault.api.live().index.paths == ["B.md.txt", "a/z.md", "a b.md", "b.md"]


@needs_symlinks
def test_only_symlinks_that_lead_somewhere_new_are_followed(vault):
    vault.write({"in/A.md": "", "../out/B.md": ""})
    symlinks = {"inner": "in", "loop": ".", "outer": "../out", "outer2": "../out", "up": ".."}
    for name, target in symlinks.items():
        (vault.root / name).symlink_to(target)

    assert vault.api.live().index.paths == ["in/A.md", "outer/B.md"]


@not_on_windows("Windows has no named pipes in folders")
def test_what_is_not_a_file_is_one_finding_and_still_a_target(vault):
    vault.write({"N.md": "[[pipe]] [[gone]] [[Cloud#Any]]", ".Cloud.md.icloud": ""})
    os.mkfifo(vault.root / "pipe.md")
    (vault.root / "gone.md").symlink_to("nothing")
    assert vault.faults() == [
        ("unreadable-file", name) for name in ("Cloud.md", "gone.md", "pipe.md")
    ]


@pytest.mark.parametrize(
    "broken",
    [
        declares("b", "derived", "a").replace("derived", "derived: x"),
        declares("b", "derived", "a").replace('"a"]', '"a"'),
        declares("b", "derived", "a").replace("---\nprose", "prose"),
        declares("b", "derived", "a", body="café").encode("latin-1"),
        declares("b", "derived", "a").encode("utf-16"),
        declares("b", "derivd", "a"),
    ],
    ids=["yaml", "inputs-line", "unclosed", "latin-1", "utf-16", "kind"],
)
def test_a_broken_note_causes_no_finding_elsewhere(vault, broken):
    vault.write(
        {"A.md": declares("a", "source"), "Middle.md": broken, "C.md": declares("c", "leaf", "b")}
    )
    assert [finding.path for finding in vault.api.lint().findings] == ["Middle.md"]


def test_a_failed_read_is_one_finding_and_is_not_remembered(vault, settled, monkeypatch):
    vault.write(
        {
            "A.md": declares("a", "source"),
            "Evicted.md": declares("b", "derived", "a"),
            "C.md": reads("b", "[[A]]"),
        }
    )
    real = os.open

    def failing(path, *rest, **options):
        if str(path).endswith("Evicted.md"):
            raise OSError(errno.EIO, "Input/output error")
        return real(path, *rest, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", failing)
        assert vault.faults() == [("unreadable-file", "Evicted.md")]
    assert vault.faults() == []


def test_every_way_to_exclude_keeps_the_note_as_a_target(vault):
    notes = ["Old/A.md", "x/2030.md", "T/B.md", "Snips/C.md", "Drafts/D.md"]
    vault.write(
        dict.fromkeys(notes, declares("same", "source", body="[[No]] ![[pot.png]]"))
        | {"pot.png": ""}
    )
    vault.write(
        {
            ".obsidian/app.json": r'{"userIgnoreFilters": ["old/", "/\\d{4}/"]}',
            ".obsidian/templates.json": '\ufeff{"folder": "T"}',
            ".obsidian/plugins/templater-obsidian/data.json": '{"templates_folder": "Snips/"}',
            "vaultdag.toml": '\ufeffexclude = ["drafts/"]\r\n',
            "N.md": "[[A]] [[2030]] [[B]] [[C]] [[D]]",
        }
    )

    result = vault.api.lint()

    assert result.findings == []
    assert result.excluded == 5
    assert result.node_count == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("root = []", '"roots"'),
        ("[rules]\norfan = 'off'", '"orphan"'),
        ("[rules]\norphan = 'loud'", "error, warning, hint, off"),
        ("[[folder]]\nrequire = ['a']", '"path"'),
        ("exclude = 3", "list of text"),
        ("exclude = [", "vaultdag.toml"),
    ],
)
def test_a_bad_configuration_is_one_clear_line(vault, text, words):
    vault.write({"vaultdag.toml": text})

    result = vault.run("stale", code=2)

    [line] = result.err.splitlines()
    assert words in line


@pytest.mark.parametrize(
    ("pattern", "members"),
    [
        ("data/", ["Data/a.CSV", "Data/old/b.csv"]),
        ("data/*.csv", ["Data/a.CSV"]),
        ("**/*.csv", ["Data/a.CSV", "Data/old/b.csv", "c.csv"]),
        ("*.csv", ["c.csv"]),
        ("[cd].csv", ["c.csv"]),
        ("x [1]/", ["x [1]/d.md"]),
    ],
)
def test_globs_start_at_the_root_and_ignore_case(pattern, members):
    paths = PathIndex(["Data/a.CSV", "Data/old/b.csv", "c.csv", "x [1]/d.md"])

    assert paths.match(pattern) == members


def test_a_filter_that_cannot_be_used_is_reported(vault):
    vault.write({".obsidian/app.json": '{"userIgnoreFilters": ["/(?<=a+)b/"]}'})
    assert vault.faults() == [("unreadable-file", ".obsidian/app.json")]


def test_a_renamed_settings_folder_marks_the_vault(vault):
    vault.write({".mine/app.json": "{}", ".mine/appearance.json": "{}", "a/N.md": ""})
    assert open_vault(vault.root / "a").root == str(vault.root)


def test_a_configured_folder_must_exist(vault):
    vault.write({"vaultdag.toml": "[[folder]]\npath = 'Papres'", "Papers/A.md": ""})

    error = vault.run("lint", code=2).err

    assert 'the path "Papres/" names no folder in the vault; did you mean "Papers/"?' in error


def test_a_root_does_not_open_what_its_symlinks_lead_to(vault):
    vault.write(
        {"../src/a.py": "", "../private/key.txt": "", "vaultdag.toml": 'roots = ["../src"]'}
    )
    (vault.root / "../src/link.txt").symlink_to("../private/key.txt")
    entries = ["../src/a.py", "../src/*.py", "../src/link.txt", "../src/../private/key.txt"]
    vault.write({"N.md": reads(*entries)})

    findings = vault.api.lint().findings

    assert [finding.column for finding in findings] == [41, 60]
