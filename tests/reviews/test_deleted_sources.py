"""A vault whose sources have all been deleted still has something for `init` to find."""


def test_stale_suggests_init_when_every_source_was_deleted(vault):
    vault.history({"raw/a.md": "one", "Page.md": "---\nsources: [raw/a.md]\n---\nprose\n"})
    vault.delete("raw/a.md").commit()

    output = vault.run("stale").out

    assert "`sources` in 1 note" in output
    assert "vaultdag init" in output
