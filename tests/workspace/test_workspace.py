import gc
import inspect
import sys

import pytest
from support import reads

import vaultdag


def test_every_exported_name_imports_and_has_a_docstring():
    exported = [getattr(vaultdag, name) for name in vaultdag.__all__]

    assert [item for item in exported if not inspect.getdoc(item)] == []


@pytest.mark.parametrize("kind", ["Workspace", "PinnedWorkspace", "LiveWorkspace"])
def test_every_public_method_has_a_docstring(kind):
    members = inspect.getmembers(getattr(vaultdag, kind))

    assert [name for name, member in members if name[0] != "_" and not member.__doc__] == []


def test_each_mode_sees_an_edit_when_it_should(vault):
    vault.write({"A.md": "[[B]]", "B.md": "[[A]]"})
    workspace = vaultdag.open_vault(vault.root)
    pinned = workspace.pinned()
    live = workspace.live()

    vault.write({"A.md": "[[B]] [[Nowhere]]"})

    assert workspace.lint().failed
    assert not pinned.lint().failed
    assert not live.lint().failed
    live.update(["A.md"])
    assert live.lint().failed


def test_a_pinned_workspace_writes_from_the_disk_as_it_is_now(vault):
    pinned = vault.write({"A.md": "one"}).api.pinned()
    vault.write({"Later.md": "[[A]]"})

    pinned.move("A.md", "Z.md")

    assert vault.read("Later.md") == "[[Z]]"


def test_a_library_call_leaves_the_settings_of_its_host_alone(vault, monkeypatch):
    vault.write({"S.md": "one", "R.md": reads("[[S]]")})
    calls = []
    for name in ("disable", "enable", "freeze", "set_threshold"):
        monkeypatch.setattr(gc, name, lambda *_, name=name: calls.append(name))
    for name in ("settrace", "setswitchinterval"):
        monkeypatch.setattr(sys, name, lambda *_, name=name: calls.append(name))

    workspace = vaultdag.open_vault(vault.root)
    workspace.lint()
    workspace.review(all=True)
    workspace.pinned().stale()
    workspace.live().update()

    assert calls == []
