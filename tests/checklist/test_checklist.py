"""The checklist: its lines, its ticks, and how `watch` keeps it."""

import subprocess
import time
from datetime import date

import pytest
from support import VAULTDAG, declares, reads

from vaultdag.checklist.debounce import Debouncer

CHECKLIST = f"Reviews/Checklist {date.today():%Y-%m}.md"
CONFIG = {"vaultdag.toml": 'checklist = "Reviews"'}


@pytest.fixture
def listed(vault):
    """A vault whose checklist has one line: R is stale, because S has changed."""
    vault.write(CONFIG | {"S.md": "ten\n", "R.md": reads("[[S]]")}).baseline()
    vault.write({"S.md": "eleven\n"})
    result = vault.json("checklist")
    assert result == {"reviewed": [], "added": ["R"], "path": CHECKLIST}
    return vault


def tick(vault, name=CHECKLIST):
    """Tick every line of a checklist, and return its new text."""
    vault.replace(name, "- [ ]", "- [x]")
    return vault.read(name)


def findings_outside(vault, path):
    return [finding for finding in vault.api.lint().findings if finding.path != path]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_a_line_names_the_note_and_quotes_the_change(listed):
    text = listed.read(CHECKLIST)

    assert "- [ ] [[R]]: [[S]] changed %% vaultdag " in text
    assert "  > ~~ten~~ ==eleven==\n" in text
    assert "cannot tell which passage" in text


def test_a_tick_is_a_review_once(listed):
    ticked = tick(listed)

    result = listed.api.checklist()
    assert result.reviewed == ("R",)
    assert listed.states() == {}
    assert listed.read(CHECKLIST) == ticked

    for text in ("ten\n", "eleven\n"):  # back to the very change that was ticked
        listed.api.review("R")
        listed.write({"S.md": text})
        result = listed.api.checklist()
        assert (result.reviewed, result.added) == ((), ("R",))


def test_a_tick_records_nothing_if_the_inputs_have_moved(listed):
    ticked = tick(listed)
    listed.write({"S.md": "twelve\n"})

    listed.run("checklist")

    assert listed.late() == {"R.md"}
    assert listed.read(CHECKLIST).startswith(ticked)
    assert listed.read(CHECKLIST).count("- [ ]") == 1


def test_a_tick_that_came_too_late_is_mentioned_once(listed):
    tick(listed)
    listed.write({"S.md": "changed once more"})

    first, second = listed.run("checklist").out, listed.run("checklist").out

    assert "Passed over 1 tick" in first
    assert "Passed over" not in second


def test_an_undone_review_is_not_recorded_again_on_any_machine(listed, monkeypatch, tmp_path):
    tick(listed)
    listed.run("nightly", ".")
    listed.run("undo")

    here = listed.api.checklist()
    monkeypatch.setenv("VAULTDAG_HOME", str(tmp_path))
    elsewhere = listed.api.checklist()

    assert (here.reviewed, here.added) == ((), ("R",))
    assert (elsewhere.reviewed, elsewhere.added) == ((), ())


def test_ticks_count_in_last_months_note_and_in_a_conflict_copy(listed):
    old = "Reviews/Checklist 2020-01.md"
    copy = "Reviews/Checklist 2020-01 (conflicted copy 2020-02-01).md"
    listed.rename(CHECKLIST, old)
    listed.write({copy: listed.read(old).replace("\n", "\r\n")})
    tick(listed, copy)

    result = listed.api.checklist()

    assert (result.reviewed, result.added) == (("R",), ())


def test_diffs_and_names_stay_text(listed):
    [task] = [line for line in listed.read(CHECKLIST).splitlines() if line.startswith("- [ ]")]
    ticked_task = task.replace("[ ]", "[x]")
    listed.write({"a [x] %%.md": reads("[[T]]"), "T.md": "t"})
    listed.api.review("a [x] %%")
    findings_before = findings_outside(listed, "T.md")
    listed.write({"T.md": f"```\n{ticked_task}\n%% [[Gone]] #tag\npassword: hunter2\n"})

    listed.run("checklist")
    second_run = listed.api.checklist()

    assert second_run.reviewed == ()
    assert "hunter2" not in listed.read(CHECKLIST)
    assert listed.read(CHECKLIST).count("%%") == 4
    assert findings_outside(listed, "T.md") == findings_before


