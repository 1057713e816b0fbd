import pytest
from support import canvas, declares, reads


def test_every_spelling_of_a_lost_note_follows_and_is_undone(vault):
    untouched = "`[[Old]]` [[Older]] [[Archive/Old]]"
    old_body = f"[[Old#Part|see]] ![[old]] [a](Old.md) [b][r] {untouched}\n\n[r]: Old.md"
    new_body = (
        f"[[New one#Part|see]] ![[New one]] [a](New%20one.md) [b][r] {untouched}\n\n"
        "[r]: New%20one.md"
    )
    vault.write({"New one.md": "# Part\n", "N.md": reads("[[Old]]", "Old.md", body=old_body)})
    vault.write({"B.canvas": canvas({"type": "file", "file": "Old.md"})})
    before = vault.everything()

    preview = vault.json("relink", "Old", "New one", "--dry-run")
    assert preview["links"] == 7
    assert vault.everything() == before

    vault.run("relink", "Old", "New one", code=0)
    assert vault.read("N.md") == reads("[[New one]]", "New one.md", body=new_body)
    assert '"New one.md"' in vault.read("B.canvas")

    vault.run("undo", code=0)
    assert vault.everything() == before


def test_the_new_notes_own_links_and_the_old_ones_anchors_stay(vault):
    vault.write({"Old.md": "# A\n[[#A]]\n", "New.md": "# A\nSee [[Old]]\n", "N.md": "[[Old#A]]\n"})

    relinked = vault.api.relink("Old", "New")
    again = vault.run("relink", "Old", "New", code=2)

    assert relinked.mentions == (("New.md", 2, "its own link"),)
    assert "but New.md itself" in again.err
    assert vault.read("Old.md") == "# A\n[[#A]]\n"
    assert vault.read("New.md") == "# A\nSee [[Old]]\n"
    assert vault.read("N.md") == "[[New#A]]\n"


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        (
            "S#Gone",
            "S#Unit prices",
            "[[S#gone|x]] [a](S.md#gone) [[S]]",
            "[[S#Unit prices|x]] [a](S.md#unit-prices) [[S]]",
        ),
        ("S#Gone", "S", "[[S#Gone|x]]", "[[S|x]]"),
        ("S#Hours", "T#Time", "[[S#Hours]] [[S#Unit prices]]", "[[T#Time]] [[S#Unit prices]]"),
        ("Lost", "T#Time", "[[Lost]]", "[[T#Time]]"),
        ("S#^gone", "T#^b", "![[S#^gone]]", "![[T#^b]]"),
        (
            "pot.png",
            "art/jar.png",
            "![[pot.png|200]] ![](pot.png)",
            "![[jar.png|200]] ![](jar.png)",
        ),
        ("Lost", "T", "| [[Lost\\|x]] |\n|-|", "| [[T\\|x]] |\n|-|"),
    ],
)
def test_parts_and_attachments(vault, old, new, before, after):
    vault.write({"S.md": "# Unit prices\n# Hours\n", "T.md": "# Time\nx ^b\n"})
    vault.write({"art/jar.png": b"1", "N.md": before})

    vault.run("relink", old, new, code=0)

    assert vault.read("N.md") == after


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Old", "Nowhere", "no note is called"),
        ("Old", "Down#Nope", "has no heading"),
        ("Old", "Down", "cycle"),
        ("Parts", "Down", '"#A", which Down.md does not have'),
        ("Unheard of", "Down", "nothing links to"),
        ("Down", "Down", "same place"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(vault, old, new, cause):
    vault.write({"N.md": reads("[[Old]]", body="[[Parts#A]]"), "Down.md": reads("[[N]]")})
    before = vault.everything()

    result = vault.run("relink", old, new, code=2)

    assert cause in result.err
    assert vault.everything() == before


def test_a_declared_key_is_relinked_to_a_key(vault):
    vault.write({"S.md": declares("new", "source"), "D.md": declares("d", "derived", "old")})

    vault.api.relink("old", "new")

    assert vault.read("D.md") == declares("d", "derived", "new")


def test_fixing_a_link_stales_no_reader_but_another_target_does(vault):
    vault.write({"A.md": "a\n", "B.md": "b\n", "N.md": "[[Lost]]\n"})
    vault.write({"R.md": reads("[[N]]"), "Q.md": reads("[[A]]")}).baseline()

    vault.api.relink("Lost", "A")
    assert vault.late() == set()

    vault.api.relink("A", "B")
    assert vault.late() == {"R.md", "Q.md"}


def test_accepted_findings_follow(vault):
    vault.write({"A.md": "a\n", "B.md": "b\n", "N.md": "[[A#Nope]]\n"})
    vault.api.accept()

    vault.api.relink("A", "B")

    assert vault.faults() == []
