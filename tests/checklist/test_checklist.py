import subprocess
import time
from datetime import date

import pytest
from support import VAULTDAG, declares, reads

from vaultdag.checklist import debounce as patience

LIST = f"Reviews/Checklist {date.today():%Y-%m}.md"


@pytest.fixture
def listed(vault):
    vault.write(
        {"vaultdag.toml": 'checklist = "Reviews"', "S.md": "ten\n", "R.md": reads("[[S]]")}
    ).baseline()
    assert vault.write({"S.md": "eleven\n"}).json("checklist") == {
        "reviewed": [],
        "added": ["R"],
        "path": LIST,
    }
    return vault


def tick(vault, name=LIST):
    return vault.replace(name, "- [ ]", "- [x]").read(name)


def test_a_tick_is_a_review_once(listed):
    assert "- [ ] [[R]]: [[S]] changed %% vaultdag " in listed.read(
        LIST
    ) and "  > +eleven" in listed.read(LIST)
    ticked = tick(listed)
    assert listed.api.checklist().reviewed == ("R",)
    assert (listed.states(), listed.read(LIST)) == ({}, ticked)
    for text in ("ten\n", "eleven\n"):  # back to the very change that was ticked
        listed.api.review("R")
        listed.write({"S.md": text})
        assert listed.api.checklist()[:2] == ((), ("R",))


def test_a_tick_records_nothing_if_the_inputs_have_moved(listed):
    ticked = tick(listed)
    listed.write({"S.md": "twelve\n"}).run("checklist")
    assert listed.late() == {"R.md"}
    assert listed.read(LIST).startswith(ticked) and listed.read(LIST).count("- [ ]") == 1


def test_an_undone_review_is_not_recorded_again_on_any_machine(listed, monkeypatch, tmp_path):
    tick(listed)
    listed.run("nightly", ".")
    listed.run("undo")
    assert listed.api.checklist()[:2] == ((), ("R",))
    monkeypatch.setenv("VAULTDAG_HOME", str(tmp_path))
    assert listed.api.checklist()[:2] == ((), ())


def test_ticks_count_in_last_months_note_and_in_a_conflict_copy(listed):
    copy = "Reviews/Checklist 2020-01 (conflicted copy 2020-02-01).md"
    listed.rename(LIST, "Reviews/Checklist 2020-01.md").write(
        {copy: listed.read("Reviews/Checklist 2020-01.md").replace("\n", "\r\n")}
    )
    tick(listed, copy)
    assert listed.api.checklist()[:2] == (("R",), ())


def test_diffs_and_names_stay_text(listed):
    line = listed.read(LIST).splitlines()[5].replace("[ ]", "[x]")
    listed.write({"a [x] %%.md": reads("[[T]]"), "T.md": "t"}).api.review("a [x] %%")
    findings = listed.api.lint().findings
    listed.write({"T.md": f"```\n{line}\n%% [[Gone]] #tag\npassword: hunter2\n"}).run("checklist")
    assert listed.api.checklist().reviewed == () and "hunter2" not in listed.read(LIST)
    assert listed.read(LIST).count("%%") == 4
    assert [f for f in listed.api.lint().findings if f.path != "T.md"] == [
        f for f in findings if f.path != "T.md"
    ]


def test_the_next_note_is_listed_in_the_same_run(vault):
    files = {
        "A.md": declares("a", "source"),
        "B.md": declares("b", "derived", "a"),
        "C.md": declares("c", "leaf", "b"),
    }
    vault.write(files | {"vaultdag.toml": 'checklist = "Reviews"'}).baseline().replace(
        "A.md", "prose", "new"
    ).run("checklist")
    tick(vault.replace("B.md", "prose", "revised"))
    assert vault.api.checklist()[:2] == (("b",), ("c",))


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("", "no checklist"),
        ('checklist = "../x"', "in the vault"),
        ('checklist = "Reviews"', "left alone"),
    ],
)
def test_refusals(vault, config, cause):
    vault.write({"S.md": "ten", "R.md": reads("[[S]]"), LIST: "my own"}).baseline().write(
        {"S.md": "9", "vaultdag.toml": config}
    )
    assert cause in vault.run("checklist", code=2).err
    assert vault.read(LIST) == "my own"


def test_a_line_waits_for_quiet_and_each_further_one_for_longer(monkeypatch):
    clock, waiting = [0], patience.Patience()
    monkeypatch.setattr(patience.time, "monotonic", lambda: clock[0])
    answers = []
    for clock[0], token in (
        (0, "a"),
        (4, "b"),
        (8, "b"),
        (9, "b"),
        (10, "c"),
        (19, "c"),
        (20, "c"),
    ):
        answers.append(waiting.is_quiet("R.md", token))
        waiting.end_round({"R.md"} if answers[-1] else set(), {"R.md"})
    assert answers == [False, False, False, True, False, False, True]


def test_watch_records_ticks_and_adds_one_line_for_a_burst_of_saves(listed):
    def soon(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.1)

    with subprocess.Popen(
        [*VAULTDAG, "watch"], cwd=listed.root, stdout=subprocess.DEVNULL
    ) as watch:
        try:
            tick(listed)
            soon(lambda: not listed.late())
            for number in range(4):
                listed.write({"S.md": f"draft {number}\n"})
                time.sleep(0.3)
            soon(lambda: "draft" in listed.read(LIST))
        finally:
            watch.terminate()
    assert listed.read(LIST).count("draft") == listed.read(LIST).count("draft 3") == 1
