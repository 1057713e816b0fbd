"""Inputs in a dot folder, whose facts the index does not store."""

from support import reads

RULES = "# Tone\nplain\n\n# Length\nshort\n"


def test_only_the_named_section_of_a_hidden_note_is_tracked(vault):
    vault.write({".agent/Rules.md": RULES, "R.md": reads(".agent/Rules.md#Tone")}).baseline()

    after_other_section = vault.replace(".agent/Rules.md", "short", "long").late()
    after_own_section = vault.replace(".agent/Rules.md", "plain", "warm").late()

    assert (after_other_section, after_own_section) == (set(), {"R.md"})


def test_a_heading_that_a_hidden_note_lacks_is_reported(vault):
    vault.write({".agent/Rules.md": RULES, "Good.md": reads(".agent/Rules.md#Tone")})
    vault.write({"Bad.md": reads(".agent/Rules.md#Colour")})

    assert [path for _, path in vault.faults()] == ["Bad.md"]
