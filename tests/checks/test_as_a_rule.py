"""A check works wherever a built-in rule does."""

import json

import pytest

CHECK = """
[[check]]
name = "status"
message = "See the handbook."
properties.status.values = ["active", "on: hold", 3]
properties.id.unique = true
links-to = '!file.hasTag("private")'
"""
WRONG = "---\nstatus: actve\n---\n"


@pytest.fixture
def checked(vault):
    return vault.write({"vaultdag.toml": CHECK, "A.md": WRONG, "Old/B.md": f"{WRONG}b"})


def test_its_severity_is_set_for_the_vault_and_for_a_folder(checked):
    folder = '[[folder]]\npath = "Old"\nrules = { status = "off" }'
    checked.write({"vaultdag.toml": f'[rules]\nstatus = "error"\n{CHECK}{folder}'})

    findings = checked.api.lint(select="status").findings

    assert [(finding.path, finding.severity) for finding in findings] == [("A.md", "error")]


def test_one_that_is_off_runs_only_when_selected(vault):
    notes = {"A.md": "---\nid: 1\n---\na", "B.md": "---\nid: 1\n---\nb"}
    vault.write({"vaultdag.toml": f'[rules]\nstatus = "off"\n{CHECK}', **notes})

    assert vault.faults() == []
    assert vault.faults(select="status") == [("status", "A.md"), ("status", "B.md")]
    assert vault.api.lint(select="unused-check").findings == []


def test_it_is_silenced_by_a_property_or_a_comment(checked):
    checked.replace("A.md", "actve", "actve\nvaultdag-ignore: status")
    checked.write({"Old/B.md": "[[C]] %% vaultdag-ignore status %%", "C.md": "#private"})

    assert checked.faults() == []


def test_accepting_one_wrong_value_accepts_no_other(checked):
    checked.run("lint", "--group", "actve", "--accept")
    assert checked.faults() == []

    checked.replace("A.md", "actve", "wip")

    assert checked.faults() == [("status", "A.md")]


def test_a_link_stays_accepted_when_its_target_moves(checked):
    checked.write({"A.md": "[[C]]", "C.md": "#private"}).run("lint", "--accept")

    checked.run("mv", "C.md", "Old/D.md")

    assert checked.faults() == []


def test_it_is_listed_and_explained(checked):
    assert "See the handbook." in checked.run("rules").out
    assert 'The property "id" must be unique.' in checked.run("rules", "status").out


def test_sarif_describes_it(checked):
    output = checked.run("lint", "--select", "status", "--format", "sarif").out

    [run] = json.loads(output)["runs"]
    assert run["tool"]["driver"]["rules"][run["results"][0]["ruleIndex"]]["id"] == "status"


def test_nightly_reports_it(checked):
    checked.run("nightly", ".")
    checked.write({"New.md": "---\nstatus: wip\n---\n"})

    assert "warning[status]" in checked.run("nightly", ".").out


def test_since_reports_a_note_that_an_edit_elsewhere_broke(checked):
    checked.write({"Post.md": "[[C]]", "C.md": "open"}).commit().write({"C.md": "#private"})

    findings = checked.json("lint", "--since", "HEAD", "--select", "status")["findings"]

    assert [finding["path"] for finding in findings] == ["Post.md"]


def test_fix_never_guesses_a_value(checked):
    checked.run("lint", "--fix")
    checked.run("lint", "--fix", "--group", "actve")

    assert checked.read("A.md") == WRONG


@pytest.mark.parametrize(
    ("written", "title", "fixed"),
    [
        ("actve  # why", "active", "active  # why"),
        ("[3, 'Active']", "active", "[3, 'active']"),
        ("on hold", "on: hold", "'on: hold'"),
        ('"wip"', "3", "3"),
    ],
)
def test_a_chosen_fix_writes_an_allowed_value(vault, written, title, fixed):
    vault.write({"vaultdag.toml": CHECK, "A.md": f"---\r\nstatus: {written}\r\n---\r\n"})
    [finding] = vault.api.lint(select="status").findings

    vault.api.apply_fix([finding], f'Change to "{title}"')

    assert vault.read("A.md") == f"---\r\nstatus: {fixed}\r\n---\r\n"
