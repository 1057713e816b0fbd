from support import declares, reads

NOTES = {
    "S.md": "# A\none\n# B\ntwo\n",
    "OnA.md": reads("[[S#A]]"),
    "OnB.md": reads("[[S#B]]"),
    "Next.md": reads("[[OnB]]", "data/*.csv"),
    "Shows.md": "![[S]]",
}


def rows(vault, *paths, **options):
    return [(row.path, row.via, row.depth) for row in vault.api.impact(*paths, **options)]


def test_inputs_go_to_any_depth_and_embeds_one_step(vault):
    expected = [
        ("OnA.md", "input", 1),
        ("OnB.md", "input", 1),
        ("Shows.md", "embed", 1),
        ("Next.md", "input", 2),
    ]
    vault.write(NOTES)
    assert rows(vault, "S.md") == expected

    vault.delete("S.md")
    assert rows(vault, "S.md") == expected


def test_a_file_that_a_glob_would_match_has_its_readers(vault):
    vault.write(NOTES)

    assert rows(vault, "data/next.csv") == [("Next.md", "input", 1)]


def test_a_deleted_declared_node_is_known_by_its_record(vault):
    vault.write({"File.md": declares("key", "source"), "R.md": reads("key")}).baseline()

    vault.delete("File.md")

    assert rows(vault, "File.md") == [("R.md", "input", 1)]


def test_since_leaves_out_sections_that_did_not_change(vault):
    vault.write(NOTES).commit()

    vault.replace("S.md", "one", "uno")

    assert rows(vault, since="HEAD") == [("OnA.md", "input", 1), ("Shows.md", "embed", 1)]


def test_since_never_takes_its_commit_for_an_option(vault):
    vault.write(NOTES).commit()

    result = vault.run("impact", "--since=--all", code=2)

    assert 'cannot find the commit "--all"' in result.err


def test_history_ranks_unreviewed_notes_by_commits_to_their_inputs(vault):
    vault.write(NOTES).commit()
    vault.replace("S.md", "one", "1").replace("OnA.md", "prose", "verse").commit()
    vault.replace("S.md", "two", "2").commit()
    vault.api.review("OnB")
    assert vault.api.history() == []

    vault.replace("S.md", "1", "uno").commit()
    vault.replace("S.md", "uno", "un").commit()
    assert [(late.node, late.commits) for late in vault.api.history()] == [("OnA", 3)]


def test_git_knows_the_key_that_a_note_used_to_declare(vault):
    vault.write({"File.md": declares("key", "source"), "R.md": reads("key")}).commit()

    vault.replace("File.md", "key", "other")
    assert rows(vault, since="HEAD") == [("R.md", "input", 1)]

    vault.delete("File.md")
    assert rows(vault, "File.md") == [("R.md", "input", 1)]


def test_history_as_json_names_each_late_note_and_its_inputs(vault):
    vault.history({"S.md": "one", "a/R.md": reads("[[S]]")}, {"S.md": "two"}, {"S.md": "three"})

    history = vault.json("stale", "--history")["history"]

    assert history == [{"node": "a/R", "path": "a/R.md", "commits": 2, "inputs": ["S"]}]
