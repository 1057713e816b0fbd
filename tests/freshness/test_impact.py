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
    assert rows(vault.write(NOTES), "S.md") == expected
    assert rows(vault.delete("S.md"), "S.md") == expected


def test_a_file_that_a_glob_would_match_has_its_readers(vault):
    assert rows(vault.write(NOTES), "data/next.csv") == [("Next.md", "input", 1)]


def test_a_deleted_declared_node_is_known_by_its_record(vault):
    vault.write({"File.md": declares("key", "source"), "R.md": reads("key")}).baseline().delete(
        "File.md"
    )
    assert rows(vault, "File.md") == [("R.md", "input", 1)]


def test_since_leaves_out_sections_that_did_not_change(vault):
    vault.write(NOTES).commit().replace("S.md", "one", "uno")
    assert rows(vault, since="HEAD") == [("OnA.md", "input", 1), ("Shows.md", "embed", 1)]
    assert 'no commit "--all"' in vault.run("impact", "--since=--all", code=2).err


def test_history_ranks_unreviewed_notes_by_commits_to_their_inputs(vault):
    vault.write(NOTES).commit().replace("S.md", "one", "1").replace(
        "OnA.md", "prose", "verse"
    ).commit()
    vault.replace("S.md", "two", "2").commit().api.review("OnB")
    assert [(lag.node, lag.commits) for lag in vault.api.history()] == []
    vault.replace("S.md", "1", "uno").commit().replace("S.md", "uno", "un").commit()
    assert [(lag.node, lag.commits) for lag in vault.api.history()] == [("OnA", 3)]


def test_git_knows_the_key_that_a_note_used_to_declare(vault):
    vault.write({"File.md": declares("key", "source"), "R.md": reads("key")}).commit()
    assert rows(vault.replace("File.md", "key", "other"), since="HEAD") == [("R.md", "input", 1)]
    assert rows(vault.delete("File.md"), "File.md") == [("R.md", "input", 1)]
