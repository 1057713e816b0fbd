import pytest

from vaultdag.errors import RefusedError

FILES = {"A.md": "a", "B.md": "b", "C.md": "c"}


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: [x]", 'tags: [x]\ninputs: ["[[B]]"]'),
        ("tags:\n- x", 'tags:\n- x\ninputs:\n- "[[B]]"'),
        ("inputs:\nz: 1", 'inputs: ["[[B]]"]\nz: 1'),
        ("inputs: null", 'inputs: ["[[B]]"]'),
        ("inputs: []", 'inputs: ["[[B]]"]'),
        ("inputs: A.md", 'inputs: [A.md, "[[B]]"]'),
        ("inputs: '[[A]]'", "inputs: ['[[A]]', '[[B]]']"),
        ("inputs:\n    - A  # why", 'inputs:\n    - A  # why\n    - "[[B]]"'),
        ("inputs: |\n  [[A]]", "inputs: |\n  [[A]]\n  [[B]]"),
        ("inputs:\n  path: A.md\n  page: 3", 'inputs:\n  - path: A.md\n    page: 3\n  - "[[B]]"'),
    ],
)
def test_an_input_is_added_in_the_style_that_the_note_has(vault, before, after, newline):
    def note(properties):
        return f"---\n{properties}\n---\nbody\n".replace("\n", newline)

    vault.write(FILES | {"R.md": note(before)})

    vault.api.inputs("R", add="[[B]]")

    assert vault.read("R.md") == note(after)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("inputs: [B, A]\n", "inputs: [A]\n"),
        ("inputs: [A, B, C]\n", "inputs: [A, C]\n"),
        ("inputs:\n  - A\n  - B  # why\n  - C\n", "inputs:\n  - A\n  # why\n  - C\n"),
        ('inputs: "[[A]] (2nd edition), [[B]]"\n', 'inputs: "[[A]] (2nd edition)"\n'),
        ('inputs: "[[B]] (2nd edition)"\n', "# (2nd edition)\n"),
        ('inputs:\n  - A\n  - "[[B]] (see p. 4)"\n', "inputs:\n  - A\n  # (see p. 4)\n"),
        ("inputs:\n  - see [[B]]  # why\n  - A\n", "inputs:\n  # see  # why\n  - A\n"),
        ('inputs: ["[[B]] (see p. 4)"]\nz: 1\n', "# (see p. 4)\nz: 1\n"),
        ('inputs: [A, "[[B]] (see p. 4)"]\n', "inputs: [A  # (see p. 4)\n  ]\n"),
        ('inputs: ["[[B]] p. 4", A]\n', "inputs: [  # p. 4\n   A]\n"),
        ('inputs: "https://example.org, B.md"\n', 'inputs: "https://example.org"\n'),
        ('inputs: "[[B]]; https://example.org"\n', 'inputs: "https://example.org"\n'),
        ("inputs: [B]  # why\nz: 1\n", "# why\nz: 1\n"),
        ("inputs:  # all\n  # first\n  - B\n", "# all\n# first\n"),
        ("inputs: [A,  # a, b\n  B]\n", "inputs: [A  # a, b\n  ]\n"),
        ("inputs: |\n  [[B]]\n  [[A]] p. 3\n", "inputs: |\n  [[A]] p. 3\n"),
        ("inputs: |\n  [[A]] p. 3\n  [[B]]\nz: 1\n", "inputs: |\n  [[A]] p. 3\nz: 1\n"),
        ("inputs:\n  - path: B.md\n    page: 3\n  - A\n", "inputs:\n  - A\n"),
        ("inputs: A.md, B.md, C.md\n", "inputs: 'A.md, C.md'\n"),
        ("inputs:\n  - B\nz: 1\n", "z: 1\n"),
    ],
)
def test_an_input_is_removed_and_the_rest_is_left_as_it_was(vault, before, after):
    vault.write(FILES | {"R.md": f"---\n{before}---\n"})

    vault.api.inputs("R", remove="B")

    assert vault.read("R.md") == f"---\n{after}---\n"


@pytest.mark.parametrize(
    ("text", "change", "cause"),
    [
        ("---\na: b: c\n---\n", {"add": "A"}, "fix its properties first"),
        ("", {"remove": "A"}, "is not an input of R.md"),
        ("---\ninputs: |\n  [[B]] p. 4\n---\n", {"remove": "B"}, '"p. 4" would be left'),
        ('---\ninputs: "[[B]] p. 4, A.md"\n---\n', {"remove": "B"}, '"p. 4" would be left'),
        ("", {"add": "[[Nowhere]]"}, "names no file"),
        ("", {"add": "[[R]]"}, "cycle"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(vault, text, change, cause):
    vault.write(FILES | {"R.md": text})

    with pytest.raises(RefusedError, match=cause):
        vault.api.inputs("R", **change)

    assert vault.read("R.md") == text


@pytest.mark.parametrize(
    ("before", "added", "after"),
    [
        ("[]", "B", '["[[B]]"]'),
        ("[]", "B.md", '["[[B]]"]'),
        ("[]", "a.py", "[a.py]"),
        ("[a.py]", "B", '[a.py, "[[B]]"]'),
        ("[A]", "B", "[A, B]"),
        ("[A.md]", "B", "[A.md, B.md]"),
        ("[A.md]", "./B.md", "[A.md, ./B.md]"),
        ("[A.md]", "Clay", "[A.md, Sources/Clay.md]"),
        ('["[A](A.md)"]', "B", '["[A](A.md)", "[B](B.md)"]'),
    ],
)
def test_a_note_is_added_as_a_link_unless_the_list_has_another_style(vault, before, added, after):
    vault.write(FILES | {"a.py": "", "Sources/Clay.md": ""})
    vault.write({"R.md": f"---\ninputs: {before}\n---\n"})

    vault.api.inputs("R", add=added)

    assert vault.read("R.md") == f"---\ninputs: {after}\n---\n"


def test_a_property_with_a_meaning_of_its_own_is_not_added_to(vault):
    settings = 'input-properties = ["translation_of"]  # mine\n'
    note = '---\ntranslation_of: "[[A]]"\n---\n'
    vault.write(FILES | {"a.py": "", "R.md": note, "vaultdag.toml": settings})

    result = vault.api.inputs("R", add="a.py")

    assert [entry.resolved_path for entry in result.inputs["R.md"]] == ["A.md", "a.py"]
    assert vault.read("R.md") == note.replace('"\n', '"\ninputs:\n  - a.py\n')
    assert vault.read("vaultdag.toml") == settings.replace('"]', '", "inputs"]')


def test_adding_some_lines_says_that_the_whole_file_is_tracked(vault):
    vault.write({"a.py": "", "R.md": ""})

    added = vault.run("inputs", "R", "--add", "a.py#L40-L60", code=0)

    assert "the whole file a.py is tracked" in added.out
    assert "the whole file a.py is tracked" in vault.run("inputs", "R").out
