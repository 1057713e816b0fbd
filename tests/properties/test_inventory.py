"""The inventory of properties, and the checks that are suggested from it."""

import pytest
from support import needs_symlinks


def notes(folder, blocks):
    return {
        f"{folder}/{number}.md": f"---\n{block}\n---\n{folder} {number}\n"
        for number, block in enumerate(blocks)
    }


def lint_with_suggestions(vault, *arguments):
    vault.write({"vaultdag.toml": vault.run("properties", "--suggest", *arguments, code=0).out})
    return [path for _, path in vault.faults()]


def test_types_and_values_are_counted_by_note_in_any_letter_case(vault):
    vault.write(notes("N", ["a: [x, y, x]", "a: x", "A: 010", "a:", "a: [1"]))

    result = vault.json("properties")

    assert result["properties"] == [
        {
            "name": "a",
            "notes": 4,
            "empty": 1,
            "types": ["list", "number", "text"],
            "values": {"x": 2, "010": 1, "y": 1},
        }
    ]
    assert [note["path"] for note in result["skipped"]] == ["N/4.md"]


def test_paths_and_a_filter_narrow_the_inventory(vault):
    vault.write(notes("N", ["a: 1", "a: 2"]) | notes("M", ["a: 3"]))

    [summary] = vault.json("properties", "N", "--where", "a > 1")["properties"]

    assert summary["values"] == {"2": 1}


def test_the_table_shows_the_rarest_of_many_values(vault):
    vault.write(notes("N", [f"a: v{number % 30}" for number in range(90)] + ["a: typo"]))

    result = vault.run("properties")

    assert "31 values" in result.out
    assert "typo (1)" in result.out


def test_each_kind_of_suggestion_finds_its_odd_note_and_no_other(vault):
    usual = (
        "status: {status}\ndue: 2031-04-{day:02}\nid: P-{day}\nsource: https://example.org/{day}\n"
        'owner: "[[Ann]]"\n"it\'s \\"odd\\"": [a\\b]'
    )
    blocks = [usual.format(status=["read", "unread"][day % 2], day=day) for day in range(1, 29)]
    slips = [("unread", "Unread"), ("2031-04-02", "soon"), ("P-", "P"), ("https://", "")]
    slips += [("[[Ann]]", "[[Kiln]]"), ("status: read\n", "")]
    for number, (old, new) in enumerate(slips):
        blocks[number] = blocks[number].replace(old, new)
    vault.write(notes("Books", blocks) | {"People/Ann.md": "Ann\n", "Kiln.md": "Kiln\n"})

    found = lint_with_suggestions(vault)

    assert found == [f"Books/{number}.md" for number in range(len(slips))]


def test_free_text_and_a_habit_of_only_some_notes_are_not_suggested(vault):
    titles = [f"title: {'word ' * number}" + "\nextra: x" * (number < 5) for number in range(1, 30)]
    vault.write(notes("Books", [*titles, "title: 1984"]))

    [check] = vault.api.suggest_checks()

    assert check.properties == {"title": {"required": True}}


def test_a_tag_does_not_repeat_its_folder_and_names_are_distinct(vault):
    blocks = ["tags: [book]\nstatus: read"] * 20 + ["tags: [book]\nstatus: raed"]
    vault.write(notes("My books", blocks) | notes("My-books", ["kind: a"] * 10))

    names = [check.name for check in vault.api.suggest_checks()]
    found = lint_with_suggestions(vault)

    assert names == ["my-books-notes", "my-books-notes-2"]
    assert found == ["My books/20.md"]


def test_what_is_checked_already_is_not_suggested_again(vault):
    lint_with_suggestions(vault.write(notes("Books", ["status: read"] * 10)))

    result = vault.run("properties", "--suggest", code=0)

    assert result.out == ""


def test_repeated_ids_and_items_joined_by_commas_are_found(vault):
    blocks = [f"id: {number}\nwords: [{'w' * number}, x]" for number in range(1, 81)]
    vault.write(notes("N", [*blocks, "id: 1\nwords: [x]", "id: 99\nwords: x, y"]))

    found = lint_with_suggestions(vault)

    assert found == ["N/0.md", "N/80.md", "N/81.md"]


def test_the_note_that_describes_a_folder_need_not_be_like_the_others(vault):
    vault.write(notes("Books", ["status: read"] * 40))
    vault.write({"Books/All books.md": "list\n", "Books/Emma.md": "text\n"})

    found = lint_with_suggestions(vault)

    assert found == ["Books/Emma.md"]
    assert vault.api.suggest_checks() == []


def test_a_rare_value_in_a_long_tail_is_allowed(vault):
    genres = ["novel"] * 30 + ["history"] * 8 + ["poetry"] * 3 + ["travel"] * 2 + ["drama"]
    vault.write(notes("Books", [f"genre: {genre}" for genre in genres]))

    [check] = vault.api.suggest_checks()

    assert check.properties["genre"]["values"] == sorted(set(genres))


@needs_symlinks
@pytest.mark.parametrize("paths", [[], ["Links"]])
def test_a_note_is_counted_once_however_many_symlinks_lead_to_it(vault, paths):
    vault.write(notes("N", ["a: x"]) | {"Links/Other.md": ""})
    (vault.root / "Links/One.md").symlink_to("../N/0.md")
    (vault.root / "Links/Two.md").symlink_to("../N/0.md")

    [summary] = vault.json("properties", *paths)["properties"]

    assert (summary["notes"], summary["values"]) == (1, {"x": 1})
