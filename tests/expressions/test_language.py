"""The expression language, over a small vault."""

from datetime import UTC, date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import fresh_vault

from vaultdag.expressions.analysis import (
    find_formula_uses,
    find_unknown_calls,
    find_unrepeatable_part,
)
from vaultdag.expressions.conversion import to_json
from vaultdag.expressions.errors import EvaluationError, ExpressionError, ParseError, RunawayError
from vaultdag.expressions.functions.table import GLOBAL_NAMES, METHOD_NAMES
from vaultdag.expressions.interpreter import Interpreter
from vaultdag.expressions.parser import parse
from vaultdag.expressions.tokens import quote
from vaultdag.queries.vault import IndexedVault

MUG = """---
Weight: 350
glaze: "[[Celadon|green]]"
kinds: ["[[Stoneware]]"]
fired: 2031-01-31
opened: 2031-02-01T09:05:00+02:00
code: "010"
tags: [ware/cups]
done: false
blank:
kiln: {cone: 10}
---
Thrown from [clay](Stoneware.md#Wedging), like [[Lost]]. ![[mug.png]] #Gift
"""
FORMULAS = {"double": "weight * 2", "more": "formula.double + 1", "loop": "formula.loop"}


@pytest.fixture(scope="module")
def evaluate():
    files = {
        "Pots/Mug.md": MUG,
        "Celadon.md": "---\ncone: 9\n---\nOn the [[Mug]].",
        "Stoneware.md": "",
        "mug.png": "",
    }
    with fresh_vault() as folder:
        index = folder.write(files).api.live().index

        def evaluate(source):
            vault = IndexedVault(index, today=date(2031, 4, 9), timezone=UTC)
            interpreter = Interpreter(vault, formulas=FORMULAS, this="Celadon.md")
            return to_json(interpreter.evaluate(parse(source), "Pots/Mug.md"))

        yield evaluate


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        # Obsidian's help says that the texts of two unresolved links must be identical.
        ('[link("Lost") == link("Lost#A"), link("Lost") == link("lost")]', [True, False]),
        # Operators
        ("2 + 3 * 4 - 6 / 4", 12.5),
        ("-7 % 4", -3),
        ("!done && weight > 300 || nothing", True),
        ("weight / 2 / 5", 35),
        ('"no. " + 3', "no. 3"),
        ("(1 / 0).toString()", "Infinity"),
        # Properties and null
        (
            '[weight.isType("number"), code.isType("string"), code.isType("number")]',
            [True, True, False],
        ),
        ("kiln.values()", [10]),
        ('[html("<b>"), icon("cup"), image("mug.png")]', ["<b>", "cup", "mug.png"]),
        ('[weight, note.Weight, note["WEIGHT"], file.properties.weight]', [350] * 4),
        ("[code, blank, kiln.cone, kiln.keys()]", ["010", None, 10, ["cone"]]),
        ("[nothing.isEmpty(), nothing.lower(), nothing.x, nothing + 1]", [True, None, None, None]),
        ("[nothing < 1, nothing >= 1, nothing == null, 0 == null]", [False, False, True, False]),
        ("[list(nothing), list(1), [].isTruthy(), [7] == 7]", [[], [1], False, True]),
        ("[this.cone, this.file.name, formula.more]", [9, "Celadon", 701]),
        # Strings
        ('["mug".containsAll("m", "g"), "mug".containsAll("m", "x")]', [True, False]),
        ('["mug".containsAny("x", "g"), "mug".containsAny("x", "y")]', [True, False]),
        ('["mug".endsWith("ug"), "mug".endsWith("mu")]', [True, False]),
        ('["Red Clay".lower(), "  red clay ".trim()]', ["red clay", "red clay"]),
        ('"Red Clay".contains("red c")', True),
        ('"a-b".replace(/(a)-(?<x>b)/, "$<x>$1$$")', "ba$"),
        ('"a.b.c".replace(".", "")', "abc"),
        ('["a1b22c".split(/\\d+/), "ab".split("")]', [["a", "b", "c"], ["a", "b"]]),
        ('["glaze".slice(1, -1), "it\'s a mug".title()]', ["laz", "It's A Mug"]),
        ("/^MUG$/i.matches(file.name)", True),
        ('escapeHTML("<a>")', "&lt;a&gt;"),
        # Numbers
        ("[(2.1).ceil(), (-2.1).ceil(), (2.9).floor(), (-2.1).floor()]", [3, -2, 2, -3]),
        ("random() >= 0 && random() < 1", True),
        ("[(-2.5).round(), (0.125).toFixed(2), (2.5).toFixed(0)]", [-2, "0.13", "3"]),
        ('[number("3.5"), max(1, [4, 2], nothing), (-3).abs()]', [3.5, 4, 3]),
        # Dates
        ('file.ctime.isType("date") && file.ctime > date("2020-01-01")', True),
        ('[opened.date() == date("2031-02-01"), opened.time()]', [True, "07:05:00"]),
        ('(duration("1h") + duration("30m")).minutes', 90),
        ('number(date("1970-01-02"))', 86_400_000),
        ('fired.format("DDD DDDD")', "31 031"),
        (
            '[date("2030-12-28"), date("2030-12-29")].map(value.format("gggg w"))',
            ["2030 52", "2031 1"],
        ),
        ('[fired + "0.5M", fired - "2.5M"]', ["2031-02-28", "2030-10-31"]),
        ('[fired + "1M", fired - "2 weeks"]', ["2031-02-28", "2031-01-17"]),
        ('[fired + "90m", opened]', ["2031-01-31T01:30:00", "2031-02-01T07:05:00"]),
        ('[(today() - fired).days, (duration("1h") * 2).minutes]', [68, 120]),
        ('[fired < "2031-02-01", fired == date("2031-01-31 00:00")]', [True, True]),
        ('opened.format("ddd Do MMM YY, h:mm a [week] WW")', "Sat 1st Feb 31, 7:05 am week 05"),
        ('[fired.relative(), (today() + "1d").relative()]', ["2 months ago", "in a day"]),
        # Lists
        ("[[1, 2, 3].containsAll(2, 3), [1, 2, 3].containsAll(3, 4)]", [True, False]),
        ("[[1, 2, 3].containsAny(3, 4), [1, 2, 3].containsAny(4, 5)]", [True, False]),
        ("[[1, [2, 3]].flat(), [1, 2, 3].reverse()]", [[1, 2, 3], [3, 2, 1]]),
        ("[[1, 2, 3, 4].slice(1, 3), [1, 2, 3, 4].slice(2)]", [[2, 3], [3, 4]]),
        ('[[1, 2, 3].join(", "), [1, 2, 3].sum()]', ["1, 2, 3", 6]),
        ("[1, 2, 3].map(value * index).filter(value > 0).reduce(acc + value, 1)", 9),
        ('["b10", "B9", "a"].sort()', ["a", "B9", "b10"]),
        ("[[1, 2, 6].mean(), [1, 2, 6, 9].median(), [1, 3].stddev()]", [3, 4, 1]),
        ('[glaze, link("celadon"), 1, true].unique().length', 3),
        # Links and files
        ('[glaze == this, glaze == link("Celadon#Use"), kinds == link("Stoneware")]', [True] * 3),
        ('[glaze.contains(this), glaze.contains("cela"), glaze.linksTo(file)]', [True] * 3),
        ("file.links", ["Celadon", "Stoneware", "Stoneware.md#Wedging", "Lost", "mug.png"]),
        ("file.links[2].toString()", "[[Stoneware.md#Wedging|clay]]"),
        ("[file.backlinks, file.embeds[0].asFile().name]", [["Celadon.md"], "mug.png"]),
        ('[file.hasLink("Lost"), file.hasLink(this), file.hasLink("Mug")]', [True, True, False]),
        ('[file.hasTag("#WARE"), tags.contains("ware"), file.hasTag("war")]', [True, True, False]),
        ('[file.inFolder("pots/"), file.inFolder("Po"), file.folder]', [True, False, "Pots"]),
        ('[file.hasProperty("blank"), file("Lost"), file.size]', [True, None, len(MUG)]),
    ],
)
def test_an_expression_has_its_value(evaluate, source, expected):
    assert evaluate(source) == expected


