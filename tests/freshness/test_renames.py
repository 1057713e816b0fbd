"""Reviews follow renames that were made elsewhere, and never pass to the wrong note."""

from support import reads

CHAIN = {
    "Tide.md": "low\n",
    "Plan.md": reads("[[Tide]]", body="sail"),
    "Trip.md": reads("[[Plan]]", body="pack"),
}


def test_renames_keep_reviews_of_readers_sections_and_attachments(vault):
    vault.write({"S.md": "# A\n1\n# B\n2", "a.pdf": b"\0", "R.md": reads("[[S#A]]", "[[a.pdf]]")})
    vault.baseline()

    vault.replace("S.md", "2", "3")
    vault.rename("S.md", "x/T.md")
    vault.rename("a.pdf", "b.pdf")
    vault.rename("R.md", "Q.md")
    vault.write({"Q.md": reads("[[T#a]]", "[[b.pdf]]")})

    assert vault.states() == {}


def test_in_doubt_a_note_is_new(vault):
    vault.write(CHAIN).baseline()

    vault.rename("Trip.md", "One.md")
    vault.write({"Two.md": CHAIN["Trip.md"]})

    assert vault.states() == {"One": "new", "Two": "new"}


def test_swapping_names_does_not_pass_a_review_to_the_wrong_note(vault):
    vault.write({"S.md": "1", "A.md": reads("[[S]]", body="a"), "B.md": reads("[[S]]", body="b")})
    vault.baseline()
    vault.write({"S.md": "2"})
    vault.api.review("A")

    vault.rename("A.md", "T.md")
    vault.rename("B.md", "A.md")
    vault.rename("T.md", "B.md")

    assert vault.states()["A"] == "stale"


def test_a_note_broken_and_renamed_at_once_is_reported_and_loses_nothing(vault):
    vault.write(CHAIN).baseline()
    vault.write({"Plan.md": reads("[[Tide]]", body="reef")})

    vault.rename("Trip.md", "Voyage.md")
    vault.replace("Voyage.md", "inputs", "a: b: c\ninputs")
    vault.baseline()

    assert vault.states() == {"Voyage": "unreadable"}

    vault.write({"Voyage.md": CHAIN["Trip.md"]})

    assert vault.causes("Voyage") == {"Plan": "content"}


def test_a_reader_renamed_as_it_loses_its_inputs_does_not_drop_out(vault):
    vault.write(CHAIN).baseline()

    vault.delete("Trip.md")
    vault.write({"Voyage.md": "pack"})

    assert vault.states() == {"Voyage": "stale"}


def test_a_note_moved_to_a_deleted_notes_path_stays_new(vault):
    vault.write(CHAIN).baseline()
    vault.delete("Trip.md")
    vault.write({"Walk.md": reads("[[Plan]]")})

    vault.api.move("Walk.md", "Trip.md")

    assert vault.states() == {"Trip": "new"}
