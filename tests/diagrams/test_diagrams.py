import pytest
from support import MARKERS, declares, reads

from vaultdag.diagrams.options import parse_options

NOTES = {
    "a/S.md": "[[Aside]]",
    "a/M.md": reads("[[S]]"),
    "b/T.md": reads("[[M]]"),
    "b/Other.md": reads("[[S]]"),
    "Aside.md": "",
}


def drawn(vault, options):
    return [line.strip() for line in vault.api.mermaid(parse_options(options)).splitlines()]


@pytest.mark.parametrize(
    ("options", "arrows"),
    [
        ("", ["a/S --> a/M", "a/S --> b/Other", "a/M --> b/T"]),
        ("focus=T", ["a/S --> a/M", "a/M --> b/T"]),
        ("Focus='T' DEPTH=1", ["a/M --> b/T"]),
        ('folder="A/"', ["a/S --> a/M"]),
        ("focus=Aside links=true", ["a/S -.-> Aside"]),
    ],
)
def test_options_choose_what_is_drawn(vault, options, arrows):
    assert [line for line in drawn(vault.write(NOTES), options) if "->" in line] == arrows


def test_options_choose_how_it_is_drawn(vault):
    lines = drawn(
        vault.write(NOTES).baseline().write({"a/S.md": "new"}),
        "status=true click=true direction=tb",
    )
    assert {"graph TB", "class a/M,b/Other stale", "class b/T waiting"} <= set(lines)
    assert lines[-1].endswith(" internal-link")
    assert sum("-->" in line for line in drawn(vault, "by=folder")) == 1


def test_each_block_is_judged_and_written_on_its_own(vault):
    text = "between\n".join(
        MARKERS.replace("START", f"START {o}") for o in ("", "focus=T depth=1", "dpeth=1")
    )
    assert '"depth"' in vault.write(NOTES | {"Map.md": text}).run("mermaid", "--write", code=2).err
    vault.replace("Map.md", "dpeth", "depth").replace("Map.md", "a/S --> b/Other", "mine").write(
        {"c/U.md": reads("[[T]]")}
    )
    assert [rule for rule, _ in vault.faults()] == [
        "edited-diagram",
        "outdated-diagram",
        "outdated-diagram",
    ]
    vault.run("mermaid", "--write", code=2)
    assert ("mine" in vault.read("Map.md"), vault.faults()) == (
        True,
        [("edited-diagram", "Map.md")],
    )


@pytest.mark.parametrize(
    "drawn", ["A-->B", "  A --> B", '  A["a"]\n  style A fill:red', "  %% mine"]
)
def test_a_hand_drawn_fence_is_never_replaced(vault, drawn):
    sketch = MARKERS.replace("\n", f"\n```mermaid\ngraph LR\n{drawn}\n```\n", 1)
    vault.write({"A.md": sketch}).api.fix()
    assert (vault.read("A.md"), vault.faults()) == (sketch, [("edited-diagram", "A.md")])


def test_a_block_with_no_checksum_is_ours_only_if_it_is_one_fence(vault):
    fence = '```mermaid\ngraph LR\n  old["Old"]\n  gone --> old\n```\n'
    vault.write(
        {
            "A.md": MARKERS.replace("\n", f"\n{fence}", 1),
            "B.md": MARKERS.replace("\n", f"\n{fence}{fence}", 1),
        }
    )
    assert vault.faults() == [("outdated-diagram", "A.md"), ("edited-diagram", "B.md")]


def test_a_hand_edit_survives_a_rename_made_elsewhere(vault):
    vault.write(NOTES | {"Map.md": MARKERS}).api.write_diagrams()
    vault.replace("Map.md", "a/S --> a/M", "mine").rename("Map.md", "Chart.md").run(
        "mermaid", "--write", code=2
    )
    assert "mine" in vault.read("Chart.md")


def test_a_block_in_a_callout_stays_in_it(vault):
    vault.write(
        {"Map.md": "> [!map]\r\n> <!-- DAG:START -->\r\n> <!-- DAG:END -->\r\n"}
    ).api.write_diagrams()
    assert vault.read("Map.md").split("\r\n")[2:7] == [
        ">",
        "> ```mermaid",
        "> graph LR",
        "> ```",
        ">",
    ]
    assert vault.faults() == []


def test_a_file_outside_the_vault_can_be_named(vault):
    vault.write({"vaultdag.toml": "", "S.md": declares("s", "leaf"), "../README.md": MARKERS})
    assert (
        vault.run("mermaid", ".", "--write", "../README.md").out
        == "Wrote 1-node mermaid into ../README.md\n"
    )
    assert 's["s"]' in vault.read("../README.md")


@pytest.mark.parametrize("folder", ["f{0}/g{1}/", ""])
def test_past_obsidians_limits_a_block_collapses_and_says_so(vault, folder):
    vault.write(
        {
            folder.format(n % 9, n % 70) + f"{n}.md": declares(
                str(n), "leaf", str(n // 2), str(n // 3)
            )
            for n in range(600)
        }
    )
    vault.write({"Map.md": MARKERS}).api.write_diagrams()
    assert vault.read("Map.md").count(" --> ") <= 500 < vault.api.mermaid().count(" --> ")
    assert "Collapsed by folder" in vault.read("Map.md")


def test_a_renamed_notes_checksums_go_once_no_block_is_edited(vault):
    vault.write({"Map.md": MARKERS, "A.md": "", "B.md": reads("[[A]]")}).api.write_diagrams()
    vault.rename("Map.md", "Atlas.md").replace("Atlas.md", '["A"]', '["Mine"]')
    vault.write({"Other.md": MARKERS}).api.write_diagrams()
    assert (
        "Mine" in vault.read("Atlas.md"),
        "Map.md" in vault.read(".vaultdag/diagrams.jsonl"),
    ) == (
        True,
        True,
    )
    vault.api.write_diagrams(force=True)
    assert "Map.md" not in vault.read(".vaultdag/diagrams.jsonl")
