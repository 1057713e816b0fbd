import shlex
import tomllib

import pytest

from vaultdag.findings.advice import advise_on_group
from vaultdag.reports.columns import measure

IDEAS = {f"Ideas/{n}.md": f"[[Topic {chr(0x4E00 + 7 * n)}]]\n" for n in range(60)}
BOOKS = {f"Books/b{n}.md": f"---\nauthor: A{n}\n---\n[[Home]] {n}\n" for n in range(40)}
HOME = {
    "Home.md": "[[Glazse]] [[Oven]] [[Glazes#Nowhere at all]]\n",
    "Glazes.md": "x\n",
    "Kiln.md": "---\naliases: [Oven]\n---\n",
}


def scans(folder):
    return {f"{folder}/{n}.md": f"![[scan {n}.png]]\n" for n in range(30)}


def find_advice(output, words):
    """Return what to paste after the line that has some words."""
    return output.partition(words)[2].partition(":")[2].strip().splitlines()[0]


def follow(vault, output, words):
    return vault.run(*shlex.split(find_advice(output, words))[1:])


def count(vault):
    return len(vault.api.lint().findings)


def test_each_kind_of_finding_has_its_own_part(vault):
    vault.write(IDEAS | HOME | {".trash/Gone.md": "x\n", "Old.md": "[[Gone]] [[Idea]]\n"})

    result = vault.api.lint(["Home.md", "Old.md"], ignore="unlinked-note")

    assert {finding.group: result.part_of(finding) for finding in result.findings} == {
        "Oven": "fixable",
        "Glazse": "typos",
        "Glazes#Nowhere at all": "damage",
        "Gone": "damage",
        "Idea": "unwritten",
    }


def test_the_setting_removes_just_the_links_that_were_counted(vault):
    vault.write(IDEAS | HOME)
    before = count(vault)
    overview = vault.run("lint", "--statistics").out

    vault.write({"vaultdag.toml": find_advice(overview, "To allow such links")})

    assert "not written yet: 60" in overview
    assert count(vault) == before - 60


def test_the_commands_fix_and_list_their_parts(vault):
    vault.write(IDEAS | HOME)
    overview = vault.run("lint", "--statistics").out

    follow(vault, overview, "To fix them")
    follow(vault, overview, "If the first guess")
    listing = follow(vault, overview.partition("needs your attention")[2], "To list them").out

    assert vault.read("Home.md").startswith("[[Glazes]] [[Kiln|Oven]]")
    assert "Nowhere at all" in listing
    assert "Topic" not in listing


def test_the_commands_keep_to_the_paths_and_rules_of_the_run(vault):
    vault.write(HOME | {"Sub/A.md": "[[Oven]]\n", "vaultdag.toml": ""})
    overview = vault.run("lint", "Sub", "--statistics", "--select", "broken-link").out

    follow(vault, overview, "To fix them")

    assert vault.read("Sub/A.md") == "[[Kiln|Oven]]\n"
    assert vault.read("Home.md") == HOME["Home.md"]


@pytest.mark.parametrize("folder", ["Archive", "Old [2019]", "#old", "It's/旧"])
def test_the_folder_with_most_damage_is_excluded_and_no_namesake(vault, folder):
    vault.write(IDEAS | scans(folder) | {f"Work/{folder}/Kept.md": "![[lost.png]]\n"})
    overview = vault.run("lint", "--statistics").out

    vault.write({"vaultdag.toml": find_advice(overview, "To stop checking")})

    assert [finding.path for finding in vault.api.lint(select="broken-embed").findings] == [
        f"Work/{folder}/Kept.md"
    ]


def test_a_folder_that_is_the_whole_vault_is_not_offered_for_exclusion(vault):
    vault.write(scans("Notes"))

    overview = vault.run("lint", "--statistics").out

    assert "exclude =" not in overview


@pytest.mark.parametrize("width", [30, 60, 80, 120])
def test_the_overview_fits_a_terminal_whatever_the_vault(vault, monkeypatch, width):
    checks = "".join(
        f'[[check]]\nname = "check-{n}"\nproperties.p{n}.required = true\n' for n in range(45)
    )
    vault.write(IDEAS | HOME | scans("長" * 70) | {"vaultdag.toml": checks})
    monkeypatch.setattr("vaultdag.cli.lint.is_terminal", lambda: True)
    monkeypatch.setenv("COLUMNS", str(width))

    overview = vault.run("lint").out

    assert sum(max(1, -(-measure(line) // width)) for line in overview.splitlines()) <= 38
    assert "your own checks" in overview
    assert "allow-unwritten" in overview


@pytest.mark.parametrize(("text", "is_mentioned"), [("[[Xylem]] [[Quark]]", True), ("", False)])
def test_a_short_run_mentions_the_setting_if_it_removes_most(vault, text, is_mentioned):
    vault.write({"A.md": f"![[lost.png]] {text}\n"})

    output = vault.run("lint").out

    assert ("allow-unwritten = true" in output) is is_mentioned


def test_each_group_has_its_own_remedy(vault):
    vault.write(HOME | {"B.md": "[[Idea]]\n"})

    groups = vault.api.lint(select="broken-link").groups

    advice = {group.subject: advise_on_group(group) for group in groups}
    assert advice["Oven"].command == ("lint", "--fix", "--group=Oven")
    assert advice["Glazse"].command == ("relink", "Glazse", "Glazes")
    assert advice["Idea"].setting == "allow-unwritten = true"


def test_init_offers_settings_and_makes_none(vault):
    vault.write(IDEAS | HOME | BOOKS | scans("Archive"))

    offers = vault.json("init")["offers"]

    assert [offer["kind"] for offer in offers] == ["allow-unwritten", "exclude", "checks"]
    assert not (vault.root / "vaultdag.toml").exists()


@pytest.mark.parametrize(("number", "words"), [(0, "Allow links"), (1, "Stop checking")])
def test_taking_an_offer_removes_the_findings_that_it_said(vault, number, words):
    settings = 'exclude = ["Drafts/"]  # mine\n\n[rules]\norphan = "off"\n'
    vault.write(IDEAS | HOME | scans("Archive") | {"vaultdag.toml": settings})
    before = count(vault)
    offer = vault.json("init")["offers"][number]

    follow(vault, vault.run("init").out, words)

    assert count(vault) == before - offer["findings"]
    assert tomllib.loads(vault.read("vaultdag.toml"))["rules"] == {"orphan": "off"}
    assert "# mine" in vault.read("vaultdag.toml")


def test_the_offered_checks_add_the_findings_that_it_said(vault):
    vault.write(HOME | BOOKS | {"Books/odd.md": "[[Home]]\n"})
    before = count(vault)
    [offer] = vault.json("init")["offers"]

    vault.write({"vaultdag.toml": vault.run("properties", "--suggest").out})

    assert count(vault) - before == offer["findings"] == 1


def test_init_refuses_to_exclude_what_is_not_there(vault):
    vault.write(HOME)

    result = vault.run("init", "--exclude", "Archve/", code=2)

    assert 'no file matches "Archve/"' in result.err
