"""What a rule can read of a note, and the findings and fixes that it can give."""

import re
from datetime import date, datetime

import pytest
from support import REPOSITORY, reads

from vaultdag import PluginError, Workspace
from vaultdag.plugin import Fix, rule
from vaultdag.testing import check_examples, lint_files
from vaultdag.workspace.plugins import load_plugins

MANUAL = (REPOSITORY / "docs/plugins.md").read_text(encoding="utf-8")


def ask(question, files):
    """Return the answer to a question about A.md."""
    answers = []

    @rule("ask")
    def asking(note):
        if note.name == "A":
            answers.append(question(note))

    lint_files(asking, files)
    return answers[0]


def reporting(find_place, fix=None):
    @rule("report")
    def report(note):
        if place := find_place(note):
            yield note.finding("here", at=place, fix=fix)

    return report


@pytest.mark.parametrize("source", re.findall(r"(?s)```python\n(.*?)```", MANUAL))
def test_the_manuals_rules_are_true_to_their_examples(vault, tmp_path, source):
    (tmp_path / "mine.py").write_text(source)

    [loaded] = load_plugins(str(vault.root), [str(tmp_path / "mine.py")])

    check_examples(loaded)


@pytest.mark.parametrize(
    ("examples", "complaint"),
    [
        ("", "needs an example"),
        ("Fails:\n\n    fine\n\nPasses:\n\n    fine\n", "finds nothing"),
        ("Fails:\n\n    #bad\n\nPasses:\n\n    fine\n\nPasses:\n\n    #bad\n", "Note.md:1: tag"),
    ],
)
def test_an_untrue_or_missing_example_fails_the_test(examples, complaint):
    def untagged(note):
        return [note.finding("tag") for _ in note.tags]

    untagged.__doc__ = f"No tags.\n\n{examples}"

    with pytest.raises(AssertionError, match=complaint):
        check_examples(rule("untagged")(untagged))


def test_properties_are_plain_values():
    block = (
        "n: 3\nx: 1.5\nOk: true\nno:\nd: 2031-04-09\nt: 2031-04-09T10:30\nl: ['[[B]]', {k: '7'}]"
    )

    properties = ask(lambda note: note.properties, {"A.md": f"---\n{block}\n---\n"})

    assert dict(properties) == {
        "n": 3,
        "x": 1.5,
        "Ok": True,
        "no": None,
        "d": date(2031, 4, 9),
        "t": datetime(2031, 4, 9, 10, 30),
        "l": ["[[B]]", {"k": "7"}],
    }
    assert type(properties["n"]) is int
    assert properties.get("ok") is True


def test_links_know_their_target_and_their_property():
    files = {"A.md": '---\nUp: "[[b#Top]]"\nz: 1\n---\n![[p.png]] [[No]]', "B.md": "", "p.png": ""}

    def describe(note):
        return [
            (link.target and link.target.path, link.anchor, link.is_embed, link.property_name)
            for link in note.links
        ]

    assert ask(describe, files) == [
        ("B.md", "Top", False, "up"),
        ("p.png", "", True, None),
        (None, "", False, None),
    ]


def test_a_note_has_backlinks_inputs_tags_and_headings():
    files = {"A.md": reads("[[B]]", "x/", body="## Top\n#clay"), "B.md": "[[A]]", "x/C.md": ""}

    def describe(note):
        return (
            [other.path for other in note.backlinks],
            [entry.target and entry.target.path for entry in note.inputs],
            note.tags,
            [(heading.level, heading.title) for heading in note.headings],
        )

    assert ask(describe, files) == (["B.md"], ["B.md", None], ["clay"], [(2, "Top")])


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(
    ("find_place", "old", "text", "new"),
    [
        (lambda note: re.search(r"(?m)old$", note.text), "old\n", "a\nb", "a\nb\n"),
        (lambda note: note.links and note.links[0], "[[B]]", "B", "B"),
        (lambda note: note.headings and note.headings[0], "# Tôp", "Top", "Top"),
        (
            lambda note: note.properties["s"] == "x" and note.locate_property("S"),
            "s: x",
            "a: b",
            "s: 'a: b'",
        ),
    ],
)
def test_a_fix_changes_only_its_place(vault, mark, newline, find_place, old, text, new):
    before = f"{mark}---\ns: x\n---\n# Tôp\né [[B]] old\nend\n"
    vault.write({"A.md": before.replace("\n", newline)})

    Workspace(vault.root, plugins=[reporting(find_place, Fix(text))]).fix()

    assert vault.read("A.md") == before.replace(old, new).replace("\n", newline)


