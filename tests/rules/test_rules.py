"""Each rule's own examples, and what the rules do and do not report."""

import pytest
from support import Folder, canvas, declares, reads

from vaultdag.rules.table import RULES
from vaultdag.testing import check_examples, lint_files, read_examples

MERGE_CONFLICT = "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n"
NEIGHBOURS = {
    "raw/Red Clay.md": "---\naliases: Terra\n---\n# Wedging",
    "pot.png": "",
    "Kiln.md": "",
    "2031-04-09.md": "",
    "Chapter 12.md": "",
    "Tides.md": declares("tide-table", "leaf"),
}


def without_hints(result):
    return [finding for finding in result.findings if finding.severity != "hint"]


@pytest.mark.parametrize("name", [name for name in RULES if name != "dead-url"])  # see tests/web
def test_a_rules_examples_are_true(name):
    check_examples(RULES[name])


def test_the_passing_example_of_dead_url_passes():
    [files] = read_examples(RULES["dead-url"], "Passes")

    assert lint_files(RULES["dead-url"], files) == []


@pytest.mark.parametrize(
    ("text", "help"),
    [
        ("[[terra]]", 'alias of "raw/Red Clay"'),
        ("[[old/Kiln]]", 'elsewhere: "Kiln"'),
        ("![[pot]]", '"pot.png"'),
        ("[[Rde Clay]]", '"raw/Red Clay"?'),
        ("[[Red Clay#Wedgng]]", '"Wedging"?'),
        (declares("d", "leaf", "Kiln"), '"[[Kiln]]"'),
        (declares("d", "leaf", "tide-tabel"), '"tide-table"'),
        (declares("d", "leaf", "raw"), '"raw/"'),
        (reads("[[Red Clay#Firing]]"), 'no heading "Firing"'),
        (reads("../code/a.py"), "roots"),
    ],
)
def test_each_fault_is_one_finding_whose_help_names_the_near_miss(vault, text, help):
    vault.write(NEIGHBOURS | {"N.md": text})

    [finding] = without_hints(vault.api.lint())

    assert help in finding.help


@pytest.mark.parametrize("link", ["[[Kilm]]", "[[2031-04-08]]", "[[Chapter 13]]"])
def test_a_short_name_or_another_number_is_no_near_miss(vault, link):
    vault.write(NEIGHBOURS | {"N.md": link})

    [finding] = without_hints(vault.api.lint())

    assert finding.help is None


def test_in_a_declared_node_a_bare_name_is_unknown(vault):
    vault.write({"A.md": "a", "C.md": declares("C", "leaf", "[[A]]", "A")})

    [finding] = vault.api.lint().findings

    assert finding.message == '"C" lists unknown input "A"'


@pytest.mark.parametrize("record", [Folder.commit, Folder.baseline])
def test_a_note_that_once_existed_is_not_unwritten(vault, record):
    notes = {"Pottery.md": "x", "R.md": reads("[[Pottery]]"), "N.md": "[[Pottery]] [[Some day]]"}
    vault.write({"vaultdag.toml": "allow-unwritten = true", **notes})
    record(vault)

    vault.delete("Pottery.md")

    assert vault.faults(select=["broken-link"]) == [("broken-link", "N.md")]


