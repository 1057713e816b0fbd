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


def block_holding(text):
    return f"<!-- DAG:START -->\n{text}<!-- DAG:END -->\n"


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
    vault.write(NOTES)

    lines = drawn(vault, options)

    assert [line for line in lines if "->" in line] == arrows


def test_options_choose_how_it_is_drawn(vault):
    vault.write(NOTES).baseline()
    vault.write({"a/S.md": "new"})

    lines = drawn(vault, "status=true click=true direction=tb")
    by_folder = drawn(vault, "by=folder")

    assert {"graph TB", "class a/M,b/Other stale", "class b/T waiting"} <= set(lines)
    assert lines[-1].endswith(" internal-link")
    assert sum("-->" in line for line in by_folder) == 1


def test_each_block_is_judged_and_written_on_its_own(vault):
    options = ("", "focus=T depth=1", "dpeth=1")
    blocks = [MARKERS.replace("START", f"START {text}") for text in options]
    vault.write(NOTES | {"Map.md": "between\n".join(blocks)})

    result = vault.run("mermaid", "--write", code=2)
    assert '"depth"' in result.err

    vault.replace("Map.md", "dpeth", "depth")
    vault.replace("Map.md", "a/S --> b/Other", "mine")
    vault.write({"c/U.md": reads("[[T]]")})
    rules = [rule for rule, _ in vault.faults()]
    assert rules == ["edited-diagram", "outdated-diagram", "outdated-diagram"]

    vault.run("mermaid", "--write", code=2)
    assert "mine" in vault.read("Map.md")
    assert vault.faults() == [("edited-diagram", "Map.md")]


@pytest.mark.parametrize(
    "drawn", ["A-->B", "  A --> B", '  A["a"]\n  style A fill:red', "  %% mine"]
)
def test_a_hand_drawn_fence_is_never_replaced(vault, drawn):
    sketch = block_holding(f"```mermaid\ngraph LR\n{drawn}\n```\n")
    vault.write({"A.md": sketch})

    vault.api.fix()

    assert vault.read("A.md") == sketch
    assert vault.faults() == [("edited-diagram", "A.md")]


def test_a_block_with_no_checksum_is_ours_only_if_it_is_one_fence(vault):
    fence = '```mermaid\ngraph LR\n  old["Old"]\n  gone --> old\n```\n'
    vault.write({"A.md": block_holding(fence), "B.md": block_holding(fence + fence)})

    faults = vault.faults()

    assert faults == [("outdated-diagram", "A.md"), ("edited-diagram", "B.md")]


def test_a_hand_edit_survives_a_rename_made_elsewhere(vault):
    vault.write(NOTES | {"Map.md": MARKERS})
    vault.api.write_diagrams()
    vault.replace("Map.md", "a/S --> a/M", "mine")
    vault.rename("Map.md", "Chart.md")

    vault.run("mermaid", "--write", code=2)

    assert "mine" in vault.read("Chart.md")


def test_a_block_in_a_callout_stays_in_it(vault):
    vault.write({"Map.md": "> [!map]\r\n> <!-- DAG:START -->\r\n> <!-- DAG:END -->\r\n"})

    vault.api.write_diagrams()

    lines = vault.read("Map.md").split("\r\n")
    assert lines[2:7] == [">", "> ```mermaid", "> graph LR", "> ```", ">"]
    assert vault.faults() == []


def test_a_file_outside_the_vault_can_be_named(vault):
    vault.write({"vaultdag.toml": "", "S.md": declares("s", "leaf"), "../README.md": MARKERS})

    result = vault.run("mermaid", ".", "--write", "../README.md")

    assert result.out == "Wrote 1-node mermaid into ../README.md\n"
    assert 's["s"]' in vault.read("../README.md")


@pytest.mark.parametrize("folder", ["f{0}/g{1}/", ""])
def test_past_obsidians_limits_a_block_collapses_and_says_so(vault, folder):
    for number in range(600):
        path = folder.format(number % 9, number % 70) + f"{number}.md"
        vault.write({path: declares(str(number), "leaf", str(number // 2), str(number // 3))})
    vault.write({"Map.md": MARKERS})

    vault.api.write_diagrams()

    assert vault.read("Map.md").count(" --> ") <= 500 < vault.api.mermaid().count(" --> ")
    assert "Collapsed by folder" in vault.read("Map.md")


def test_a_renamed_notes_checksums_go_once_no_block_is_edited(vault):
    vault.write({"Map.md": MARKERS, "A.md": "", "B.md": reads("[[A]]")})
    vault.api.write_diagrams()
    vault.rename("Map.md", "Atlas.md")
    vault.replace("Atlas.md", '["A"]', '["Mine"]')
    vault.write({"Other.md": MARKERS})

    vault.api.write_diagrams()
    assert "Mine" in vault.read("Atlas.md")
    assert "Map.md" in vault.read(".vaultdag/diagrams.jsonl")

    vault.api.write_diagrams(force=True)
    assert "Map.md" not in vault.read(".vaultdag/diagrams.jsonl")


def test_an_unknown_input_that_is_spelled_like_a_key_gets_a_box_of_its_own(vault):
    vault.write({"Clay.md": "", "Pot.md": reads("[[Clay]]")})
    vault.write({"Cup.md": declares("cup", "leaf", "Clay")})

    lines = drawn(vault, "")

    assert "Clay --> Pot" in lines
    assert "Clay --> cup" not in lines
    assert any(line.endswith(" --> cup") for line in lines)
