"""The `retired` setting."""

import pytest
from support import reads

SETTING = """retired = 'status == "superseded"'\n"""


def test_a_note_leaves_and_rejoins_the_queue_by_its_property(vault):
    vault.write({"vaultdag.toml": SETTING, "S.md": "one", "A.md": reads("[[S]]")}).baseline()
    vault.write({"S.md": "two"})

    vault.write({"A.md": reads("[[S]]", extra="status: superseded\n")})
    while_retired = vault.states()
    vault.replace("A.md", "superseded", "active")

    assert while_retired == {}
    assert vault.states()["A"] == "stale"


def test_a_filter_follows_an_edit_to_another_note_that_it_reads(vault):
    vault.write({"vaultdag.toml": "retired = 'project.asFile().properties.done'", "P.md": "x"})
    vault.write({"S.md": "one", "A.md": reads("[[S]]", extra='project: "[[P]]"\n')}).baseline()
    before = vault.write({"S.md": "two"}).states()

    vault.write({"P.md": "---\ndone: true\n---\n"})

    assert before["A"] == "stale"
    assert vault.states() == {}


@pytest.mark.parametrize("command", ["stale", "lint"])
@pytest.mark.parametrize(
    "value",
    ["'due < today()'", "'file.mtime > due'", "'status =='", "'plugin()'", "'formula.old'", "true"],
)
def test_a_filter_that_is_faulty_or_reads_the_clock_is_refused(vault, command, value):
    vault.write({"vaultdag.toml": f"retired = {value}", "A.md": "x"})

    result = vault.run(command, code=2)

    assert 'vaultdag.toml: "retired"' in result.err


@pytest.mark.parametrize("status", ["superseded", "[Archived]", "Superseded by ADR 7"])
def test_init_suggests_a_setting_that_retires_stale_notes_with_a_final_status(vault, status):
    old = reads("[[S]]", extra=f"status: {status}\n")
    vault.history({"S.md": "one", "Old.md": old, "New.md": reads("[[S]]")}, {"S.md": "two"})

    suggestion = vault.json("init")["retired"]
    vault.write({"vaultdag.toml": f"retired = '{suggestion}'"})

    assert vault.late() == {"New.md"}


@pytest.mark.parametrize("status", ["superseded", "[Archived]", '["Superseded by Ann\'s"]'])
def test_the_setting_that_init_prints_can_be_pasted(vault, status):
    old = reads("[[S]]", extra=f"status: {status}\n")
    vault.history({"S.md": "one", "Old.md": old, "New.md": reads("[[S]]")}, {"S.md": "two"})

    printed = vault.run("init").out
    [advice] = [line for line in printed.splitlines() if "1 stale note may need no more" in line]
    vault.write({"vaultdag.toml": advice.partition("vaultdag.toml: ")[2]})

    assert vault.late() == {"New.md"}


def test_a_filter_that_reaches_a_files_time_by_a_computed_name_is_refused(vault):
    setting = """retired = '[file][0]["m" + "time"] > due'"""
    vault.write({"vaultdag.toml": setting, "S.md": "one", "A.md": reads("[[S]]")})

    result = vault.run("stale", code=2)

    assert "it reads a file's size or times" in result.err


@pytest.mark.parametrize("word", ["\u201cold\u201d", "\u2018old\u2019", "\u201eold\u201c"])
def test_a_word_in_curly_quotes_does_not_retire_every_note_without_a_status(vault, word):
    vault.write({"vaultdag.toml": f"retired = 'status == {word}'", "A.md": "x"})

    result = vault.run("stale", code=2)

    assert "straight quotes" in result.err
