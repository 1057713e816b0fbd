import shlex

import pytest
from support import reads

from vaultdag import RefusedError, UsageError

LINES = "".join(f"line {number}\n" for number in range(12))


@pytest.fixture
def shared(vault):
    """A vault in which A and B read S, B also reads T, and both sources have changed."""
    vault.write({"S.md": "one\n", "T.md": "one\n", "A.md": reads("[[S]]")})
    vault.write({"B.md": reads("[[S]]", "[[T]]")}).baseline()
    return vault.write({"S.md": "two\n", "T.md": "two\n"})


def find_change(vault, name):
    return next(change for change in vault.api.changes() if change.input == name)


def list_subjects(vault, name):
    return [commit.subject for commit in find_change(vault, name).commits]


def save(vault, subject, files=None):
    """Commit with a subject, and tag the commit with it."""
    vault.write(files or {}).git("add", "-A").git("commit", "-m", subject).git("tag", subject)


def start(vault, entry="[[S]]", files=None):
    vault.write({"R.md": reads(entry), **(files or {"S.md": LINES})}).baseline().commit()


def test_each_changed_input_is_listed_once_and_has_no_commits_without_git(shared):
    changes = shared.json("stale", "--by-change")["changes"]

    listed = {change["input"]: (sorted(change["notes"]), change["commits"]) for change in changes}
    assert listed == {"S": (["A.md", "B.md"], []), "T": (["B.md"], [])}


@pytest.mark.parametrize("name", ["S", "S.md", "[[S]]", "s"])
def test_reviewing_an_input_leaves_other_causes(shared, name):
    result = shared.run("review", "--input", name, code=0)

    assert "A, B: S changed" in result.out
    assert (shared.late(), shared.causes("B")) == ({"B.md"}, {"T": "content"})


def test_reviewing_an_input_keeps_the_date_and_does_not_pass_on_the_notes_own_edit(shared):
    before = shared.replace("B.md", "prose", "other words").json("why", "B")

    shared.run("review", "--input", "S", "B", "--today", "2099-01-01", code=0)

    after = shared.json("why", "B")
    assert (after["reviewed"], after["revised"]) == (before["reviewed"], True)
    assert shared.late() == {"A.md", "B.md"}


def test_a_token_serves_for_one_note_after_another_until_the_input_moves(shared):
    seen = find_change(shared, "S").seen
    shared.api.review("A", input="S", seen=seen)
    shared.write({"S.md": "three\n"})

    with pytest.raises(RefusedError):
        shared.api.review("B", input="S", seen=seen)
    shared.write({"S.md": "two\n"}).api.review("B", input="S", seen=seen)

    assert shared.causes("B") == {"T": "content"}


def test_a_token_does_not_cover_a_note_that_listed_the_input_afterwards(shared):
    seen = find_change(shared, "T").seen
    shared.write({"A.md": reads("[[S]]", "[[T]]")})

    with pytest.raises(RefusedError):
        shared.api.review(input="T", seen=seen)


@pytest.mark.parametrize("command", [("why", "A"), ("stale", "--by-change")])
def test_an_input_that_moved_after_it_was_shown_is_refused_once(shared, command):
    shared.run(*command)
    shared.write({"S.md": "three\n"})

    refusal = shared.run("review", "--input", "S", code=2)
    shared.run("review", "--input", "S", code=0)

    assert "+three" in refusal.err
    assert shared.late() == {"B.md"}


def test_reviewing_one_input_still_guards_the_others_that_were_shown(shared):
    shared.run("why", "B")
    shared.run("review", "--input", "S", code=0)

    shared.write({"T.md": "three\n"}).run("review", "B", code=2)

    assert shared.late() == {"B.md"}


def test_a_missing_and_a_removed_input_can_each_be_reviewed(shared):
    shared.delete("T.md").write({"A.md": reads()})

    shared.run("review", "--input", "T", code=0)
    shared.run("review", "--input", "S", code=0)

    assert shared.states() == {}


