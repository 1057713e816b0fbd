"""A vault's checks in the TUI."""


def test_f_offers_the_nearest_allowed_value(drive, vault):
    check = '[[check]]\nname = "status"\nproperties.status.values = ["active", "done"]'
    vault.write({"vaultdag.toml": check, "A.md": "---\nstatus: actve\n---\n"})

    async def script(user):
        assert 'did you mean "active"?' in user.screen
        await user.press("f", "enter")

    drive(vault, script)

    assert vault.read("A.md") == "---\nstatus: active\n---\n"
