"""Renames that the editor makes, discards, or must be refused."""

import os

import pytest
from editor import Editor
from support import needs_symlinks, reads


@pytest.fixture
def editor(vault):
    editor = Editor(vault)
    yield editor
    assert editor.close() == 0


def ask_before_moving(editor, *moves):
    files = [{"oldUri": editor.uri(old), "newUri": editor.uri(new)} for old, new in moves]
    return editor.ask("workspace/willRenameFiles", files=files)


def list_edited(editor, edit):
    changes = [change for change in edit["documentChanges"] if "textDocument" in change]
    return [editor.name(change["textDocument"]["uri"]) for change in changes]


@needs_symlinks
@pytest.mark.parametrize("make_link", [os.symlink, os.link])
@pytest.mark.parametrize("opened", ["AGENTS.md", "CLAUDE.md"])
@pytest.mark.parametrize("character", [2, 5, 10])
def test_a_file_with_two_names_is_edited_once(vault, editor, make_link, opened, character):
    vault.write({"S.md": "# H\n", "AGENTS.md": "[[S#H]] #tag\n"})
    make_link(vault.root / "AGENTS.md", vault.root / "CLAUDE.md")
    editor.open(opened)

    edit = editor.at("rename", opened, 0, character, newName="Longer")

    assert [name for name in list_edited(editor, edit) if name != "S.md"] == [opened]


@needs_symlinks
def test_a_rename_that_would_edit_a_file_outside_the_vault_is_refused(vault, editor):
    vault.write({"S.md": "s", "N.md": "[[S]]", "../out/T.md": "[[S]]"})
    (vault.root / "L.md").symlink_to("../out/T.md")
    editor.open("N.md")

    of_link = editor.at("rename", "N.md", 0, 2, newName="New")
    of_file = ask_before_moving(editor, ("S.md", "New.md"))

    assert "L.md is a link that leaves the vault" in of_link
    assert "L.md is a link that leaves the vault" in of_file["error"]["message"]


def test_links_follow_a_file_whose_rename_was_first_discarded(vault, editor):
    vault.write({"S.md": "s", "R.md": reads("[[S]]")}).baseline()
    editor.open("R.md")
    editor.at("rename", "R.md", 1, 13, newName="T")

    editor.apply(ask_before_moving(editor, ("S.md", "T.md"))["result"])
    vault.rename("S.md", "T.md")
    editor.close()

    assert vault.read("R.md") == reads("[[T]]")
    assert vault.states() == {}


def test_links_are_not_edited_again_for_a_rename_that_is_under_way(vault, editor):
    vault.write({"S.md": "s", "N.md": "[[S]]\n"})
    editor.open("N.md")
    editor.at("rename", "N.md", 0, 2, newName="T")
    editor.type("N.md", "[[T]]\nand [[S]], typed since\n")

    assert ask_before_moving(editor, ("S.md", "T.md"))["result"] is None


def test_moves_in_two_vaults_update_the_links_of_both(vault, editor):
    for name in "ab":
        vault.write({f"{name}/vaultdag.toml": "", f"{name}/S.md": "s", f"{name}/N.md": "[[S]]"})

    reply = ask_before_moving(editor, ("a/S.md", "a/T.md"), ("b/S.md", "b/T.md"))

    assert list_edited(editor, reply["result"]) == ["a/N.md", "b/N.md"]