def test_an_input_that_is_unknown_or_not_the_notes_is_an_error(shared):
    with pytest.raises(UsageError, match="no changed input"):
        shared.api.review(input="Nothing")
    with pytest.raises(UsageError, match="not an input of A"):
        shared.api.review("A", input="T")


def test_the_suggested_command_reviews_only_the_notes_that_were_listed(shared):
    text = shared.run("stale", "A.md", "--by-change").out
    _, _, command = text.partition("up to date: vaultdag ")

    shared.run(*shlex.split(command), code=0)

    assert (shared.late(), set(shared.causes("B"))) == ({"B.md"}, {"S", "T"})


def test_a_reason_and_an_agents_mark_last_until_the_next_review(shared):
    shared.api.review(input="S", reason="only a counter", by_agent=True)
    marked = shared.json("why", "B")
    text = shared.run("why", "B").out

    shared.api.review("B")

    assert (marked["reason"], marked["agent"]) == ("only a counter", True)
    assert "only a counter" in text and "agent" in text
    assert (shared.json("why", "B")["reason"], shared.json("why", "B")["agent"]) == (None, False)


def test_every_commit_behind_a_change_must_be_named(vault):
    start(vault)
    save(vault, "first", {"S.md": LINES + "a\n"})
    save(vault, "second", {"S.md": LINES + "b\n"})

    assert list_subjects(vault, "S") == ["second", "first"]
    assert vault.api.review(commits="second").reviewed == ()
    assert vault.api.review(commits=["first", "second"]).reviewed == ("R",)


def test_a_commit_does_not_cover_an_uncommitted_edit(vault):
    start(vault)
    save(vault, "first", {"S.md": LINES + "a\n"})

    result = vault.write({"S.md": LINES + "b\n"}).run("review", "--commit", "HEAD", code=0)

    assert "Still to review in R: S changed" in result.err
    assert (vault.late(), list_subjects(vault, "S")) == ({"R.md"}, ["first"])


def test_a_reviewed_text_that_git_never_had_proves_nothing(vault):
    start(vault)
    vault.write({"S.md": "a draft\n"}).baseline()
    save(vault, "first", {"S.md": LINES + "a\n"})

    assert vault.api.review(commits=["first", "first~"]).reviewed == ()


def test_a_rename_is_not_behind_a_change_and_hides_nothing_that_is(vault):
    start(vault)
    save(vault, "before", {"S.md": LINES + "a\n"})
    vault.api.move("S.md", "Z.md")
    save(vault, "rename")
    save(vault, "after", {"Z.md": LINES + "a\nb\n"})

    assert list_subjects(vault, "Z") == ["after", "before"]
    assert vault.api.review(commits="after").reviewed == ()
    assert vault.api.review(commits=["before", "after"]).reviewed == ("R",)


def test_only_commits_to_the_section_that_is_read_count(vault):
    source = "# A\n\n{}\n\n# B\n\n{}\n".format
    start(vault, "[[S#A]]", {"S.md": source(1, 1)})
    save(vault, "inside", {"S.md": source(2, 1)})
    save(vault, "outside", {"S.md": source(2, 2)})

    assert vault.api.review(commits="outside").reviewed == ()
    assert vault.api.review(commits="inside").reviewed == ("R",)


def test_a_glob_needs_the_commits_of_every_member_that_came_went_or_changed(vault):
    start(vault, "d/*.md", {"d/a.md": "a\n", "d/b.md": "b\n"})
    save(vault, "edit", {"d/a.md": "aa\n"})
    save(vault, "add", {"d/c.md": "c\n"})
    save(vault.delete("d/b.md"), "delete")

    assert list_subjects(vault, "d/*.md") == ["delete", "add", "edit"]
    assert vault.api.review(commits=["edit", "add"]).reviewed == ()
    assert vault.api.review(commits=["edit", "add", "delete"]).reviewed == ("R",)


