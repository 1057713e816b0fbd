"""Editors that can do less than most, or ask more."""

import json
import os

import pytest
from editor import Editor
from support import not_on_windows, reads

from vaultdag.lsp.text import uri_to_location


@pytest.fixture
def editor(vault):
    """An editor that can apply an edit, and claims nothing else."""
    editor = Editor(vault, {"workspace": {"applyEdit": True}})
    yield editor
    assert editor.close() == 0


def test_an_editor_that_cannot_prepare_a_rename_is_not_offered_that(editor):
    assert editor.server_capabilities["renameProvider"] is True


def test_an_editor_without_action_literals_gets_commands(vault, editor):
    vault.write({"Glazes.md": "x", "N.md": "[[Glazse]]"})
    editor.open("N.md")
    command, *_ = editor.at("codeAction", "N.md", 0, 3)
    assert command["command"] in editor.server_capabilities["executeCommandProvider"]["commands"]

    editor.send_bytes(
        json.dumps({"id": "x", "method": "workspace/executeCommand", "params": command}).encode()
    )

    request = editor.wait(lambda message: message.get("method") == "workspace/applyEdit")
    [edit] = request["params"]["edit"]["changes"][editor.uri("N.md")]
    assert edit["newText"] == "[[Glazes]]"


def test_an_editor_without_markdown_gets_plain_hovers(vault, editor):
    vault.write({"a_b.md": "ten\n", "R.md": reads("[[a_b]]")}).baseline()
    vault.write({"a_b.md": "eleven\n"})
    editor.open("R.md")

    contents = editor.at("hover", "R.md", 1, 13)["contents"]

    assert contents["kind"] == "plaintext"
    assert "+eleven" in contents["value"]
    assert not set("*`\\") & set(contents["value"])


def test_a_lens_has_a_command_that_says_why_a_note_is_stale(vault, editor):
    vault.write({"S.md": "ten\n", "R.md": reads("[[S]]")}).baseline()
    vault.write({"S.md": "eleven\n"})
    editor.open("R.md")
    [lens] = editor.at("codeLens", "R.md", 0, 0)

    editor.ask("workspace/executeCommand", **lens["command"])

    assert editor.messages[-1].startswith("vaultdag: R.md is stale: S ")


def test_a_folder_is_checked_for_as_long_as_it_is_in_the_workspace(vault, editor):
    vault.write({"../other/N.md": "[[Gone]]"})
    folder = vault.root.parent / "other"
    folders = [{"uri": folder.as_uri(), "name": "other"}]
    document = {"uri": (folder / "N.md").as_uri(), "text": "[[Gone]]"}
    editor.name = lambda uri: uri
    editor.tell("textDocument/didOpen", textDocument=document)

    editor.tell("workspace/didChangeWorkspaceFolders", event={"added": folders, "removed": []})
    editor.until(lambda: editor.codes(document["uri"]) == ["broken-link"])

    editor.tell("workspace/didChangeWorkspaceFolders", event={"added": [], "removed": folders})
    editor.until(lambda: editor.codes(document["uri"]) == [])


def test_the_host_of_a_uri_is_decoded():
    assert uri_to_location("file://wsl%24/Ubuntu/N.md") == os.path.normpath("//wsl$/Ubuntu/N.md")


@not_on_windows("its file names are always Unicode")
def test_a_name_that_is_not_utf8_is_shown_but_never_inserted(vault, editor):
    vault.write({os.fsdecode(b"caf\xe9.md"): "x", "cafe.md": "x"})
    editor.open("N.md", "[[caf")

    symbols = editor.ask("workspace/symbol", query="caf")["result"]
    completions = editor.at("completion", "N.md", 0, 5)

    assert [symbol["name"] for symbol in symbols] == ["cafe", "caf?"]
    assert [item["label"] for item in completions["items"]] == ["cafe"]
