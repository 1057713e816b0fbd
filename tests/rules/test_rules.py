import re
from textwrap import dedent

import pytest
from support import Folder, canvas, declares, reads

from vaultdag.rules.table import RULES


def example(rule, title):
    """The vault that a rule's docstring shows under `Fails:` or `Passes:`."""
    text = dedent(re.search(rf"{title}:\n\n((?:    .*\n?|\n)+)", rule.explanation)[1])
    pieces = re.split(r"==> (.*) <==\n?", text)
    return dict(zip(pieces[1::2], pieces[2::2], strict=True))


@pytest.mark.parametrize("name", RULES)
def test_the_failing_example_fails(vault, name):
    assert name in {
        finding.rule for finding in vault.write(example(RULES[name], "Fails")).api.lint().findings
    }


@pytest.mark.parametrize("name", RULES)
def test_the_passing_example_passes(vault, name):
    assert vault.write(example(RULES[name], "Passes")).api.lint(select=[name]).findings == []


NEIGHBOURS = {
    "raw/Red Clay.md": "---\naliases: Terra\n---\n# Wedging",
    **dict.fromkeys(["pot.png", "Kiln.md", "2031-04-09.md", "Chapter 12.md"], ""),
    "Tides.md": declares("tide-table", "leaf"),
}


@pytest.mark.parametrize(
    ("text", "help"),
    [
        ("[[terra]]", 'alias of "raw/Red Clay"'),
        ("[[old/Kiln]]", 'elsewhere: "Kiln"'),
        ("![[pot]]", '"pot.png"'),
        ("[[Rde Clay]]", '"raw/Red Clay"?'),
        ("[[Red Clay#Wedgng]]", '"Wedging"?'),
        ("[[Kilm]]", None),
        ("[[2031-04-08]]", None),
        ("[[Chapter 13]]", None),
        (declares("d", "leaf", "Kiln"), '"[[Kiln]]"'),
        (declares("d", "leaf", "tide-tabel"), '"tide-table"'),
        (declares("d", "leaf", "raw"), '"raw/"'),
        (reads("[[Red Clay#Firing]]"), 'no heading "Firing"'),
        (reads("../code/a.py"), "roots"),
    ],
)
def test_each_fault_is_one_finding_and_help_names_only_a_near_miss(vault, text, help):
    [finding] = [
        f
        for f in vault.write(NEIGHBOURS | {"N.md": text}).api.lint().findings
        if f.severity != "hint"
    ]
    assert finding.help is None if help is None else help in finding.help


def test_in_a_declared_node_a_bare_name_is_unknown(vault):
    [finding] = (
        vault.write({"A.md": "a", "C.md": declares("C", "leaf", "[[A]]", "A")}).api.lint().findings
    )
    assert finding.message == '"C" lists unknown input "A"'


@pytest.mark.parametrize("repeated", ["[[Lost]]\n", "<<<<<<< a\n=======\n>>>>>>> b\n"])
def test_one_more_of_an_accepted_finding_is_new(vault, repeated):
    vault.write({"N.md": repeated * 2}).api.accept()
    assert (vault.faults(), len(vault.write({"N.md": repeated * 3}).faults())) == ([], 1)


@pytest.mark.parametrize("keep", [Folder.commit, Folder.baseline])
def test_a_note_that_once_existed_is_no_plan(vault, keep):
    notes = {"Pottery.md": "x", "R.md": reads("[[Pottery]]"), "N.md": "[[Pottery]] [[Some day]]"}
    keep(vault.write({"vaultdag.toml": "allow-unwritten = true", **notes})).delete("Pottery.md")
    assert vault.faults(select=["broken-link"]) == [("broken-link", "N.md")]


@pytest.mark.parametrize(
    "files",
    [
        {
            "N.md": "# ⚙️ Set up\n# हिन्दी\n# น้ำ\n[a](#-set-up) [b](#\ufe0f-set-up) [c](#हिन्दी) [d](#น้ำ)"
        },
        {
            "Home.md": '<img src="potter&#39;s wheel.png"> ![](//host/a.png)',
            "potter's wheel.png": "",
        },
        {"N.md": "![[B.base#All pots]]", "B.base": "views:\n  - type: table\n    name: All pots\n"},
        {".obsidian/note-composer.json": '{"template": "T"}', "T.md": "[[{{title}}]]"},
        {".obsidian-work/zk-prefixer.json": '{"template": "T.md"}', "T.md": "[[{{title}}]]"},
        {
            ".obsidian/app.json": r'{"userIgnoreFilters": ["/(?<a>T)[^]\\k<a>\\q/"]}',
            "T-Tq.md": "[[No]]",
        },
    ],
)
def test_these_are_no_findings(vault, files):
    assert vault.write(files).api.lint(ignore=["unlinked-note"]).findings == []


def test_a_view_that_a_base_lacks_is_a_broken_anchor(vault):
    vault.write({"N.md": "![[B.base#Gone]]", "B.base": "views:\n  - name: Pots\n"})
    assert vault.faults() == [("broken-anchor", "N.md")]


def test_allow_unwritten_spares_only_bare_names_with_no_near_miss(vault):
    text = "[[Idea]]\n[[Red Caly]]\n[[a/Idea]]\n[[Idea#x]]\n[[b.pdf]]\n[i](Idea)\n![[Idea]]"
    vault.write(NEIGHBOURS | {"vaultdag.toml": "allow-unwritten = true", "N.md": text})
    assert [
        finding.line for finding in vault.api.lint(["N.md"]).findings if finding.severity != "hint"
    ] == [
        2,
        3,
        4,
        5,
        6,
        7,
    ]


