"""Giving notes inputs, moving them, and putting them in the trash."""


def test_a_vault_with_no_inputs_gets_its_first_and_then_a_review(drive, vault):
    vault.write({"Essay.md": "From [[Zine]].", "Other.md": "[[Essay]]", "Zine.md": "1"})

    async def script(user):
        assert user.place == ("notes", "Essay")
        await user.press("i", "enter", "1")
        assert "never reviewed" in user.screen
        await user.press("r")

    drive(vault, script)
    vault.write({"Zine.md": "2"})

    assert vault.states() == {"Zine": "changed", "Essay": "stale"}


def test_letters_typed_in_a_burst_reach_the_field_and_run_no_command(drive, drifted):
    async def script(user):
        await user.burst("2", "slash", *"trip", "enter")
        assert user.place == ("notes", "Trip")
        await user.burst("i", *"harbour", "enter")
        await user.wait_until(lambda: "Trip now reads Harbour" in user.message)

    drive(drifted, script)

    assert "Plan" in drifted.api.stale().drifted


def test_a_selection_gets_an_input_moves_and_goes_to_the_trash(drive, vault):
    vault.write({"A.md": "a", "B.md": "b", "Z.md": "# Costs"})

    async def script(user):
        await user.press("2", "space", "space", "i", *"z#", "enter")
        assert "[[Z#Costs]]" in vault.read("A.md")
        assert "[[Z#Costs]]" in vault.read("B.md")
        await user.press("g", "space", "space", "m", *"old", "enter", "s", "G", "D")
        assert "still used" in user.message
        await user.press("g", "D")

    drive(vault, script)

    assert {".trash/A.md", "old/B.md", "Z.md"} <= set(vault.everything())


def test_i_says_why_it_cannot_add_an_input_when_the_filter_matches_nothing(drive, seaside):
    async def script(user):
        await user.press("2", "slash", "z", "z", "enter", "i")
        assert user.message == "Only a note can have inputs."

    drive(seaside, script)


def test_b_records_a_baseline_where_there_are_no_reviews(drive, seaside):
    async def script(user):
        assert "Press b" in user.screen
        await user.press("b")
        assert "Everything is fresh" in user.screen

    drive(seaside, script)


def test_the_preview_aligns_the_columns_of_a_table(drive, vault):
    vault.write({"Tides.md": "| Day | Height |\n|---|---|\n| Saturday | **4 m** |\n| Sun |  |\n"})

    async def script(user):
        await user.press("2")
        assert "Day      │ Height" in user.screen
        assert "Saturday │ 4 m" in user.screen
        assert "Sun      │" in user.screen

    drive(vault, script, size=(120, 40))


def test_the_arrow_keys_change_tab(drive, drifted):
    async def script(user):
        await user.press("right")
        assert user.app.browser.tab == "notes"
        await user.press("right")
        assert user.app.browser.tab == "findings"
        await user.press("left", "left")
        assert user.app.browser.tab == "queue"

    drive(drifted, script)