def test_the_next_note_is_listed_in_the_same_run(vault):
    chain = {
        "A.md": declares("a", "source"),
        "B.md": declares("b", "derived", "a"),
        "C.md": declares("c", "leaf", "b"),
    }
    vault.write(CONFIG | chain).baseline()
    vault.replace("A.md", "prose", "new")
    vault.run("checklist")
    vault.replace("B.md", "prose", "revised")
    tick(vault)

    result = vault.api.checklist()

    assert (result.reviewed, result.added) == (("b",), ("c",))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("", "no checklist"),
        ('checklist = "../x"', "in the vault"),
        ('checklist = "Reviews"', "left alone"),
    ],
)
def test_a_bad_setting_or_someone_elses_note_is_refused(vault, config, message):
    vault.write({"S.md": "ten", "R.md": reads("[[S]]"), CHECKLIST: "my own"}).baseline()
    vault.write({"S.md": "9", "vaultdag.toml": config})

    err = vault.run("checklist", code=2).err

    assert message in err
    assert vault.read(CHECKLIST) == "my own"


def test_a_line_waits_for_quiet_and_each_further_one_for_longer():
    # The time of each round, and the token that the note's line would then have.
    rounds = [(0, "a"), (4, "b"), (8, "b"), (9, "b"), (10, "c"), (19, "c"), (20, "c")]
    now = 0
    debouncer = Debouncer(clock=lambda: now)

    added_at = []
    for now, token in rounds:
        added = set()
        if debouncer.poll("R.md", token):
            added.add("R.md")
            added_at.append(now)
        debouncer.end_round(added, queued={"R.md"})

    assert added_at == [9, 20]


def test_watch_records_ticks_and_adds_one_line_for_a_burst_of_saves(listed):
    command = [*VAULTDAG, "watch"]
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, cwd=listed.root, **streams) as watch:
        try:
            # Its first round adds lines without waiting.
            assert b"Watching" in watch.stderr.readline()
            tick(listed)
            wait_until(lambda: not listed.late())
            for number in range(4):
                listed.write({"S.md": f"draft {number}\n"})
                time.sleep(0.3)
            wait_until(lambda: "draft" in listed.read(CHECKLIST))
        finally:
            watch.terminate()

    assert listed.read(CHECKLIST).count("draft") == 1
    assert listed.read(CHECKLIST).count("draft 3") == 1


@pytest.mark.parametrize(
    ("box", "is_tick"),
    [("✓", True), ("✔️", True), ("✅", True), ("X", True), (" x", True), ("-", False), ("", False)],
)
def test_a_check_mark_is_a_tick_and_no_mark_doubles_the_line(listed, box, is_tick):
    listed.replace(CHECKLIST, "[ ]", f"[{box}]")

    result = listed.api.checklist()

    assert result.reviewed == (("R",) if is_tick else ())
    assert result.added == ()


@pytest.mark.parametrize(
    ("first", "second", "reviewed"),
    [("- [x]", " - [ ]", ("Q",)), ("- [ ]", "- [x]", ("R",)), ("- [x]", "", ("Q",))],
)
def test_on_joined_lines_a_tick_counts_only_for_its_own_note(vault, first, second, reviewed):
    vault.write(CONFIG | {"S.md": "ten", "Q.md": reads("[[S]]"), "R.md": reads("[[S]]")}).baseline()
    vault.write({"S.md": "eleven"}).run("checklist")
    header, one, two = vault.read(CHECKLIST).split("- [ ]")
    vault.write({CHECKLIST: header + first + one.splitlines()[0] + second + two})

    result = vault.api.checklist()

    assert (result.reviewed, result.added) == (reviewed, ())


def test_a_very_long_line_is_cut_around_its_change(vault):
    line = "clay and " * 25_000 + "{} " + "slip " * 43_000
    vault.write(CONFIG | {"S.md": line.format("ten"), "R.md": reads("[[S]]", body=line)}).baseline()
    vault.write({"S.md": line.format("eleven")})

    vault.run("checklist")

    assert "~~ten~~ ==eleven==" in vault.read(CHECKLIST)
    assert len(vault.read(CHECKLIST)) < 5000


@pytest.mark.parametrize("note", [CHECKLIST, "Health.md"])
def test_the_passage_to_look_at_is_quoted_with_its_shared_words_marked(vault, note):
    reader = reads("[[S]]", body="Unrelated.\n\nFire to *cone* [[Six]] with celadon.")
    vault.write(CONFIG | {"S.md": "Glazes\n", "R.md": reader}).baseline()
    vault.write({"S.md": "Glazes\n\nCeladon runs.\n"})

    vault.run("nightly", ".", "--report", "Health.md")

    assert r"- Line 6: Fire to \*cone\* \[\[Six\]\] with ==celadon==." in vault.read(note)
