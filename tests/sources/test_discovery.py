"""Which folder is the vault, when one lies inside another."""

import pytest
from support import Folder, reads

from vaultdag.sources.discovery import find_vault

NESTED = {"wiki/.obsidian/app.json": "{}", "raw/s.md": "one\n", "wiki/p.md": reads("raw/s.md")}
LEDGER = {".vaultdag/reviews.jsonl": ""}


def test_a_note_is_stale_from_any_folder_below_the_one_that_keeps_its_reviews(vault):
    vault.write(NESTED).baseline().write({"raw/s.md": "two\n"})

    from_the_top = vault.json("why", "wiki/p.md")
    from_inside = Folder(vault.root / "wiki").json("why", "p.md")

    assert from_the_top["state"] == from_inside["state"] == "stale"


@pytest.mark.parametrize(
    "files",
    [
        {},
        {"vaultdag.toml": ""},
        LEDGER | {"vaultdag.toml": 'exclude = ["Wiki/"]'},
        LEDGER | {"wiki/vaultdag.toml": ""},
    ],
)
def test_a_vault_stays_its_own_unless_the_folder_above_tracks_it(vault, files):
    vault.write(NESTED | files)

    assert find_vault(str(vault.root / "wiki/p.md")) == str(vault.root / "wiki")


def test_the_home_folder_swallows_no_vault(vault, monkeypatch):
    vault.write(NESTED | LEDGER)
    monkeypatch.setenv("HOME", str(vault.root))
    monkeypatch.setenv("USERPROFILE", str(vault.root))

    assert find_vault(str(vault.root / "wiki")) == str(vault.root / "wiki")
