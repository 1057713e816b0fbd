import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import MARKERS, canvas, declares, fresh_vault, needs_symlinks, not_on_windows, reads

from vaultdag.errors import RefusedError
from vaultdag.syntax.document import parse
from vaultdag.write.edit import Move, Moves


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("![[Clay#Uses|it]] [[ raw/Clay.md ]]", "![[Pot's mud#Uses|it]] [[ new/Pot's mud.md ]]"),
        (
            '[a](../raw/Clay.md#Uses "t") [b](</raw/Clay>)',
            "[a](../new/Pot's%20mud.md#Uses \"t\") [b](</new/Pot's mud>)",
        ),
        ("| a |\n|---|\n| [[Clay\\|x]] |", "| a |\n|---|\n| [[Pot's mud\\|x]] |"),
        (
            "---\nup: '[[Clay]]' # c\nto: [[Clay]]\n---",
            "---\nup: '[[Pot''s mud]]' # c\nto: [[Pot's mud]]\n---",
        ),
        ("---\ninputs: [raw/Clay.md]\n---", "---\ninputs: [new/Pot's mud.md]\n---"),
        ('---\na: b: c\nup: "[[Clay]]"\n---', '---\na: b: c\nup: "[[Pot\'s mud]]"\n---'),
        ("<!-- DAG:START focus=Clay depth=1 -->", '<!-- DAG:START focus="Pot\'s mud" depth=1 -->'),
        (
            "[![i](../raw/Clay.md)](../raw/Clay.md)",
            "[![i](../new/Pot's%20mud.md)](../new/Pot's%20mud.md)",
        ),
    ],
)
def test_each_link_keeps_its_style(vault, before, after):
    vault.write({"raw/Clay.md": "# Uses", "x/N.md": before})

    vault.api.move("raw/Clay.md", "new/Pot's mud")

    assert vault.read("x/N.md") == after


def test_a_folder_takes_its_globs_indexes_options_and_cards_along(vault):
    def files(name):
        return {
            f"{name}/A.md": "![](art/p.png)",
            f"{name}/art/p.png": "",
            "N.md": reads(
                f"{name}/*.md",
                extra=f"index-of: {name}/\n",
                body=f'<!-- DAG:START folder="{name}" -->',
            ),
            "B.canvas": canvas(
                {"type": "file", "file": f"{name}/A.md"},
                {"type": "text", "text": f'"\n[[{name}/A]]'},
            ),
        }

    vault.write(files("raw")).baseline()

    vault.api.move("raw", "deep/clay")

    assert {name: vault.read(name) for name in files("deep/clay")} == files("deep/clay")
    assert vault.states() == {}


def test_a_file_that_leaves_a_glob_makes_its_reader_stale(vault):
    vault.write({"d/a.csv": "1", "d/b.csv": "2", "N.md": reads("d/*.csv")}).baseline()

    vault.api.move("d/a.csv", "a.csv")

    assert vault.states()["N"] == "stale"


def test_a_current_diagram_stays_current(vault):
    vault.write({"A.md": "", "B.md": reads("[[A]]"), "Map.md": MARKERS})
    vault.api.write_diagrams()

    vault.api.move("A.md", "C.md")
    vault.api.move("Map.md", "x/")

    assert vault.faults() == []
    assert "C --> B" in vault.read("x/Map.md")


def test_mentions_that_were_left_are_listed(vault):
    text = "---\nsee: Clay\n---\nClay in prose, [[Clay]]\n`Clay`\n\n<a href='Clay'>"
    vault.write({"Clay.md": "", "N.md": text, "V.base": 'link("Clay")'})

    moved = vault.api.move("Clay.md", "Red Clay.md")

    assert moved.mentions == (
        ("N.md", 2, "property"),
        ("N.md", 5, "code"),
        ("N.md", 7, "HTML"),
        ("V.base", 1, "base"),
    )


@pytest.mark.parametrize(
    "new", ["b.MD", "X/c.md", "../A.md", ".trash/A.md", "a#b.md", "A.canvas", "B.md/A.md"]
)
def test_a_bad_destination_is_refused(vault, new):
    vault.write({"A.md": "", "B.md": "[[A]]", "x/C.md": ""})
    before = vault.everything()

    vault.run("mv", "A.md", new, code=2)

    assert vault.everything() == before


def test_nothing_moves_while_a_note_cannot_be_read(vault):
    vault.write({"A.md": "", "Old.md": "[[A]] é".encode("latin-1")})

    with pytest.raises(RefusedError, match=r"Old\.md"):
        vault.api.move("A.md", "B.md")


@not_on_windows("Wine 8 ignores a rename to another letter case")
def test_only_the_letter_case_may_change(vault):
    vault.write({"clay.md": "", "N.md": "[[clay]]"})
    before = vault.everything()

    vault.api.move("clay.md", "Clay.md")
    assert set(vault.everything()) == {"Clay.md", "N.md"}

    vault.api.undo()
    assert vault.everything() == before


