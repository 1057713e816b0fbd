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
LEDGER = ".vaultdag/reviews.jsonl"


def test_an_item_is_told_once_and_again_only_after_it_has_cleared(vault):
    vault.write(NOTES).baseline()
    mail = vault.run("nightly", ".").out
    assert "Gone" in mail

    vault.replace("Plan.md", "[[Gone]]", "moved\n[[Gone]]")
    mail = vault.run("nightly", ".", code=0).out
    assert mail == ""

    vault.write({"Gone.md": "", "Tide.md": "private thoughts"})
    mail = vault.run("nightly", ".").out
    assert "stale  Plan" in mail
    assert "private" not in mail

    vault.delete("Gone.md")
    mail = vault.run("nightly", ".").out
    assert "Gone" in mail
    assert "stale" not in mail

    vault.api.review("Plan")
    vault.write({"Tide.md": "second thoughts"})
    mail = vault.run("nightly", ".").out
    assert "stale" in mail


def test_a_missing_or_emptied_vault_is_an_error_and_keeps_its_state(vault):
    vault.write(NOTES)
    vault.run("nightly", ".", code=1)
    for name in ("Tide.md", "Plan.md", "Alone.md"):
        vault.delete(name)
    vault.write({"../other/N.md": "[[No]]"})

    while_empty = vault.run("nightly", "../lost", ".", "../other", code=2)
    vault.write(NOTES)
    once_restored = vault.run("nightly", ".", code=0)

    assert "lost" in while_empty.err
    assert "no notes" in while_empty.err
    assert '"No"' in while_empty.out
    assert once_restored.out == ""


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_nothing_counts_as_told_until_it_is_written(vault):
    vault.write(NOTES)

    with open("/dev/full", "w") as full:
        failed_run = subprocess.run([*VAULTDAG, "nightly", vault.root], stdout=full)
    next_run = vault.run("nightly", ".", code=1)

    assert failed_run.returncode == 2
    assert "Gone" in next_run.out


def test_overlapping_runs_in_crons_environment_tell_it_once(vault):
    vault.write({"Grès.md": "[[粘土]]"})
    environment = {"LC_ALL": "C", "HOME": str(vault.root.parent)}
    if os.name == "nt":
        for name in ("PYTHONPATH", "SYSTEMROOT", "VAULTDAG_HOME"):
            if name in os.environ:
                environment[name] = os.environ[name]

    def run_nightly():
        command = [*VAULTDAG, "nightly", vault.root]
        return subprocess.run(command, env=environment, capture_output=True).stdout.decode()

    with ThreadPoolExecutor(3) as pool:
        runs = [pool.submit(run_nightly) for _ in range(3)]

    mails = "".join(run.result() for run in runs)
    assert mails.count("粘土") == 1


def test_nightly_writes_only_when_asked(vault):
    vault.write(NOTES | {"Map.md": MARKERS})
    before = vault.everything()

    vault.run("nightly", ".")
    assert vault.everything() == before

    vault.run("nightly", ".", "--write-diagrams", "--report", "Health.md", code=0)
    assert "Tide --> Plan" in vault.read("Map.md")
    assert "[[Plan]]" in vault.read("Health.md")


def read_watch_event(process):
    """Return the paths of the findings that appeared and cleared in the next line of `watch`."""
    event = json.loads(process.stdout.readline())
    return {side: [finding["path"] for finding in event[side]["findings"]] for side in event}


def test_watch_tells_what_appeared_and_cleared_and_rides_out_a_save_by_rename(vault):
    vault.write({"A.md": "", "B.md": "[[A]]"})
    command = [*VAULTDAG, "watch", "--json"]

    with subprocess.Popen(command, cwd=vault.root, stdout=subprocess.PIPE) as process:
        try:
            assert read_watch_event(process) == {"appeared": [], "cleared": []}

            vault.rename("A.md", "A.md~")
            vault.write({"A.md": "[[New]]"})
            vault.delete("A.md~")
            assert read_watch_event(process) == {"appeared": ["A.md"], "cleared": []}

            vault.write({"New.md": ""})
            assert read_watch_event(process) == {"appeared": [], "cleared": ["A.md"]}
        finally:
            process.kill()


@pytest.mark.parametrize("left_behind", [{}, {".vaultdag/.reviews.jsonl.icloud": ""}])
def test_a_ledger_that_vanishes_is_an_error_until_it_is_back(vault, left_behind):
    vault.write({"A.md": "1", "B.md": reads("[[A]]")}).baseline()
    vault.run("nightly", ".", code=0)
    ledger = vault.read(LEDGER)

    vault.delete(LEDGER)
    vault.write(left_behind)
    for _ in range(2):
        result = vault.run("nightly", ".", code=2)
        assert LEDGER in result.err

    vault.write({LEDGER: ledger})
    vault.run("nightly", ".", code=0)


def test_the_mail_has_a_headline_the_news_and_what_to_run(vault):
    vault.write(NOTES)

    mail = vault.run("nightly", ".", code=1).out

    headline, gap_above, finding, gap_below, advice = mail.splitlines()
    assert headline == f"{vault.root.name}: 1 new finding"
    assert finding.endswith('warning[broken-link] no file is named "Gone"')
    assert advice.startswith("  To go through them: vaultdag tui ")
    assert gap_above == gap_below == ""
