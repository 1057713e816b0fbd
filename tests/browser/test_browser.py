"""Output checked by its real readers. These are skipped until `npm install` is run here."""

import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest
from support import fresh_vault, reads

from vaultdag import Dag, Node, render_mermaid
from vaultdag.diagrams.mermaid import make_node_id
from vaultdag.diagrams.options import parse_options

HERE = Path(__file__).parent
CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
IS_READY = (HERE / "node_modules").exists() and shutil.which("node")
REQUIRED = bool(os.environ.get("REQUIRE_BROWSER_TESTS"))
pytestmark = pytest.mark.skipif(
    not (IS_READY or REQUIRED), reason="run `npm install` in tests/browser"
)

# Names that are keywords, syntax or markup to Mermaid, or special to JavaScript.
# fmt: off
AWKWARD_NAMES = [
    "end", "end-note", "End", "graph", "class", "style", "click", "subgraph", "call", "href",
    "default", "1end", "a b", "a--b", "a-.b", "a@b", "a;b", "a(b)", "a&b", "x", "o", "v", "TB",
    "a/end", "a.b", "010", "_self", "🙂", "粘土", "direction LR", "direction", "1. x", "- x",
    'say "hi"', "#35;", "`a`", "<b>x</b>", "%% c", "%%{init: {}}%%", "*a*", "_a_", "a\\b", "$$x$$",
    "fa:fa-cat", "[a](b)", "a]", "style a:#f;", "constructor", "__proto__", "accTitle: x",
]
# fmt: on