FOLDERS = st.sampled_from(["", "a/", "a/b/", "c d/"])
PATHS = st.builds("{}{}.md".format, FOLDERS, st.sampled_from(["Log", "Plan (v1.2)", "Grès", "50%"]))
STYLES = [
    "[[{name}]]",
    "![[{path}#H|x]]",
    "[t](<{path}.md>)",
    "[t](<./{name}.md>)",
    "[[../{name}]]",
    "%% [[{name}]] %%",
]


@given(
    st.data(), st.lists(PATHS, min_size=2, max_size=6, unique=True), st.sampled_from(["\n", "\r\n"])
)
def test_any_move_keeps_every_link_and_state_and_undoes(data, paths, ending):
    def draw_link(styles):
        path = data.draw(st.sampled_from(paths)).removesuffix(".md")
        style = data.draw(st.sampled_from(styles))
        return style.format(path=path, name=path.split("/")[-1])

    def draw_note(number):
        entry = draw_link(["[[{path}]]", "[[{name}#H]]", "{path}.md"])
        body = f"# H\n{draw_link(STYLES)} é {draw_link(STYLES)}"
        if number % 3 == 2:
            return declares(f"k{number}", "derived", entry, body=body)
        return reads(entry, body=f"{body} {number}")

    def draw_move():
        if data.draw(st.booleans()):
            return Move(data.draw(st.sampled_from(paths)), data.draw(PATHS))
        folder = data.draw(st.sampled_from(["a", "a/b", "c d"]))
        return Move(folder, data.draw(st.sampled_from(["z", "c d/a"])))

    def link_targets(path):
        return [edge.path for edge in vault.api.links(vault.root / path).links]

    def states_by_path():
        return {item.path: item.state for item in vault.api.stale().nodes}

    with fresh_vault() as vault:
        for number, path in enumerate(paths):
            vault.write({path: draw_note(number).replace("\n", ending)})
        vault.baseline()
        vault.replace(data.draw(st.sampled_from(paths)), "é", "e")
        move = draw_move()
        assume((vault.root / move.old).exists() and not (vault.root / move.new).exists())
        assume(not move.new.startswith(move.old + "/"))
        before = vault.everything()
        targets = {path: link_targets(path) for path in paths}
        states = states_by_path()

        vault.api.move(move.old, move.new)

        path_after = Moves([move]).path_after
        for path in paths:
            for old, new in zip(targets[path], link_targets(path_after(path)), strict=True):
                assert old is None or path_after(old) == new
        assert states_by_path() == {path_after(path): state for path, state in states.items()}

        vault.api.undo()
        assert vault.everything() == before


def test_links_follow_a_heading_that_holds_a_moved_link(vault):
    def files(name):
        return {
            f"{name}.md": "",
            "A.md": f"## About [[{name}]]\n\nText, as [[#About {name}|above]].\n",
            "R.md": reads(
                f"[[A#About {name}]]",
                body=f"[a](A.md#About%20{name}) [b](A.md#about-{name.lower()})",
            ),
        }

    vault.write(files("Clay")).baseline()
    before = vault.everything()

    vault.api.move("Clay.md", "Mud")
    assert {name: vault.read(name) for name in files("Mud")} == files("Mud")
    assert vault.faults() == []
    assert vault.states() == {}

    vault.replace("A.md", "Text", "More")
    assert vault.states()["R"] == "stale"

    vault.replace("A.md", "More", "Text")
    vault.api.undo()
    assert vault.everything() == before


@pytest.mark.parametrize(
    "other",
    [
        {"R.md": reads("A.md#On Clay")},
        {"B.canvas": canvas({"type": "file", "file": "A.md", "subpath": "#On Clay"})},
    ],
)
def test_a_bare_path_and_a_card_follow_their_heading(vault, other):
    vault.write({"Clay.md": "", "A.md": "# On [[Clay]]", **other})

    vault.api.move("Clay.md", "Mud")

    for name, text in other.items():
        assert vault.read(name) == text.replace("Clay", "Mud")


LOG = "# May\n## [[Kiln]]\nmay\n# June\n## [[Kiln]]\njune\n"


@pytest.mark.parametrize(
    ("log", "before", "after"),
    [
        (LOG, "[[Log#June#Kiln]] [[Log#Kiln]]", "[[Log#June#Oven]] [[Log#Oven]]"),
        (LOG, "[a](Log.md#kiln-1)", "[a](Log.md#oven-1)"),
        (LOG.replace("[[Kiln]]", "Oven", 1), "[[Log#Kiln]]", "[[Log#June#Oven]]"),
        ("# May\n## [[Kiln]]\n# June\n## Oven\n", "[[Log#Oven]]", "[[Log#June#Oven]]"),
    ],
)
def test_an_anchor_keeps_its_very_heading(vault, log, before, after):
    vault.write({"Kiln.md": "", "Log.md": log, "N.md": before})

    vault.api.move("Kiln.md", "Oven")

    assert vault.read("N.md") == after


