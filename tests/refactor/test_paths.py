"""Paths that `mv` keeps true though they are no links of Obsidian's."""

import pytest
from support import Folder, reads

from vaultdag.write.edit import Edit, Moves


def test_links_to_folders_follow(vault):
    links = "[a](Guide/) [b](./Guide) [c](Guide/.env?plain=1) [d](/docs/Guide/)"
    vault.write({"docs/vaultdag.toml": "", "docs/N.md": links, "src/a.py": ""})
    vault.write({"docs/Guide/G.md": "[x](../../src/) [y](./)", "docs/Guide/.env": ""}).commit()
    docs = Folder(vault.root / "docs")

    docs.api.move("Guide", "Docs/Manual")

    assert docs.read("N.md") == links.replace("Guide", "Docs/Manual")
    assert docs.read("Docs/Manual/G.md") == "[x](../../../src/) [y](./)"


def test_an_input_that_is_a_dot_file_follows_its_folder(vault):
    vault.write({"d/.env": "a", "d/.ci/run": "b", "R.md": reads("d/.env", "d/.ci/")}).baseline()

    vault.api.move("d", "e")

    assert vault.read("R.md") == reads("e/.env", "e/.ci/")
    assert vault.late() == set()


def test_a_relative_link_stays_one_in_a_repository(vault):
    vault.write({"kiln.md": "[n](N.md)", "N.md": "[a](kiln.md) [[kiln]]"}).commit()

    vault.api.move("kiln.md", "tools/")

    assert vault.read("N.md") == "[a](tools/kiln.md) [[kiln]]"
    assert vault.read("tools/kiln.md") == "[n](../N.md)"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('[[folder]]\npath = "books/"  # mine', '[[folder]]\npath = "Library/"  # mine'),
        ('checklist = "Books/Reviews"', 'checklist = "Library/Reviews"'),
        ('exclude = ["Books/", "*.tmp"]', 'exclude = ["Library/", "*.tmp"]'),
        ('exclude = ["/Books", "!Books/a.md"]', 'exclude = ["/Library", "!Library/a.md"]'),
        ('exclude = "Books/**/*.md"', 'exclude = "Library/**/*.md"'),
        ('exclude = ["Bookshelf/"]', 'exclude = ["Bookshelf/"]'),
    ],
)
def test_the_settings_follow_a_folder(vault, before, after, newline):
    vault.write({"Books/a.md": "a", "vaultdag.toml": f"{before}\n".replace("\n", newline)})
    original = vault.everything()

    vault.api.move("Books", "Library")
    settings = vault.read("vaultdag.toml")
    vault.api.undo()

    assert settings == f"{after}\n".replace("\n", newline)
    assert vault.everything() == original


def test_an_exclusion_is_kept_for_the_other_folders_that_it_covers(vault):
    vault.write({"Old/a.md": "", "x/Old/b.md": "", "vaultdag.toml": 'exclude = ["Old/"]\n'})

    vault.api.move("Old", "Attic")

    assert vault.read("vaultdag.toml") == 'exclude = ["Old/", "Attic/"]\n'


MIRRORED = {
    "vaultdag.toml": '[[folder]]\npath = "es"\nmirrors = "en"\n',
    "en/a.md": "one",
    "es/a.md": "uno",
}


@pytest.mark.parametrize(("old", "new"), [("en", "english"), ("es", "spanish")])
def test_translations_keep_their_reviews_when_a_folder_is_renamed(vault, old, new):
    vault.write(MIRRORED).baseline()

    moved = vault.api.move(old, new)

    assert moved.mentions == ()
    assert vault.states() == {}
    assert vault.faults() == []


@pytest.mark.parametrize(("old", "parted"), [("en/a.md", "es/a.md"), ("es/a.md", "es/z.md")])
def test_a_translation_that_loses_its_original_is_named(vault, old, parted):
    vault.write(MIRRORED)

    moved = vault.run("mv", old, old.replace("a.md", "z.md"), code=0)

    assert f"{parted}:1 (translation parted from its original)" in moved.out


def test_a_view_of_a_base_is_clearly_refused(vault):
    vault.write({"B.base": "views:\n  - type: table\n    name: View\n"})

    refused = vault.run("mv", "B.base#View", "B.base#Table", code=2)

    assert 'relink "B.base#View" "B.base#Table"' in refused.err


def test_two_edits_keep_all_their_moves_or_cannot_be_joined():
    first = Edit("one", moves=Moves([("a", "b")]))

    joined = first.then(Edit("two", moves=Moves([("c", "d")])))

    assert list(joined.moves) == [("a", "b"), ("c", "d")]
    with pytest.raises(ValueError, match="depends on another"):
        first.then(Edit("two", moves=Moves([("b/x.md", "x.md")])))
