from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import declares

import vaultdag
from vaultdag import (
    Dag,
    Node,
    canonical_for,
    canonical_map,
    slice_parity,
    stable_stringify,
    validate,
)
from vaultdag.graph.components import find_components
from vaultdag.graph.cycles import GAP, find_cycles


@st.composite
def dags(draw):
    """Draw a random graph. Half of them have a ring through every node."""
    keys = [f"n{index}" for index in range(draw(st.integers(1, 45)))]
    is_ring = draw(st.booleans())
    nodes = []
    for position, key in enumerate(keys):
        kind = draw(st.sampled_from(["source", "derived", "projection"]))
        inputs = draw(st.lists(st.sampled_from(keys), max_size=2))
        if is_ring:
            inputs.append(keys[position - 1])
        nodes.append(Node(key, kind, inputs))
    return Dag(nodes)


@given(dags())
def test_components_are_the_mutually_reachable_sets_upstream_first(dag):
    seen = set()
    for group in find_components(dag.keys, dag.inputs_of):
        assert set(group) == {group[0]} | (dag.upstream_of(group[0]) & dag.downstream_of(group[0]))
        seen |= set(group)
        assert dag.upstream_of(group[0]) <= seen
    assert seen == set(dag.keys)


@given(dags())
def test_exactly_the_nodes_on_a_cycle_get_a_true_path(dag):
    paths = find_cycles(dag)

    assert set(paths) == {key for key in dag.keys if key in dag.upstream_of(key)}
    for key, path in paths.items():
        assert path[0] == path[-1] == key
        assert len(path) <= 21
        assert all(GAP in step or step[1] in dag[step[0]].inputs for step in pairwise(path))


@given(dags())
def test_shared_closures_equal_separate_ones(dag):
    slices = {node.key: lambda subject, key=node.key: [subject, key] for node in dag.sources}
    expected = {
        node.key: canonical_for(dag, 7, slices, node.key)
        for node in dag.nodes
        if node.kind != "projection"
    }
    assert canonical_map(dag, 7, slices) == expected


def test_a_very_deep_ring_needs_no_recursion():
    dag = Dag(Node(str(index), "derived", [str((index + 1) % 20_000)]) for index in range(20_000))

    found = validate(dag)

    assert len(found) == 20_000
    assert found[5].message.startswith("cycle: 5 -> 6 -> ")
    assert found[5].message.endswith(" -> 4 -> 5")


def test_validate_keeps_neuros_order():
    nodes = [
        Node("s", "source", ["x"]),
        Node("a", "leaf", ["a", "n"]),
        Node("n", "source", note=True),
        Node("a", "leaf"),
    ]

    violations = validate(Dag(nodes))
    with_allowlist = validate(Dag(nodes), terminal_allowlist=["s"])

    assert [(found.rule, found.node) for found in violations] == [
        ("unknown-input", "s"),
        ("source-has-inputs", "s"),
        ("duplicate-key", "a"),
        ("cycle", "a"),
        ("orphan", "s"),
        ("note-feeds-non-sink", "a"),
    ]
    assert "orphan" not in {found.rule for found in with_allowlist}


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (
            [1.0, -0.0, 100, 1e21, 1e20, 1.5e-7, 0.000001, float("nan")],
            "[1,0,100,1e+21,100000000000000000000,1.5e-7,0.000001,null]",
        ),
        ({"\uff5e": None, "🙂": True, "b": (1,)}, '{"b":[1],"🙂":true,"\uff5e":null}'),
        ('\x7f\x01\n"\u2028\ud800', '"\x7f\\u0001\\n\\"\u2028\\ud800"'),
    ],
    ids=["numbers", "key-order", "escapes"],
)
def test_json_is_written_as_javascript_writes_it(value, text):
    assert stable_stringify(value) == text


def test_a_source_with_no_slice_is_never_dropped_silently():
    dag = Dag([Node("s", "source"), Node("d", "derived", ["s"])])
    with pytest.raises(KeyError, match="no matching slice"):
        canonical_for(dag, None, {}, "d")
    assert [found.node for found in slice_parity(dag, {"t": str})] == ["s", "t"]


def test_versions_are_scored_on_the_same_cases():
    scores = vaultdag.compare_brains(
        iter([1, 3]), [1, 10], lambda case, by: case * by, lambda got, case: got - case
    )
    assert [(found.version, found.scores, found.mean) for found in scores] == [
        (1, [0, 0], 0),
        (10, [9, 27], 18),
    ]


def test_a_graph_and_its_diagram_need_no_disk():
    dag = vaultdag.dag_from_files(
        {"b.md": declares("d", "leaf", "s"), "a/s.neuro-pil.yml": "node: s\nkind: source"}
    )
    diagram = vaultdag.render_mermaid(dag)
    assert diagram == 'graph LR\n  s["s"]\n  d["d"]\n  s --> d'
    text = vaultdag.write_dag_block("a\n<!-- DAG:START --><!-- DAG:END -->", diagram)
    assert vaultdag.extract_dag_block(text) == diagram
    assert vaultdag.extract_dag_block("none") is None


def test_every_public_name_can_be_imported():
    assert all(callable(getattr(vaultdag, name)) for name in vaultdag.__all__)
