"""The uses that `mv` and `relink` list, and for which `rm` refuses."""

import json

import pytest
from support import Folder, canvas, reads

from vaultdag.errors import RefusedError


def card(text):
    return canvas({"type": "text", "text": text})


def listed(result):
    return [(mention.path, mention.place) for mention in result.mentions]


FILE_USES = [
    ("N.md", '<img src="art/potter&#39;s wheel.png">', "HTML"),
    ("N.md", '<img src="art/Potter%27s%20Wheel.png">\r\n', "HTML"),
    ("N.md", "---\ncover: 'potter''s wheel.png'\n---\n", "property"),
    ("N.md", "banner:: potter's wheel.png", "mention"),
    ("N.md", "```gallery\n![[potter's wheel.png]]\n```", "code"),
    ("C.canvas", card('<img src="art/potter\'s wheel.png">'), "canvas"),
    ("V.base", 'formulas:\n  a: image("potter\'s wheel.png")', "base"),
    (".obsidian-work/plugins/b/data.json", '{"a": "art\\/potter\\u0027s wheel.png"}', "settings"),
    ("mkdocs.yml", "theme:\n  logo: art/potter's wheel.png", "other file"),
    ("site.css", 'a { background: url("../art/potter\'s wheel.png") }', "other file"),
]


@pytest.mark.parametrize(("path", "text", "place"), FILE_USES)
def test_every_command_finds_the_same_use_of_a_file(vault, path, text, place):
    old = "art/potter's wheel.png"
    vault.write({old: b"1", "other.png": b"2", "L.md": f"![[{old}]]", path: text})

    moved = vault.api.move(old, "art/wheel.png", dry_run=True)
    relinked = vault.api.relink(old, "other.png")
    refused = vault.run("rm", old, code=2)

    assert listed(moved) == listed(relinked) == [(path, place)]
    assert f"{path}:" in refused.err


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("N.md", '<img src="b/pot.png">'),
        ("b/N.md", '<img src="pot.png">'),
        ("N.md", '<img src="a/teapot.png"> <img src="a/tea-pot.png">'),
        ("N.md", '<img src="https://example.org/pot.png">'),
        (".obsidian/workspace.json", '{"lastOpenFiles": ["a/pot.png"]}'),
        (".trash/N.md", '<img src="a/pot.png">'),
    ],
)
def test_a_namesake_or_a_memory_is_no_use(vault, path, text):
    vault.write({"a/pot.png": b"1", "b/pot.png": b"2", path: text})

    removed = vault.api.remove("a/pot.png")

    assert removed.dependents == ()


def test_words_that_may_be_a_name_are_listed_but_do_not_stop_rm(vault):
    vault.write({"Draft.md": "x", "N.md": "---\nstatus: Draft\n---\n"})

    removed = vault.api.remove("Draft.md")

    assert removed.dependents == (("N.md", 2, "mention"),)


def test_a_rule_that_skips_a_folder_does_not_stop_rm(vault):
    vault.write({"Old/a.md": "x", ".gitignore": "Old/", "vaultdag.toml": 'exclude = ["Old/"]'})

    removed = vault.commit().api.remove("Old")

    assert [mention.path for mention in removed.dependents] == [".gitignore", "vaultdag.toml"]


def test_the_repository_above_the_vault_is_searched(vault):
    files = {"README.md": "![](docs/logo.png)", "mkdocs.yml": "nav:\n  - Kiln: kiln.md\n"}
    files |= {"docs/logo.png": b"1", "docs/kiln.md": "", "docs/vaultdag.toml": ""}
    files |= {".gitignore": "site/", "site/index.html": '<a href="kiln.md">'}
    vault.write(files).commit()
    docs = Folder(vault.root / "docs")

    moved = docs.api.move("kiln.md", "tools/")
    refused = docs.run("rm", "logo.png", code=2)

    assert moved.mentions == (("../mkdocs.yml", 2, "other file"),)
    assert "../README.md:1" in refused.err


@pytest.mark.parametrize("new", ["Forms", "Meta/Templates"])
@pytest.mark.parametrize(
    "path", [".obsidian/plugins/templater-obsidian/data.json", ".obsidian-work/templates.json"]
)
def test_a_folder_in_settings_is_listed(vault, path, new):
    vault.write({"Templates/T.md": "", path: json.dumps({"folder": "Templates"}, indent=2)})

    moved = vault.api.move("Templates", new)

    assert moved.mentions == ((path, 2, "settings"),)


@pytest.mark.parametrize(
    ("path", "text", "place"),
    [
        ("C.canvas", card("first\n#Old/child"), "canvas"),
        ("Q.md", "```query\ntag:old\n```", "code"),
        (".obsidian/graph.json", '{"search": "-tag:#old"}', "settings"),
        (".obsidian/snippets/a.css", '.tag[href="#old"] {}', "settings"),
    ],
)
def test_a_tag_that_is_not_renamed_is_listed(vault, path, text, place):
    vault.write({"N.md": "#old, `old`, `#older`, <a href='#old'>", path: text})

    renamed = vault.api.move("#old", "#new")

    assert listed(renamed) == [(path, place)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: [old, new]", "tags: [new]"),
        ("tags: [New, a, old, a]", "tags: [New, a, a]"),
        ("tags:\n  - new/x\n  - old/x  # why", "tags:\n  - new/x\n  # why"),
        ('tags: "#old #new #a"', 'tags: "#new #a"'),
    ],
)
def test_merged_tags_are_listed_once(vault, before, after):
    vault.write({"N.md": f"---\n{before}\n---\n#old #new"})

    vault.api.move("#old", "#new")

    assert vault.read("N.md") == f"---\n{after}\n---\n#new #new"


@pytest.mark.parametrize(
    ("path", "text", "place"),
    [
        ("N.md", '<a href="Kiln.md#firing-log">', "HTML"),
        ("N.md", "`[[Kiln#Firing log]]`", "code"),
        ("N.md", "---\nsee: Kiln#Firing%20log\n---\n", "property"),
        ("mkdocs.yml", "redirect: kiln/#firing-log", "other file"),
    ],
)
def test_an_old_anchor_is_listed(vault, path, text, place):
    others = "`[[Kiln#Firing log 2]]` `[[Oven#Firing log]]` <a href='#firing-log'>"
    vault.write({"Kiln.md": "# Firing log\n# Firing log 2\n", "O.md": others, path: text})

    renamed = vault.api.move("Kiln#Firing log", "#Firings")

    assert listed(renamed) == [(path, place)]


@pytest.mark.parametrize("user", ["[x](d/)", "[x](d/.env)", reads("d/.env"), reads("d/.ci/")])
def test_a_folder_that_is_used_is_not_removed(vault, user):
    vault.write({"d/.env": "a", "d/.ci/run": "b", "d/n.md": "", "N.md": user})

    refused = vault.run("rm", "d", code=2)

    assert "N.md:" in refused.err


def test_nothing_is_removed_while_another_note_cannot_be_read(vault):
    vault.write({"A.md": "a", "Bad.md": b"\xff"})

    with pytest.raises(RefusedError, match=r"Bad\.md cannot be read"):
        vault.api.remove("A.md")

    assert vault.api.remove("Bad.md").moves


@pytest.mark.parametrize(("removed", "file"), [("A.md", "A.md"), ("d", "d/A.md")])
def test_undo_restores_no_namesake_from_the_trash(vault, removed, file):
    vault.write({file: "mine"}).api.remove(removed)
    vault.write({f".trash/{file}": "else"})

    refused = vault.run("undo", code=2)

    assert "no longer" in refused.err
    assert not (vault.root / removed).exists()
