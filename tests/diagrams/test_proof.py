import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import MARKERS, declares, reads

from vaultdag.diagrams.mermaid import Picture, render
from vaultdag.diagrams.options import Direction
from vaultdag.freshness.states import State
from vaultdag.syntax.flowchart import Arrow, Box, is_generated, wrap_in_fence

HAND_DRAWN = [
    '  A["Buy clay"] --> B["Throw pots"]',
    '  A["Buy clay"]\n  B["Throw pots"]\n  A["Dig"] --> B',
    '  A["Buy clay"]\n  B["Throw pots"]\n  A -- then --> B',
    '  A["Buy clay"]\n  B["Throw pots"]\n  A & C --> B',
    '  A["Buy clay"]\n  B["Throw pots"]\n  A --> B\n  B --> A',
    '  A["Buy clay"]\n  A -.-> B',
    '  A["Buy<br>clay"]',
    '  A["Buy clay"]\n  %% ask Ann["s mother"]',
    '  A["Buy clay"]\n  class A stale',
    '  A["Buy clay"]\n  classDef mine fill:#ffffff,color:#18181b',
    '  A["#9999999;"]',
]
AS_WE_DRAW = '  A["Buy clay"]\n  B["Throw pots"]\n  A --> B'


def sketch(lines):
    return f"<!-- DAG:START -->\n```mermaid\ngraph LR\n{lines}\n```\n<!-- DAG:END -->\n"


@pytest.mark.parametrize("lines", HAND_DRAWN)
def test_a_hand_drawn_diagram_is_kept_and_counts_as_content(vault, lines):
    vault.write({"S.md": sketch(lines), "R.md": reads("[[S]]")}).baseline()

    vault.api.fix()
    vault.api.write_diagrams()
    assert vault.read("S.md") == sketch(lines)
    assert vault.faults() == [("edited-diagram", "S.md")]

    vault.replace("S.md", 'A["', 'A["Now ')
    assert vault.api.stale().drifted == ["S", "R"]


def test_without_a_checksum_only_mermaid_write_replaces_a_diagram_like_ours(vault):
    vault.write({"S.md": sketch(AS_WE_DRAW), "R.md": reads("[[S]]")}).baseline()

    vault.api.fix()
    vault.run("nightly", ".", "--write-diagrams", code=1)
    assert vault.read("S.md") == sketch(AS_WE_DRAW)
    assert vault.faults() == [("outdated-diagram", "S.md")]

    vault.run("mermaid", "--write")
    assert "Buy clay" not in vault.read("S.md")
    assert vault.api.stale().drifted == []


@pytest.mark.parametrize(
    "options",
    ["", "by=folder status=true", "links=true click=true status=true", "focus=R links=true"],
)
def test_redrawing_a_diagram_leaves_its_readers_fresh(vault, options):
    vault.write(
        {
            "z/Map.md": MARKERS.replace("START", f"START {options}"),
            "a/R.md": reads("[[Map]]", "[[Café & co]]"),
            "b/Café & co.md": "[[Aside]]",
            "b/T.md": declares("end", "leaf", "no such: thing", "[[R]]", "[[R#x]]"),
            "Aside.md": "[[R]]",
        }
    ).baseline()

    vault.api.write_diagrams()

    assert "-->" in vault.read("z/Map.md").split("```")[1]
    assert vault.api.stale().drifted == []


NAMES = st.text(max_size=8) | st.lists(
    st.sampled_from(["_", "e\u0301", " ", "\n", "1.", "direction", "#32;", '"]', "end", "a", "-"]),
    max_size=5,
).map("".join)


@given(st.dictionaries(NAMES, NAMES, min_size=1, max_size=5), st.data())
@settings(max_examples=150)
def test_whatever_vaultdag_draws_passes_the_proof(labels, data):
    keys = st.sampled_from(list(labels))
    picture = Picture(
        boxes=[Box(key, label) for key, label in labels.items()],
        arrows=[Arrow(data.draw(keys | NAMES), key) for key in labels],
        links=data.draw(st.lists(st.builds(Arrow, keys, keys), max_size=3)),
        states=data.draw(st.dictionaries(keys, st.sampled_from(State))),
        clickable=data.draw(st.lists(keys, unique=True)),
    )

    text = render(picture, data.draw(st.sampled_from(Direction)))

    assert is_generated(wrap_in_fence(text))
