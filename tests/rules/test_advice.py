"""Findings that must be made, or spared, and what they suggest."""

import pytest
from support import reads

from vaultdag.reports.vanished_notes import find_vanished_notes

DATES = {".obsidian/types.json": '{"types": {"due": "date", "title": "text"}}'}


def find(vault, rule):
    return vault.api.lint(select=[rule]).findings


@pytest.mark.parametrize(
    ("link", "name", "is_suggested"),
    [
        ("20210901-mental_health", "20210901-mental-health", True),
        ("2021-09-01 Standpu", "2021-09-01 Standup", True),
        ("20210902-mental_health", "20210901-mental-health", False),
        ("2021-09-01a", "2021-09-01b", False),
        ("Meeting of mar 1", "Meeting of may 1", False),
    ],
)
def test_a_typo_beside_the_same_date_is_suggested(vault, link, name, is_suggested):
    vault.write({"A.md": f"[[{link}]]", f"{name}.md": ""})

    [finding] = find(vault, "broken-link")

    assert finding.suggestion == (name if is_suggested else None)


@pytest.mark.parametrize("entry", ["[[Glaze test]]", "Glaze test.md", "[[old/Glaze tests#A]]"])
def test_a_reader_is_never_suggested_as_its_own_input(vault, entry):
    vault.write({"Glaze tests.md": reads(entry)})

    [finding] = find(vault, "unknown-input")

    assert (finding.help, finding.suggestion) == (None, None)


def test_a_link_to_a_notes_own_alias_is_still_explained(vault):
    vault.write({"Kiln.md": "---\naliases: [Oven]\n---\n[[Oven]]"})

    [finding] = find(vault, "broken-link")

    assert finding.suggestion == "Kiln"


def test_the_next_nearest_name_is_suggested_in_place_of_the_reader(vault):
    vault.write({"Glaze tests.md": reads("[[Glaze test]]"), "Glaze text.md": ""})

    [finding] = find(vault, "unknown-input")

    assert finding.suggestion == "Glaze text"


@pytest.mark.parametrize(
    ("value", "count"),
    [
        ("2031-13-45", 1),
        ("2031-02-29", 1),
        ("'2031-04-09T25:00'", 1),
        ("2032-02-29", 0),
        ("2031-04-09 23:59:59", 0),
    ],
)
def test_a_date_must_exist(vault, value, count):
    vault.write(DATES | {"A.md": f"---\ndue: {value}\ntitle: {value}\n---\n"})

    assert len(find(vault, "property-type")) == count


@pytest.mark.parametrize(
    ("line", "fixed"),
    [
        ("tags: a # why", "tags: [a] # why"),
        ('Tags: "#é, #b"', 'Tags: ["#é", "#b"]'),
        ("aliases: Old kiln", "aliases: [Old kiln]"),
        ("aliases: a [b]", "aliases: ['a [b]']"),
        ("cssclasses: 'wide'", "cssclasses: ['wide']"),
        ("aliases: Smith, John", "aliases: Smith, John"),
        ("tags: a b", "tags: a b"),
        ("tags: &x a", "tags: &x a"),
    ],
)
def test_text_in_place_of_a_list_is_a_hint_and_is_fixed_if_sure(vault, line, fixed):
    vault.write({"A.md": f"---\r\n{line}\r\n---\r\n"})

    [finding] = find(vault, "property-not-list")
    vault.run("lint", "--fix")

    assert finding.severity == "hint"
    assert vault.read("A.md") == f"---\r\n{fixed}\r\n---\r\n"


@pytest.mark.parametrize("line", ["tags:", "tags: ''", "tags: [a]", "tags: <% tp.tags %>"])
def test_a_list_or_a_blank_is_no_hint(vault, line):
    vault.write({"A.md": f"---\n{line}\n---\n"})

    assert find(vault, "property-not-list") == []


@pytest.mark.parametrize(
    ("other", "count"),
    [("2031-04-10", 0), ("2031-W15", 0), ("Day template", 0), ("2031-04-09 1", 1)],
)
def test_untouched_daily_notes_are_no_duplicates(vault, other, count):
    vault.write({"2031-04-09.md": "## Tasks", f"{other}.md": "## Tasks"})

    assert len(find(vault, "duplicate-note")) == count


def test_a_note_whose_links_are_unwritten_links_to_something(vault):
    vault.write({"A.md": "[[Idea]]", "B.md": "[[#Self]]"})

    assert [finding.path for finding in find(vault, "unlinked-note")] == ["B.md"]


def test_line_numbers_are_said_to_be_untracked(vault):
    vault.write({"a.py": "x", "A.md": reads("a.py#L40-L60")})

    [finding] = find(vault, "untracked-input")

    assert "whole" in finding.message


def test_naming_a_misspelled_property_as_the_group_renames_it(vault):
    taken = "---\naliaes: [a]\naliases: [b]\n---\n"
    vault.write({"A.md": "---\naliaes: [a]\n---\n", "B.md": taken})

    vault.run("lint", "--fix")
    assert "aliaes" in vault.read("A.md")

    vault.run("lint", "--group", "aliaes", "--fix")
    assert (vault.read("A.md"), vault.read("B.md")) == ("---\naliases: [a]\n---\n", taken)


def test_two_properties_are_not_renamed_to_one_name(vault):
    text = "---\naliaes: [a]\nalias: [b]\n---\n"
    vault.write({"A.md": text})

    vault.run("lint", "--group", "property-typo", "--fix")

    assert vault.read("A.md") == text


def test_a_group_with_only_a_guess_says_that_nothing_was_fixed(vault):
    vault.write({"A.md": "[[Glazse]]", "Glazes.md": ""})

    result = vault.run("lint", "--group", "Glazse", "--fix")

    assert "Nothing was fixed" in result.err
    assert vault.read("A.md") == "[[Glazse]]"


def test_a_rule_that_is_off_and_selected_twice_runs_once(vault):
    vault.write({"vaultdag.toml": '[rules]\nbroken-link = "off"', "A.md": "[[No]]"})

    assert len(vault.faults(select=["broken-link", "broken-link"])) == 1


@pytest.mark.parametrize("value", ["*hunter2", "!hunter2!x", "@hunter2"])
def test_a_yaml_error_quotes_no_value(vault, value):
    vault.write({"A.md": f"---\npassword: {value}\n---\n"})

    [finding] = find(vault, "invalid-frontmatter")

    assert "hunter2" not in finding.message


UNWRITTEN = {"vaultdag.toml": "allow-unwritten = true", "A.md": "[[B]] [[Idea]]", "x/B.md": "b"}


@pytest.mark.parametrize("removed", ["x/B.md", "x"])
def test_a_note_in_the_trash_is_not_unwritten(vault, removed):
    vault.write(UNWRITTEN)
    assert vault.faults() == []

    vault.run("rm", removed, "--force")
    assert [finding.subject for finding in find(vault, "broken-link")] == ["b"]

    vault.run("undo")
    assert vault.faults() == []


def test_a_vanished_note_is_remembered_while_it_is_linked(vault):
    first = find_vanished_notes(vault.write(UNWRITTEN).api.pinned(), [])

    second = find_vanished_notes(vault.delete("x/B.md").api.pinned(), first.keys_to_save)
    third = find_vanished_notes(vault.write({"A.md": "a"}).api.pinned(), second.keys_to_save)

    assert [finding.subject for finding in second.findings] == ["b"]
    assert second.keys_to_save == first.keys_to_save
    assert third == ([], set())
