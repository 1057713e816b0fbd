"""What follows a property when it is renamed, and what stops the rename."""

from tests.support import declares, reads

SETTINGS = """\
input-properties = ["inputs"]  # rating = stays

[[folder]]
path = "Books"
require = ["title", "{0}"]

[[check]]
name = "rated"
where = '{0} > 0'

[check.properties]
{0}   = {{ type = "number" }}  # of five
title = {{ values = ["rating"] }}

[[check]]
name = "dotted"
properties.{0}.required = true
properties.{0}.type = "number"
"""


def test_bases_settings_and_types_follow_and_one_undo_takes_all_back(vault):
    def files(name):
        return {
            "Books/A.md": f"---\n{name}: 4\n---\n```base\nfilters: {name} > 1\n```\n",
            "Templates/Book.md": f"---\n{name}:\n---\n",
            "V.base": f"views:\n  - type: table\n    name: V\n    order: [note.{name}]\n",
            "vaultdag.toml": SETTINGS.format(name).replace("\n", "\r\n"),
            ".obsidian/types.json": f'{{\n\t"types": {{\n\t\t"{name}": "number"\n\t}}\n}}',
            ".obsidian/templates.json": '{"folder": "Templates"}',
        }

    before = vault.write(files("rating")).everything()

    result = vault.json("properties", "--rename", "rating", "score", code=0)
    renamed = {name: vault.read(name) for name in files("score")}
    vault.api.undo()

    assert renamed == files("score")
    assert result["updated"] == ["V.base", "vaultdag.toml", ".obsidian/types.json"]
    assert vault.everything() == before


def test_a_rename_in_some_notes_leaves_bases_alone(vault):
    text = "---\nrating: 4\n---\n"
    vault.write({"A.md": text, "B.md": text, "V.base": "filters: rating > 3\n"})

    result = vault.json("properties", "A.md", "--rename", "rating", "score")

    assert (result["edited"], result["updated"]) == (["A.md"], [])


def test_dataview_is_listed_and_ordinary_words_are_not(vault):
    text = (
        "My rating is high.\n```dataview\nTABLE rating\n```\n`= this.rating`\nrating:: 3\n"
        "```python\nrating = 3\n```\n"
    )
    vault.write({"A.md": "---\nrating: 4\n---\n", "Q.md": text})

    result = vault.api.rename_property("rating", "score")

    assert [mention.line for mention in result.mentions] == [3, 5, 6]
    assert vault.read("Q.md") == text


def test_a_note_with_both_names_stops_the_rename(vault):
    files = {"A.md": "---\nold: 1\n---\n", "B.md": "---\nold: 1\nNew: 2\n---\n"}
    before = vault.write(files).everything()

    result = vault.run("properties", "--rename", "old", "new", code=2)

    assert "B.md" in result.err
    assert vault.everything() == before


def test_only_the_letter_case_can_change(vault):
    vault.write({"A.md": "---\nStatus: 1\n---\n", "B.md": "---\nstatus: 1\n---\n"})

    result = vault.json("properties", "--rename", "Status", "status")

    assert result["edited"] == ["A.md"]


def test_a_misspelled_name_gets_a_suggestion(vault):
    vault.write({"A.md": "---\nrating: 1\n---\n"})

    result = vault.run("properties", "--rename", "ratng", "score", code=2)

    assert 'did you mean "rating"?' in result.err


def test_every_note_keeps_its_state(vault):
    source = "---\nrating: 4\n---\ntext\n"
    vault.write({"S.md": source, "T.md": source, "A.md": reads("[[S]]"), "B.md": reads("[[T]]")})
    before = vault.baseline().replace("T.md", "text", "other").states()

    vault.api.rename_property("rating", "score")

    assert vault.states() == before
    assert vault.late() == {"B.md"}


def test_a_view_that_is_an_input_stays_fresh(vault):
    base = "filters: rating > 3\nviews:\n  - type: table\n    name: V\n    order: [rating]\n"
    vault.write({"A.md": "---\nrating: 4\n---\n", "B.base": base, "R.md": reads("[[B.base#V]]")})
    vault.baseline()

    vault.api.rename_property("rating", "score")

    assert vault.late() == set()


def test_a_renamed_input_property_keeps_its_inputs(vault):
    vault.write({"S.md": "text\n", "A.md": reads("[[S]]"), "B.md": reads("[[S]]")}).baseline()

    vault.api.rename_property("inputs", "sources", "A.md")
    vault.api.rename_property("sources", "based on")
    after_renames = vault.states()
    vault.write({"S.md": "other\n"})

    assert after_renames == {}
    assert vault.read("vaultdag.toml") == 'input-properties = ["inputs", "based on"]\n'
    assert vault.late() == {"A.md", "B.md"}


def test_the_old_name_stays_an_input_property_for_a_note_that_was_left_alone(vault):
    vault.write({"vaultdag.toml": 'input-properties = ["from"]\n', "S.md": "text\n"})
    vault.write({"A.md": '---\nfrom: "[[S]]"\n---\n', "B.md": '---\nfrom: ["[[S]]"\n---\n'})

    vault.api.rename_property("from", "sources")

    assert vault.read("vaultdag.toml") == 'input-properties = ["from", "sources"]\n'


def test_a_rename_that_would_lose_inputs_is_refused(vault):
    vault.write({"S.md": declares("survey", "source"), "A.md": declares("a", "derived", "survey")})

    result = vault.run("properties", "--rename", "node", "key", code=2)

    assert "A.md would lose inputs" in result.err


def test_a_name_that_other_notes_use_does_not_become_ignored(vault):
    vault.write({"A.md": "---\nmodified: 1\n---\n", "B.md": "---\nstatus: 1\n---\n"})

    result = vault.json("properties", "--rename", "modified", "status")

    assert result["updated"] == []


def test_accepted_findings_stay_accepted(vault):
    check = '[[check]]\nname = "c"\nproperties.status = { required = true, values = ["read"] }\n'
    vault.write({"vaultdag.toml": check, "A.md": "---\nstatus: odd\n---\n", "B.md": "text\n"})
    before = vault.faults()
    vault.api.accept()

    vault.api.rename_property("status", "state")

    assert len(before) == 2
    assert vault.faults() == []


def test_only_the_part_of_a_base_that_does_not_parse_is_listed(vault):
    base = (
        "filters: rating > 3\nformulas:\n  a: rating +\nproperties:\n  x: {displayName: Rating}\n"
    )
    vault.write({"A.md": "---\nrating: 4\n---\n", "V.base": base})

    result = vault.api.rename_property("rating", "score")

    assert [(mention.path, mention.line) for mention in result.mentions] == [("V.base", 3)]
    assert vault.read("V.base").startswith("filters: score > 3\n")