def test_a_fix_that_is_not_certain_is_not_applied(vault):
    unsure = reporting(lambda note: re.search("old", note.text), Fix("new", is_certain=False))
    vault.write({"A.md": "old"})

    Workspace(vault.root, plugins=[unsure]).fix()

    assert vault.read("A.md") == "old"


@pytest.mark.parametrize(
    ("function", "complaint"),
    [
        (lambda note: ["text"], "must yield note.finding"),
        (lambda note: [note.finding(3)], "3 is not text"),
        (lambda note: [note.finding("x", fix=Fix("y"))], "what it replaces"),
        (lambda note: [note.vault.find("B").finding("x")], "only on the note"),
        (lambda note: [note.finding("x", at=note.vault.find("B").links[0])], "another note"),
        (lambda note: [note.finding("x", at=re.search("x", "x"))], "whole of note.text"),
        (lambda note: setattr(note, "text", ""), "AttributeError"),
    ],
)
def test_a_misuse_names_the_rule_and_the_note(function, complaint):
    with pytest.raises(PluginError, match=f'"bad" failed on A.md: .*{complaint}'):
        lint_files(rule("bad")(function), {"A.md": "a", "B.md": "[[A]]"})


def test_only_the_notes_that_read_a_change_are_checked_again(vault):
    checked = []

    @rule("reader")
    def reader(note):
        checked.append(note.path)
        return [note.finding(link.target.text) for link in note.links]

    live = Workspace(
        vault.write({"A.md": "[[B]]", "B.md": "b", "C.md": "c"}).root, plugins=[reader]
    )
    live = live.live()
    live.lint()
    checked.clear()

    live.overlay("B.md", b"new")

    assert [finding.message for finding in live.lint(select=["reader"]).findings] == ["new"]
    assert checked == ["A.md", "B.md"]


def test_a_rule_that_reads_the_date_runs_again_on_another_day(vault):
    dated = rule("dated")(lambda note: [note.finding(str(note.vault.today))])
    vault.write({"A.md": "a"})
    Workspace(vault.root, plugins=[dated], today=date(2031, 4, 9)).lint()

    result = Workspace(vault.root, plugins=[dated], today=date(2031, 4, 10)).lint(select=["dated"])

    assert [finding.message for finding in result.findings] == ["2031-04-10"]


def test_notes_are_equal_if_they_are_the_same_file():
    def compare(note):
        first, second, other = [link.target for link in note.links]
        return first == second, first == other, len({first, second, other})

    answer = ask(compare, {"A.md": "[[B]] [[b|again]] [[C]]", "B.md": "", "C.md": ""})

    assert answer == (True, False, 2)


def test_a_note_has_as_many_properties_as_it_names():
    files = {"A.md": "---\nstatus: done\ntags: [a, b]\n---\n"}

    assert ask(lambda note: len(note.properties), files) == 2


def test_a_finding_can_stand_at_an_input():
    files = {"A.md": "---\nstatus: done\ninputs:\n  - B.md\n---\n", "B.md": ""}

    [finding] = lint_files(reporting(lambda note: note.inputs and note.inputs[0]), files)

    assert (finding.path, finding.line) == ("A.md", 4)
