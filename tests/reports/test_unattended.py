import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import MARKERS, VAULTDAG, reads

NOTES = {
    ".obsidian/app.json": "{}",
    "Tide.md": "private words",
    "Plan.md": reads("[[Tide]]", body="[[Gone]]"),
    "Alone.md": "",
}


def test_an_item_is_told_once_and_again_only_after_it_has_cleared(vault):
    vault.write(NOTES).baseline()

    def night():
        return vault.run("nightly", ".").out

    assert "Gone" in night()
    assert (
        vault.replace("Plan.md", "[[Gone]]", "moved\n[[Gone]]").run("nightly", ".", code=0).out
        == ""
    )
    vault.write({"Gone.md": "", "Tide.md": "private thoughts"})
    assert "stale    Plan" in (mail := night())
    assert "private" not in mail
    vault.delete("Gone.md")
    assert "Gone" in (mail := night())
    assert "stale" not in mail
    vault.api.review("Plan")
    vault.write({"Tide.md": "second thoughts"})
    assert "stale" in night()


def test_a_missing_or_emptied_vault_is_an_error_and_keeps_its_state(vault):
    vault.write(NOTES).run("nightly", ".", code=1)
    for name in ("Tide.md", "Plan.md", "Alone.md"):
        vault.delete(name)
    result = vault.write({"../other/N.md": "[[No]]"}).run(
        "nightly", "../lost", ".", "../other", code=2
    )
    assert ("lost" in result.err, "no notes" in result.err, '"No"' in result.out) == (
        True,
        True,
        True,
    )
    assert vault.write(NOTES).run("nightly", ".", code=0).out == ""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_nothing_counts_as_told_until_it_is_written(vault):
    with open("/dev/full", "w") as full:
        assert (
            subprocess.run([*VAULTDAG, "nightly", vault.write(NOTES).root], stdout=full).returncode
            == 2
        )
    assert "Gone" in vault.run("nightly", ".", code=1).out


def test_overlapping_runs_in_crons_environment_tell_it_once(vault):
    vault.write({"Grès.md": "[[粘土]]"})
    bare = {"LC_ALL": "C", "HOME": str(vault.root.parent)}
    if os.name == "nt":
        bare |= {
            name: os.environ[name]
            for name in ("PYTHONPATH", "SYSTEMROOT", "VAULTDAG_HOME")
            if name in os.environ
        }

    def night(_):
        return subprocess.run(
            [*VAULTDAG, "nightly", vault.root], env=bare, capture_output=True
        ).stdout.decode()

    with ThreadPoolExecutor(3) as pool:
        assert "".join(pool.map(night, range(3))).count("粘土") == 1


def test_nightly_writes_only_when_asked(vault):
    before = vault.write(NOTES | {"Map.md": MARKERS}).everything()
    vault.run("nightly", ".")
    assert vault.everything() == before
    vault.run("nightly", ".", "--write-diagrams", "--report", "Health.md", code=0)
    assert ("Tide --> Plan" in vault.read("Map.md"), "[[Plan]]" in vault.read("Health.md")) == (
        True,
        True,
    )


def test_watch_tells_what_appeared_and_cleared_and_rides_out_a_save_by_rename(vault):
    vault.write({"A.md": "", "B.md": "[[A]]"})
    with subprocess.Popen(
        [*VAULTDAG, "watch", "--json"], cwd=vault.root, stdout=subprocess.PIPE
    ) as process:

        def news():
            event = json.loads(process.stdout.readline())
            return [
                [finding["path"] for finding in event[side]["findings"]]
                for side in ("appeared", "cleared")
            ]

        try:
            assert news() == [[], []]
            vault.rename("A.md", "A.md~").write({"A.md": "[[New]]"}).delete("A.md~")
            assert news() == [["A.md"], []]
            vault.write({"New.md": ""})
            assert news() == [[], ["A.md"]]
        finally:
            process.kill()


@pytest.mark.parametrize("left", [{}, {".vaultdag/.reviews.jsonl.icloud": ""}])
def test_a_ledger_that_vanishes_is_an_error_until_it_is_back(vault, left):
    vault.write({"A.md": "1", "B.md": reads("[[A]]")}).baseline().run("nightly", ".", code=0)
    ledger = vault.read(name := ".vaultdag/reviews.jsonl")
    vault.delete(name).write(left)
    assert all(name in vault.run("nightly", ".", code=2).err for _ in range(2))
    vault.write({name: ledger}).run("nightly", ".", code=0)


def test_the_mail_has_a_headline_the_news_and_what_to_run(vault):
    lines = vault.write(NOTES).run("nightly", ".", code=1).out.splitlines()
    assert lines[:2] == [f"{vault.root.name}: 1 new finding", ""]
    assert lines[2].endswith('warning[broken-link] no file is named "Gone"')
    assert lines[3] == ""
    assert [line.partition(" tui ")[0] for line in lines[4:]] == ["  To go through them: vaultdag"]
