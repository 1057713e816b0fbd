"""Fixing and accepting findings."""


def test_f_fixes_or_offers_and_a_accepts(drive, seaside):
    seaside.write({"Z.md": "[[Plan]] [[No]]"})

    async def script(user):
        await user.press("3", "f", "f")
        assert "link to Harbour" in user.screen
        await user.press("enter")
        assert "[[Harbour]]" in seaside.read("Trip.md")
        assert "[[Harbour|Beach]]" in seaside.read("Walk.md")
        await user.press("a")

    drive(seaside, script)

    assert seaside.faults() == []
    assert seaside.api.lint().accepted == 1


def test_a_group_of_findings_is_fixed_from_the_picker_in_one_step(drive, vault):
    vault.write({f"N{n}.md": f"[[Lost]] [[Gone {n}]]" for n in range(20)})
    vault.write({"Found.md": "# Part"})
    before = vault.everything()

    async def script(user):
        assert user.place == ("findings", "Lost")
        assert user.screen.count("broken-link") >= 12
        await user.press("enter", "j")
        assert user.place == ("findings", "N0:1")
        await user.burst("k", "f", "enter", *"found#", "enter")
        assert vault.read("N7.md") == "[[Found#Part]] [[Gone 7]]"
        await user.press("u")

    drive(vault, script)

    assert vault.everything() == before


def test_an_undo_returns_to_the_finding_that_it_puts_back(drive, vault):
    vault.write({"A.md": "[[Lost]] [[Lost]] [[Other]]"})

    async def script(user):
        await user.press("a")
        assert user.place == ("findings", "Other")
        await user.press("u")
        assert user.place == ("findings", "Lost")
        await user.press("slash", "z", "z")
        assert "Nothing matches" in user.screen

    drive(vault, script)
