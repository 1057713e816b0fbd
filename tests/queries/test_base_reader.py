"""Reading a base, and finding its faults."""

import pytest

from vaultdag.queries.base_reader import parse_base
from vaultdag.queries.bases import FaultKind
from vaultdag.queries.query import select_view


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
@pytest.mark.parametrize(
    ("text", "kind", "place"),
    [
        ("views: []\nfilters: a: b\n", FaultKind.YAML, (2, 11)),
        ("filters:\n  and:\n    - 'é > = 1'\n", FaultKind.EXPRESSION, (3, 12)),
        ("filters:\n  - a\n", FaultKind.SHAPE, (2, 3)),
        ("filters:\n  and: [a]\n  or: [b]\n", FaultKind.SHAPE, (2, 3)),
        ("filters:\n  not: a\n", FaultKind.SHAPE, (2, 3)),
        ("filters:\n  and:\n    - !done\n", FaultKind.SHAPE, (3, 7)),
        ("formulas:\n  a: !done\n", FaultKind.SHAPE, (2, 6)),
        ("formulas:\n  a: [1, 2]\n", FaultKind.SHAPE, (2, 6)),
        ("views: table\n", FaultKind.SHAPE, (1, 8)),
        ('filters: a && taggedWith(file.file, "x")\n', FaultKind.OLD_SYNTAX, (1, 15)),
        ("filters: 1 < formula.a\n", FaultKind.UNKNOWN_FORMULA, (1, 14)),
        ("views:\n  - order: [formula.a]\n", FaultKind.UNKNOWN_FORMULA, (2, 13)),
        ("formulas:\n  a: formula.b\n  b: formula.a\n", FaultKind.FORMULA_CYCLE, (2, 3)),
    ],
)
def test_a_fault_has_its_kind_and_its_place(text, kind, place, save):
    base = parse_base(save(text))

    [fault] = base.faults
    _, line, column = base.yaml.cursor.position_of(fault.offset)
    assert (fault.kind, (line, column)) == (kind, place)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "filters:\n  and: []\nviews:\n",
        'formulas:\n  Untitled: ""\n  one: 1\n',
        "filters: fromPlugin(a)\nviews:\n  - type: chart\n    axes: {x: [1]}\n",
    ],
)
def test_blanks_and_what_plugins_add_are_no_faults(text):
    assert parse_base(text).faults == []


def test_aliases_cannot_multiply_a_filter_without_bound():
    lines = [f"f{n + 1}: &f{n + 1} {{and: [*f{n}, *f{n}]}}" for n in range(60)]

    base = parse_base("\n".join(["f0: &f0 a", *lines, "filters: *f60"]))

    assert "too large" in base.faults[0].message


@pytest.mark.parametrize(
    ("view", "part"),
    [
        ("{order: [size, formula.b]}", None),
        ("{order: [formula.a]}", "today()"),
        ("{sort: [{property: file.mtime}]}", "file.mtime"),
        ("{filters: 'file[field] > 0'}", "file[…]"),
    ],
)
def test_only_what_a_view_uses_makes_it_differ_between_machines(view, part):
    base = parse_base(f"formulas: {{a: formula.c, b: n, c: today()}}\nviews: [{view}]")

    assert select_view(base, "A.base", "").find_unrepeatable_part() == part