def test_a_card_with_no_file_is_a_broken_embed(vault):
    vault.write({"B.canvas": canvas({"type": "file", "file": "Gone.md"}), "Empty.canvas": ""})
    assert vault.faults() == [("broken-embed", "B.canvas")]


def test_comments_and_properties_silence_their_own_rule_and_line(vault):
    lines = [
        "%% vaultdag-ignore broken-link %%",
        "[[A]] ![[B]]",
        "[[C]] <!-- vaultdag-ignore: broken-link -->",
        "[[D]]",
    ]
    vault.write(
        {
            "N.md": "\n".join(lines),
            "M.md": "---\nvaultdag-ignore: broken-link, unlinked-note\n---\n[[E]]",
        }
    )
    assert [finding.subject for finding in vault.api.lint(ignore=["unlinked-note"]).findings] == [
        "b",
        "d",
    ]


def test_the_innermost_folder_sets_the_severity(vault):
    config = (
        "[rules]\nbroken-link = 'off'\n[[folder]]\npath = 'a/b'\nrules = {broken-link = 'hint'}\n"
    )
    config += "[[folder]]\npath = 'A/'\nrules = {broken-link = 'error'}"
    vault.write({"vaultdag.toml": config} | dict.fromkeys(["N.md", "a/N.md", "a/b/N.md"], "[[No]]"))
    found = [
        (f.path, f.severity)
        for f in vault.api.lint(ignore=["unlinked-note", "duplicate-note"]).findings
    ]
    assert found == [("a/N.md", "error"), ("a/b/N.md", "hint")]


def test_a_conflict_copy_gets_one_finding_and_declares_nothing(vault):
    names = [
        "P.md",
        "P (Conflicted copy laptop 203104091200).md",
        "P.sync-conflict-20310409-120000-AAAAAAA.md",
    ]
    vault.write(dict.fromkeys(names, declares("p", "leaf")))
    assert vault.faults() == [("sync-conflict", name) for name in names[1:]]


def test_merge_markers_count_only_outside_code(vault):
    conflict = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n"
    assert vault.write({"A.md": conflict, "B.md": f"```\n{conflict}```"}).faults() == [
        ("sync-conflict", "A.md")
    ]


def test_a_subfolder_with_an_index_needs_only_that_linked(vault):
    vault.write(
        {"Top.md": "---\nindex-of: a\n---\n", "a/b/Sub.md": "---\nindex-of: ./\n---\n[[Two]]"}
    )
    vault.write(dict.fromkeys(["a/c/One.md", "a/b/Two.md"], ""))
    assert [f.subject for f in vault.api.lint(select=["incomplete-index"]).findings] == [
        "a/b/Sub.md",
        "a/c/One.md",
    ]


def test_an_attachment_is_used_by_any_mention_of_its_whole_name(vault):
    vault.write(dict.fromkeys(["My pot.PNG", "a.png", "in base.jpg"], ""))
    vault.write({"N.md": "<img src='my%20pot.png'> `data.png`", "V.base": "image: in base.jpg"})
    assert [f.path for f in vault.api.lint(select=["unused-attachment"]).findings] == ["a.png"]


def test_accepted_findings_follow_a_move_and_drop_out_when_fixed(vault):
    vault.write({"A.md": "[[No]] [[B#No]]", "B.md": "[[Nor]]"}).run("lint", "--accept", code=0)
    vault.api.move("B.md", "x/C.md")
    assert (vault.faults(), vault.api.lint().accepted, len(vault.faults(show_accepted=True))) == (
        [],
        3,
        3,
    )
    vault.write({"x/C.md": "# No"}).run("lint", "--accept", code=0)
    assert vault.write({"x/C.md": "# No\n[[Nor]]"}).faults() == [("broken-link", "x/C.md")]


def test_a_narrowed_accept_keeps_the_rest(vault):
    vault.write({"A.md": "[[No]]", "B.md": "[[No]] ![[No]]"}).api.accept(["A.md"])
    vault.api.accept(["B.md"], select=["broken-link"])
    assert vault.faults() == [("broken-embed", "B.md")]


@pytest.mark.parametrize(
    "files",
    [
        {
            "D.excalidraw.md": "x",
            "Home.md": "![[D.excalidraw#^group=ab12]] ![[D.excalidraw#^ab12]]",
        },
        {"Home.md": reads("flour", "salt [optional]", "eggs?", "butter*")},
        {
            ".obsidian/daily-notes.json": '{"format": "YYYY/[Day] DD.MM ddd"}',
            "2031/Day 01.02 Sat.md": "",
        },
        {"Home.md": '<img src="r&amp;d.png">', "r&d.png": ""},
    ],
)
def test_what_is_ordinary_in_a_vault_is_no_finding(vault, files):
    assert vault.write(files).api.lint().findings == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[rules]\nexclude = ["A/"]', '"exclude" must stand above'),
        ('[[folder]]\npath = "A/"\nroots = ["b"]', '"roots" must stand above'),
        ('[[folder]]\npath = "A/*"', "no pattern"),
    ],
)
def test_a_setting_that_could_not_take_effect_is_refused(vault, text, cause):
    assert cause in vault.write({"vaultdag.toml": text}).run("lint", code=2).err


@pytest.mark.parametrize("entry", ["../\0../", "../*.md"])
def test_a_root_that_is_the_vault_itself_opens_nothing_outside(vault, entry):
    vault.write({"vaultdag.toml": 'roots = ["."]', "../Near.md": "", "N.md": reads(entry)})
    assert vault.faults() == [("unknown-input", "N.md")]