@pytest.mark.parametrize(
    ("source", "column"),
    [("a >", 4), ("a = 1", 3), ("+1", 1), ("1.abs()", 3), ("{a: 1}", 1), ('x + "y', 5), ("f(1", 4)],
)
def test_text_that_does_not_parse_is_refused_at_its_column(source, column):
    with pytest.raises(ParseError) as raised:
        parse(source)

    assert raised.value.column == column


@pytest.mark.parametrize(
    "source",
    [
        *("shout()", "weight.lower()", "glaze.path", '"a".repeat()', "/(/.matches(1)"),
        *("formula.loop", "formula.none", 'date("soon")', 'fired + "99999y"'),
    ],
)
def test_an_expression_with_no_value_is_an_error(evaluate, source):
    with pytest.raises(EvaluationError):
        evaluate(source)


@pytest.mark.parametrize(
    "source",
    [
        '"ab".repeat(1e12)',
        '/(a|aa)+$/.matches("a".repeat(80) + "b")',
        '/((a{999}){999}){999}/.matches("a")',
        '"a".repeat(99).split("").reduce([acc, acc], 1)',
        '"a".repeat(99).split("").reduce(acc + acc, "a")',
        '"a".repeat(9999).split("").map("a".repeat(9999).split("").length)',
    ],
)
def test_an_expression_that_runs_away_is_stopped(evaluate, source):
    with pytest.raises(RunawayError):
        evaluate(source)


