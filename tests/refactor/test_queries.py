"""`mv`, `relink` and `rm`, for the references in bases, Dataview queries and vaultdag.toml."""

import pytest
from support import reads

NOTES = {"Books/Emma.md": "#toread/soon [[Ann]]\n", "Ann.md": "x\n", "Bo.md": "y\n"}
QUERIES = {
    "B.base": (
        "filters:\r\n  and:\r\n"
        '    - file.inFolder("Books") || file.path.startsWith("Books/E") # mine\r\n'
        "    - '!file.hasTag(''#toread/soon'') && author == link(\"Ann\")'\r\n"
        '    - file.name == "Ann" || file.path == "Books/Emma.md"\r\n'
    ),
    "Q.md": '> ```dataview\n> LIST FROM ("Books/" or "Books/Emma") and #toread and [[Ann|her]]',
    "vaultdag.toml": (
        'retired = \'file.folder == "Books" && file.hasTag("toread")\'\n'
        "[[check]]\nname = 'a'\nwhere = 'file.inFolder(\"Books\")' # mine\n"
        'assert = ["file.hasTag(\\"toread\\")", """\nfile.hasLink("Ann")"""]\n'
        "[check.properties]\nowner = { links-to = 'file.name != \"Ann\"' }\n"
    ),
}


@pytest.mark.parametrize(
    ("command", "old", "new"),
    [
        (("mv", "Books", "Old/Books"), "Books", "Old/Books"),
        (("mv", "Books/Emma.md", "Books/Em.md"), "Emma", "Em"),
        (("mv", "Ann.md", "Ann Lee.md"), "Ann", "Ann Lee"),
        (("mv", "#toread", "#next"), "toread", "next"),
        (("relink", "Ann", "Bo"), "Ann", "Bo"),
    ],
)
def test_references_are_rewritten_and_not_listed(vault, command, old, new):
    vault.write(NOTES | QUERIES)

    result = vault.json(*command)

    for path, text in QUERIES.items():
        assert (vault.root / path).read_bytes().decode() == text.replace(old, new)
    assert result["mentions"] == []


def test_what_is_computed_is_listed_and_left(vault):
    base = (
        'formulas:\n  a: file.inFolder("Books/" + year)\n  b: file.inFolder("Bo" + "oks")\n'
        '  c: file.folder.startsWith("Books")\n'
    )
    vault.write(NOTES | {"B.base": base, "Bookshops/A.md": "z"})

    result = vault.json("mv", "Books", "Library")

    assert vault.read("B.base") == base
    assert [mention["line"] for mention in result["mentions"]] == [2, 3, 4]


def test_a_link_stays_on_its_note_when_a_namesake_arrives(vault):
    vault.write({"People/Ann.md": "x", "Bo.md": "y", "B.base": 'filters: link("Ann")\n'})

    vault.run("mv", "Bo.md", "Ann.md")

    assert vault.read("B.base") == 'filters: link("People/Ann")\n'


def test_a_checks_view_follows_its_base_and_its_name(vault):
    base = "views:\n- name: Read\n- name: Done\n"
    vault.write({"B.base": base, "vaultdag.toml": "[[check]]\nname = 'a'\nwhere = 'B.base#Read'\n"})

    vault.run("mv", "B.base", "C.base")
    vault.run("relink", "C.base#Read", "C.base#Done")

    assert "where = 'C.base#Done'" in vault.read("vaultdag.toml")


def test_a_rewritten_base_makes_no_reader_stale(vault):
    vault.write(NOTES | QUERIES | {"R.md": reads("[[B.base]]", "[[Q]]")}).baseline()

    vault.run("mv", "Books", "Library")
    vault.run("mv", "#toread", "#next")

    assert vault.late() == set()


@pytest.mark.parametrize("holder", QUERIES)
@pytest.mark.parametrize("path", ["Ann.md", "Books"])
def test_rm_refuses_what_a_query_names(vault, holder, path):
    vault.write({"Books/Emma.md": "x", "Ann.md": "y", holder: QUERIES[holder]})

    result = vault.run("rm", path, code=2)

    assert f"still used by {holder}" in result.err


def test_rm_takes_a_note_out_of_a_queried_folder(vault):
    vault.write({"Books/Emma.md": "x", "B.base": 'filters: file.inFolder("Books")'})

    vault.run("rm", "Books/Emma.md", code=0)

    assert not (vault.root / "Books/Emma.md").exists()