def test_the_commit_that_deleted_an_input_is_behind_it(vault):
    start(vault)
    save(vault.delete("S.md"), "delete")

    assert vault.api.review(commits="delete").reviewed == ("R",)


def branch_and_edit_both_ends(vault):
    start(vault)
    vault.git("switch", "-c", "branch")
    save(vault, "side", {"S.md": "top\n" + LINES})
    vault.git("switch", "main")
    save(vault, "trunk", {"S.md": LINES + "bottom\n"})


def test_a_clean_merge_adds_nothing_to_the_commits_that_it_joins(vault):
    branch_and_edit_both_ends(vault)
    vault.git("merge", "branch", "-m", "merge")

    assert vault.api.review(commits=["HEAD", "trunk"]).reviewed == ()
    assert vault.api.review(commits=["side", "trunk"]).reviewed == ("R",)


def test_a_merge_that_makes_an_edit_of_its_own_must_be_named(vault):
    branch_and_edit_both_ends(vault)
    vault.git("merge", "--no-commit", "branch").replace("S.md", "line 5", "slipped in")
    save(vault, "merge")

    assert vault.api.review(commits=["side", "trunk"]).reviewed == ()
    assert vault.api.review(commits=["side", "trunk", "merge"]).reviewed == ("R",)


def test_a_branch_that_began_before_the_review_brings_only_its_own_commits(vault):
    branch_and_edit_both_ends(vault)
    save(vault.baseline(), "review")
    vault.git("merge", "branch", "-m", "merge")

    assert list_subjects(vault, "S") == ["side"]
    assert vault.api.review(commits="side").reviewed == ("R",)


def test_an_edit_on_a_branch_is_followed_through_a_rename_on_the_other(vault):
    start(vault)
    vault.git("switch", "-c", "branch")
    save(vault, "side", {"S.md": "top\n" + LINES})
    vault.git("switch", "main").api.move("S.md", "Z.md")
    save(vault, "rename")
    vault.git("merge", "branch", "-m", "merge")

    assert list_subjects(vault, "Z") == ["side"]


def test_an_unknown_commit_is_an_error(vault):
    start(vault)

    result = vault.run("review", "--commit", "nonsense", code=2)

    assert "nonsense" in result.err


def test_a_merge_is_clean_though_both_branches_share_an_edit(vault):
    branch_and_edit_both_ends(vault)
    save(vault.replace("S.md", "line 5", "fixed"), "fix")
    vault.git("switch", "branch").git("cherry-pick", "fix").git("switch", "main")
    vault.git("merge", "branch", "-m", "merge")

    assert sorted(list_subjects(vault, "S")) == ["fix", "fix", "side", "trunk"]


def test_a_note_is_said_to_stay_only_while_something_upstream_is_still_unreviewed(vault):
    vault.write({"S.md": "one\n", "T.md": "one\n", "A.md": reads("[[S]]", "[[T]]")})
    vault.write({"Between.md": reads("[[A]]"), "B.md": reads("[[S]]", "[[Between]]")}).baseline()

    vault.write({"S.md": "two\n"})
    settled = vault.api.review(input="S")
    states = vault.states()
    vault.write({"S.md": "three\n", "T.md": "two\n"})
    unsettled = vault.api.review(input="S")

    assert (settled.waiting, states) == ({}, {})
    assert unsettled.waiting == {"B": ["Between"]}
    assert vault.states()["B"] == "waiting"


def test_a_commit_is_printed_with_its_hash_date_subject_and_author(vault):
    start(vault)
    vault.write({"S.md": "two\n"})
    vault.git("commit", "-am", "Raise it", "--date=2031-04-09T12:00Z", "--author=Ann <a@b.test>")
    [commit] = find_change(vault, "S").commits

    printed = vault.run("stale", "--by-change", code=1).out

    assert f"\n  {commit.hash[:8]} 2031-04-09 Raise it (Ann)\n" in printed