@pytest.mark.parametrize("source", ["(" * 5000 + "1" + ")" * 5000, "1" + "+1" * 5000])
def test_deep_nesting_does_not_parse(source):
    with pytest.raises(ParseError, match="nested"):
        parse(source)


def test_the_clock_file_times_and_unknown_functions_are_found_without_evaluating():
    parts = ["due < today()", 'file["mtime"].year', "note.size > 1"]

    found = [find_unrepeatable_part(parse(part)) for part in parts]

    assert found == ["today()", "file.mtime", None]
    assert [call.name for call in find_unknown_calls(parse("if(a.shout(), f())"))] == ["shout", "f"]


@pytest.mark.parametrize(
    ("owner", "is_file"),
    [
        *((owner, True) for owner in ("this.file", "up.asFile()", "value", "formula.parent")),
        *((owner, False) for owner in ("box", "note.box", "this.note", "up.asFile().properties")),
    ],
)
def test_a_property_called_size_is_not_taken_for_the_size_of_a_file(owner, is_file):
    assert find_unrepeatable_part(parse(f"{owner}.size")) == ("file.size" if is_file else None)


def test_a_property_called_formula_is_not_taken_for_the_formulas():
    tree = parse(
        '[formula.a, formula["b"], this.formula.c, this.formula["d"], note.formula.length]'
    )

    assert [name for name, _ in find_formula_uses(tree)] == ["a", "b", "c", "d"]


@given(st.text(st.characters(codec="ascii")))
def test_any_text_can_be_quoted(text):
    assert parse(quote(text)).value == text


ATOMS = st.sampled_from(
    [
        *("0", "-1", "2.5", "1e308", '""', '"1d"', '"a b"', "null", "true", "/a/g", "[]"),
        *("file", "this", "glaze", "fired", "kiln", "tags", "value", "acc", "(now() - fired)"),
    ]
)


def combine(inner):
    arguments = st.lists(inner, max_size=3).map(", ".join)
    operators = st.sampled_from(["+", "-", "*", "/", "%", "==", "<", "&&"])
    return st.one_of(
        st.builds("({} {} {})".format, inner, operators, inner),
        st.builds("{}({})".format, st.sampled_from(sorted(GLOBAL_NAMES)), arguments),
        st.builds("({}).{}({})".format, inner, st.sampled_from(sorted(METHOD_NAMES)), arguments),
        st.builds("({})[{}]".format, inner, inner),
        st.builds("[{}]".format, arguments),
    )


@given(source=st.one_of(st.recursive(ATOMS, combine, max_leaves=8), st.text(max_size=30)))
def test_any_expression_has_a_value_or_an_error_with_a_place(evaluate, source):
    try:
        evaluate(source)
    except ExpressionError as error:
        assert 1 <= error.column <= len(source) + 1