def test_a_move_is_refused_where_no_anchor_could_reach_the_heading(vault):
    vault.write({"Kiln.md": "", "Log.md": "# Oven\n# [[Kiln]]\n", "N.md": "[[Log#Kiln]]"})
    before = vault.everything()

    result = vault.run("mv", "Kiln", "Oven", code=2)

    assert "N.md" in result.err
    assert vault.everything() == before


TITLES = st.sampled_from(["[[Kiln]]", "[[Stove]]", "Oven", "Kiln", "May", "On [[Kiln]]"])


@given(st.lists(st.tuples(st.integers(1, 3), TITLES), min_size=1, max_size=5), st.booleans())
def test_after_a_move_or_a_fix_every_anchor_reaches_the_same_text(headings, is_move):
    log = "".join(
        f"{'#' * level} {title}\ntext{number}\n" for number, (level, title) in enumerate(headings)
    )
    names = [title.replace("[", "").replace("]", "") for _, title in headings]
    slugs = {f"{name.lower().replace(' ', '-')}{suffix}" for name in names for suffix in ("", "-1")}
    links = [
        f"[[Log#{a}]] [[Log#{a}#{b}]]" for a, b in zip(names, [*names[1:], "May"], strict=True)
    ]
    links += [f"[a](Log.md#{slug})" for slug in sorted(slugs)]

    def reached():
        data = vault.read("Log.md").encode()
        outline = parse(data, "Log.md").outline
        spans = (
            outline.find_section(edge.link.anchor, prefer_exact=False)
            for edge in vault.api.links("N.md").links
        )
        return [span and re.findall(rb"text\d", data[slice(*span)]) for span in spans]

    with fresh_vault() as vault:
        vault.write(
            {"Kiln.md": "---\naliases: Stove\n---\n", "Log.md": log, "N.md": " ".join(links)}
        )
        before = reached()
        command = ["mv", "Kiln", "Oven"] if is_move else ["lint", "--fix"]

        vault.run(*command, code=...)

        assert all(old in (None, new) for old, new in zip(before, reached(), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "[a][r]\n\n[r]: Old%20one.md#Top 'title'\n",
        "[r]: <Old one.md>",
        "---\nup: >-\n  [[Old\n  one]]\n---\n",
    ],
)
def test_definitions_and_folded_links_are_updated(vault, text):
    vault.write({"Old one.md": "# Top", "N.md": text})

    vault.api.move("Old one.md", "Z")

    assert vault.read("N.md") == re.sub(r"Old(%20|\s+)one", "Z", text)


@needs_symlinks
def test_the_target_of_a_symlink_is_not_moved_from_under_it(vault):
    vault.write({"A.md": ""})
    (vault.root / "Alias.md").symlink_to("A.md")

    result = vault.run("mv", "A", "Z", code=2)

    assert "Alias.md" in result.err


def test_encoded_names_are_listed(vault):
    text = '![i][p]\n\n[p]: <x (1).png>\n\n<img src="x%20%281%29.png">\n'
    vault.write({"x (1).png": "", "A.md": text})

    moved = vault.api.move("x (1).png", "y.png")

    assert moved.mentions == (("A.md", 5, "HTML"),)


def test_relative_paths_that_are_no_links_of_the_vault_are_fixed_or_listed(vault):
    text = '[w](../.ci/run) [gone](../gone.md)\n\n<img src="p.png">\n\n[r]: ./K.md\n'
    vault.write({".ci/run": "", "a/p.png": "", "a/K.md": "", "a/N.md": text})

    moved = vault.api.move("a/N.md", "x/y/")

    assert vault.read("x/y/N.md") == text.replace("../.ci", "../../.ci").replace("./K", "../../a/K")
    assert moved.mentions == (("x/y/N.md", 3, "relative path"),)


def test_where_links_are_relative_a_bare_name_is_one_too(vault):
    vault.write({".obsidian/app.json": '{"newLinkFormat": "relative"}'})
    vault.write({"a/K.md": "", "a/N.md": "[k](K.md)"})

    vault.api.move("a/N.md", "b/")

    assert vault.read("b/N.md") == "[k](../a/K.md)"


def test_a_diagram_of_states_follows(vault):
    diagram = MARKERS.replace("START", "START status=true")
    vault.write({"A.md": "", "B.md": reads("[[A]]"), "M.md": diagram}).baseline()
    vault.write({"A.md": "new"})
    vault.api.write_diagrams()

    vault.api.move("B.md", "C")

    assert "class C stale" in vault.read("M.md")
    assert vault.faults() == []


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        ("B.md/x", r"B\.md is a file"),
        pytest.param(
            "Y ", "end with a space", marks=not_on_windows("Windows drops the space itself")
        ),
    ],
)
def test_a_bad_destination_is_explained(vault, new, cause):
    vault.write({"A.md": "", "B.md": "[[A]]"})

    with pytest.raises(RefusedError, match=cause):
        vault.api.move("A.md", new)