@pytest.mark.parametrize(
    "files",
    [
        {
            "N.md": (
                "# ⚙️ Set up\n# हिन्दी\n# น้ำ\n[a](#-set-up) [b](#\ufe0f-set-up) [c](#हिन्दी) [d](#น้ำ)"
            )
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
def test_slugs_mentions_views_and_templates_are_no_findings(vault, files):
    vault.write(files)

    findings = vault.api.lint(ignore=["unlinked-note"]).findings

    assert findings == []


def test_a_view_that_a_base_lacks_is_a_broken_anchor(vault):
    vault.write({"N.md": "![[B.base#Gone]]", "B.base": "views:\n  - name: Pots\n"})

    assert vault.faults() == [("broken-anchor", "N.md")]


def test_allow_unwritten_spares_only_bare_names_with_no_near_miss(vault):
    text = "[[Idea]]\n[[Red Caly]]\n[[a/Idea]]\n[[Idea#x]]\n[[b.pdf]]\n[i](Idea)\n![[Idea]]"
    vault.write(NEIGHBOURS | {"vaultdag.toml": "allow-unwritten = true", "N.md": text})

    findings = without_hints(vault.api.lint(["N.md"]))

    assert [finding.line for finding in findings] == [2, 3, 4, 5, 6, 7]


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
    vault.write({"N.md": "\n".join(lines)})
    vault.write({"M.md": "---\nvaultdag-ignore: broken-link, unlinked-note\n---\n[[E]]"})

    findings = vault.api.lint(ignore=["unlinked-note"]).findings

    assert [finding.subject for finding in findings] == ["b", "d"]


def test_the_innermost_folder_sets_the_severity(vault):
    config = (
        "[rules]\nbroken-link = 'off'\n"
        "[[folder]]\npath = 'a/b'\nrules = {broken-link = 'hint'}\n"
        "[[folder]]\npath = 'A/'\nrules = {broken-link = 'error'}"
    )
    vault.write({"vaultdag.toml": config})
    vault.write(dict.fromkeys(["N.md", "a/N.md", "a/b/N.md"], "[[No]]"))

    findings = vault.api.lint(ignore=["unlinked-note", "duplicate-note"]).findings

    severities = [(finding.path, finding.severity) for finding in findings]
    assert severities == [("a/N.md", "error"), ("a/b/N.md", "hint")]


def test_a_conflict_copy_gets_one_finding_and_declares_nothing(vault):
    copies = [
        "P (Conflicted copy laptop 203104091200).md",
        "P.sync-conflict-20310409-120000-AAAAAAA.md",
    ]
    vault.write(dict.fromkeys(["P.md", *copies], declares("p", "leaf")))

    assert vault.faults() == [("sync-conflict", copy) for copy in copies]


def test_merge_markers_count_only_outside_code(vault):
    vault.write({"A.md": MERGE_CONFLICT, "B.md": f"```\n{MERGE_CONFLICT}```"})

    assert vault.faults() == [("sync-conflict", "A.md")]


def test_a_subfolder_with_an_index_needs_only_that_linked(vault):
    vault.write(
        {
            "Top.md": "---\nindex-of: a\n---\n",
            "a/b/Sub.md": "---\nindex-of: ./\n---\n[[Two]]",
            "a/b/Two.md": "",
            "a/c/One.md": "",
        }
    )

    findings = vault.api.lint(select=["incomplete-index"]).findings

    assert [finding.subject for finding in findings] == ["a/b/Sub.md", "a/c/One.md"]


def test_an_attachment_is_used_by_any_mention_of_its_whole_name(vault):
    vault.write(dict.fromkeys(["My pot.PNG", "a.png", "in base.jpg"], ""))
    vault.write({"N.md": "<img src='my%20pot.png'> `data.png`", "V.base": "image: in base.jpg"})

    findings = vault.api.lint(select=["unused-attachment"]).findings

    assert [finding.path for finding in findings] == ["a.png"]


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
    vault.write(files)

    findings = vault.api.lint().findings

    assert findings == []


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ('[rules]\nexclude = ["A/"]', '"exclude" must stand above'),
        ('[[folder]]\npath = "A/"\nroots = ["b"]', '"roots" must stand above'),
        (
            '[[check]]\nname = "a"\n[check.properties]\nb.required = true\nexclude = ["A/"]',
            '"exclude" must stand above',
        ),
        ('[[folder]]\npath = "A/*"', "not a pattern"),
    ],
)
def test_a_setting_that_could_not_take_effect_is_refused(vault, config, message):
    vault.write({"vaultdag.toml": config})

    err = vault.run("lint", code=2).err

    assert message in err


@pytest.mark.parametrize("entry", ["../\0../", "../*.md"])
def test_a_root_that_is_the_vault_itself_opens_nothing_outside(vault, entry):
    vault.write({"vaultdag.toml": 'roots = ["."]', "../Near.md": "", "N.md": reads(entry)})

    assert vault.faults() == [("unknown-input", "N.md")]
