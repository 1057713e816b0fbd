"""Fixing and accepting findings."""

import pytest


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
        await user.burst("k", "f", *"found#", "enter")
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


def test_a_link_with_no_suggestion_gets_candidates_and_a_preview(drive, vault):
    vault.write(
        {"A.md": "Mix the [[Glaze recipes]].", "Old recipes for glaze.md": "x", "B.md": "y"}
    )

    async def script(user):
        await user.press("f")
        assert "similar  Old recipes for glaze" in user.screen
        assert "create Glaze recipes.md" in user.screen
        assert "+ Mix the [[Old recipes for glaze" in user.screen
        assert vault.read("A.md") == "Mix the [[Glaze recipes]]."
        await user.press("enter")

    drive(vault, script)

    assert "[[Old recipes for glaze" in vault.read("A.md")


def test_the_missing_note_can_be_created_and_taken_back(drive, vault):
    vault.write({"A.md": "[[Ideas/Lost]]"})

    async def script(user):
        await user.press("f", "enter")
        assert vault.read("Ideas/Lost.md") == ""
        await user.press("u")

    drive(vault, script)

    assert vault.api.pinned().index.resolver.file_at("Ideas/Lost.md") is None


def test_a_note_that_has_appeared_meanwhile_is_not_overwritten(drive, vault):
    vault.write({"A.md": "[[Lost]]"})

    async def script(user):
        await user.press("f")
        vault.write({"Lost.md": "words"})
        await user.press("enter")

    drive(vault, script)

    assert vault.read("Lost.md") == "words"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a [[Lost]]\r\n[[lost|the words]]\r\n", "a Lost\r\nthe words\r\n"),
        ("[the *words*](Lost.md 'title') [[Lost#Part]]", "the *words* Lost > Part"),
        ("|a|\n|-|\n|[[Lost\\|cell]]|\n", "|a|\n|-|\n|cell|\n"),
        ("# On [[Lost|clay]]\n[[#On Lost clay]]", "# On clay\n[[#On clay]]"),
    ],
)
def test_unlinking_keeps_the_words(drive, vault, before, after):
    vault.write({"A.md": before.encode()})

    drive(vault, lambda user: user.press("f", "down", "enter"))

    assert vault.everything()["A.md"] == after.encode()


@pytest.mark.parametrize("text", ["![[Lost]]", '---\nup: "[[Lost]]"\n---\nwords'])
def test_an_embed_or_a_property_is_not_unlinked(drive, vault, text):
    vault.write({"A.md": text})

    async def script(user):
        await user.press("f")
        assert "create Lost.md" in user.screen
        assert "unlink" not in user.screen

    drive(vault, script)


def test_a_missing_heading_offers_those_that_there_are(drive, vault):
    vault.write({"A.md": "[[Kiln#Chimney]]", "Kiln.md": "# Door\n"})

    async def script(user):
        await user.press("f", "down", "enter")

    drive(vault, script)

    assert vault.read("A.md") == "[[Kiln#Door]]"


def test_a_filter_is_dropped_once_its_findings_are_gone(drive, vault):
    vault.write({"A.md": "[[Lost]] [[Other]]"})

    async def script(user):
        await user.press("slash", *"lost", "enter", "a")
        assert user.titles == ["Other"]
        assert "found" not in user.screen

    drive(vault, script)


def test_a_selection_outlasts_a_filter(drive, vault):
    vault.write({"A.md": "[[Lost]] [[Other]] [[Third]]"})

    async def script(user):
        await user.press("space", "slash", *"third", "enter", "space", "a")
        assert user.titles == ["Other"]

    drive(vault, script)


@pytest.mark.parametrize("width", [80, 120])
def test_a_long_name_is_whole(drive, vault, width):
    name = "Notes from the second meeting of the pottery committee"
    vault.write({"A.md": f"[[Lost]] [[Lost]] [[{name}]]"})

    async def script(user):
        assert name in user.screen

    drive(vault, script, size=(width, 30))


def test_the_palette_fixes_all_that_has_one_right_answer_and_u_takes_it_back(drive, seaside):
    before = seaside.everything()

    async def script(user):
        await user.press("ctrl+p")
        await user.press(*"right")
        await user.wait_until(lambda: "The same as lint --fix" in user.screen)
        await user.press("enter")
        assert "[[Harbour|Beach]]" in seaside.read("Walk.md")
        assert "[[Harbuor]]" in seaside.read("Trip.md")
        await user.press("u")

    drive(seaside, script)

    assert seaside.everything() == before


def test_c_arranges_findings_by_note_and_a_accepts_only_that_notes(drive, vault):
    vault.write({"A.md": "[[Lost]] [[Other]]", "B.md": "[[Lost]]"})

    async def script(user):
        await user.press("c", "g")
        assert user.titles == ["A", "B"]
        await user.press("a")

    drive(vault, script)

    assert vault.faults() == [("broken-link", "B.md")]
