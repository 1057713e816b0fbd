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
        ("inputs:\n  - A\n  - B  # why\n  - C\n", "inputs:\n  - A\n  - C\n"),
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
        ("---\na: b: c\n---\n", {"add": "A"}, "mend its properties first"),
        ("", {"remove": "A"}, "is not an input of R.md"),
        ("", {"add": "[[Nowhere]]"}, "names no file"),
        ("", {"add": "[[R]]"}, "cycle"),
    ],
)
def test_an_edit_that_makes_no_sense_is_refused(vault, text, change, cause):
    vault.write(FILES | {"R.md": text})

    with pytest.raises(RefusedError, match=cause):
        vault.api.inputs("R", **change)

    assert vault.read("R.md") == text