def run_script(script, *arguments, feed=None):
    """Run one of this folder's Node scripts with `feed` as its input, and return its JSON."""
    process = subprocess.run(
        ["node", script, *arguments],
        cwd=HERE,
        input=json.dumps(feed),
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def make_awkward_dags():
    """Return a graph of the awkward names, and six whose keys each join two of them."""
    rng = random.Random(1)
    key_lists = [AWKWARD_NAMES]
    for _ in range(6):
        joined = []
        for _ in range(100):
            separator = rng.choice(["", "-", "/", ".", " "])
            joined.append(separator.join(rng.sample(AWKWARD_NAMES, 2)))
        key_lists.append(list(dict.fromkeys(joined)))
    return [Dag(Node(key, "derived", rng.sample(keys, 2)) for key in keys) for keys in key_lists]


def test_mermaid_reads_back_the_graph_whatever_the_names():
    dags = make_awkward_dags()

    diagrams = run_script("parse_mermaid.js", feed=[render_mermaid(dag) for dag in dags])

    for dag, diagram in zip(dags, diagrams, strict=True):
        assert diagram["boxes"] == [[make_node_id(node.key), node.key] for node in dag.nodes]
        assert diagram["arrows"] == [
            [make_node_id(key), make_node_id(node.key)] for node in dag.nodes for key in node.inputs
        ]


def test_mermaid_reads_every_option(vault):
    vault.write({"a b/end.md": "1 [[Aside]]", "class.md": reads("[[end]]"), "Aside.md": ""})
    vault.baseline()
    vault.replace("a b/end.md", "1", "2")
    options = [
        "status=true click=true",
        "by=folder status=true",
        "links=true direction=TD",
        "focus=end depth=0",
    ]

    texts = [vault.api.mermaid(parse_options(text)) for text in options]
    diagrams = run_script("parse_mermaid.js", feed=texts)

    assert [len(diagram["boxes"]) for diagram in diagrams] == [2, 2, 3, 1]
    assert [len(diagram["arrows"]) for diagram in diagrams] == [1, 1, 2, 0]


def test_sarif_is_valid_against_its_schema(vault):
    schema_file = next(HERE.glob("node_modules/@microsoft/jest-sarif/**/sarif-2.1.0*.json"))
    schema = json.loads(schema_file.read_text(encoding="utf-8"))
    vault.write({"a b.md": "![[{0}]] [[No]]"})

    result = vault.run("lint", "--format", "sarif")

    jsonschema.validate(json.loads(result.out), schema)


MARKUP = '<img src="missing.png" onerror="alert(1)"><script>alert(2)</script>'
SEARCH_BAR_HEIGHT = 60
WINDOW_HEIGHT = 800


def make_price_table(extra):
    return "".join(f"| flour {row} | {row + extra}.50 |\n" for row in range(100))


@pytest.fixture(scope="module")
def seen():
    """What a visitor with a phone meets in each of the tasks in open_report.js."""
    if not (CHROMIUM or REQUIRED):
        pytest.skip("needs Chromium")
    ideas = " ".join(f"[[Idea {chr(0x4E00 + 7 * number)}]]" for number in range(120))
    with fresh_vault() as vault:
        vault.write(
            {
                "Markup.md": "",
                "Prices.md": make_price_table(100),
                "Rota.md": "Ana opens.\nBen closes.\n",
                "Recipe.md": "אופים 20 דקות עם קמח בתנור\n",
                "Plan.md": reads(
                    *("[[Markup]]", "[[Prices]]", "[[Rota]]", "[[Recipe]]"),
                    body=f"[[Äpple]] [[{'Pear' * 40}]] [[2030 review]]\n\n{ideas}",
                    extra=f"basis: '![x](missing.png) {MARKUP}'\n",
                ),
                "Summary.md": reads("[[Plan]]"),
                "Lonely.md": "x",
            }
        ).baseline()
        vault.write(
            {
                "Markup.md": MARKUP,
                "Prices.md": make_price_table(200),
                "Rota.md": "Ana opens.\n\nBen closes.\n",
                "Recipe.md": "אופים 35 דקות עם סוכר בתנור\n",
            }
        )
        vault.run("report", "--out", "../first.html")
        vault.delete("Lonely.md")
        vault.run("report", "--out", "../later.html", code=0)
        return run_script("open_report.js", CHROMIUM, str(vault.root.parent))


def test_the_report_loads_nothing_runs_no_note_and_fits_a_phone(seen):
    assert seen["events"] == []
    assert seen["openEverything"]["markup"] == [MARKUP]
    assert seen["openEverything"]["overflows"] is False


def test_a_drawing_has_a_notes_inputs_then_the_note_then_its_readers(seen):
    *inputs, note, reader = seen["openEverything"]["drawing"][:6]

    assert sorted(inputs) == ["Markup changed", "Prices changed", "Recipe changed", "Rota changed"]
    assert (note, reader) == ("Plan stale", "Summary waiting")


def test_a_cut_table_shows_each_old_row_above_its_new_one(seen):
    lines = seen["openEverything"]["table"]

    old, new = lines[0::2], lines[1::2]
    assert 10 < len(old) < 100
    assert old == make_price_table(100).splitlines()[: len(old)]
    assert new == make_price_table(200).splitlines()[: len(old)]


def test_an_added_blank_line_is_marked(seen):
    assert seen["openEverything"]["blankLine"] == '"blank line"'


def test_a_groups_count_stands_apart_from_a_name_that_starts_with_a_digit(seen):
    name = seen["openEverything"]["groupName"]
    count = seen["openEverything"]["groupCount"]

    assert count["x"] - (name["x"] + name["width"]) >= 16


def test_hebrew_in_a_diff_runs_from_right_to_left(seen):
    (first, first_x), (second, second_x) = seen["openEverything"]["hebrew"]

    assert (first, second) == ("35", "סוכר")
    assert first_x > second_x


def test_waits_on_leads_to_the_note_even_if_a_search_hides_it(seen):
    target = seen["followAWaitsOnLink"]

    assert target["title"] == "Plan"
    assert SEARCH_BAR_HEIGHT < target["box"]["y"] < WINDOW_HEIGHT


def test_a_search_ignores_how_accents_are_typed_and_is_remembered(seen):
    [row] = seen["searchAndComeBack"]

    assert "Äpple" in row


def test_a_search_while_scrolled_down_shows_its_first_result(seen):
    assert SEARCH_BAR_HEIGHT < seen["searchWhileScrolledDown"]["y"] < WINDOW_HEIGHT


def test_printing_a_search_prints_only_its_results(seen):
    assert seen["printASearch"]["whole"] > 3
    assert seen["printASearch"]["searched"] == 1


def test_the_focus_never_hides_under_the_search_bar(seen):
    assert min(seen["tabBackwards"]) >= 0


def test_a_remembered_filter_is_dropped_once_its_findings_are_fixed(seen):
    visit = seen["reloadAfterAFix"]

    assert len(visit["before"]) == 1
    assert visit["search"] == ""
    assert visit["rules"] > 0


def test_the_groups_of_a_large_rule_are_made_only_when_it_is_opened(seen):
    assert seen["openALargeRule"] == {"before": 0, "after": 123}
    assert seen["openALargeRuleWithoutScripts"] == 123
