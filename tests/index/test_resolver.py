import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultdag.index.resolver import Resolver

FILES = [
    "Log.md",
    "a/Log.md",
    "a/b/Plan.md",
    "zz/Plan.md",
    "a/v1.2.md",
    "art/pot.png",
    "Gre\u0300s.MD",
]


@pytest.mark.parametrize(
    ("target", "source", "path"),
    [
        ("log", "a/N.md", "Log.md"),
        ("./Log", "a/N.md", "a/Log.md"),
        ("../../Log.md", "a/b/N.md", "Log.md"),
        ("Plan", "a/N.md", "a/b/Plan.md"),
        ("Plan", "N.md", "zz/Plan.md"),
        ("b/Plan", "N.md", "a/b/Plan.md"),
        ("/b/Plan", "N.md", None),
        ("v1.2", "N.md", "a/v1.2.md"),
        ("gr\u00e8s", "N.md", "Gre\u0300s.MD"),
        ("pot", "N.md", None),
        ("a", "N.md", None),
        ("", "N.md", "N.md"),
    ],
)
def test_obsidians_procedure(target, source, path):
    assert Resolver.of(FILES).resolve(target, source) == path


PATHS = st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=4).map("/".join)


@given(st.sets(PATHS.map("{}.md".format), min_size=1), PATHS, PATHS)
def test_the_index_agrees_with_a_plain_search(paths, target, source):
    name, folder = f"{target}.md".rpartition("/")[2], source[: source.rfind("/") + 1]
    fits = [
        path for path in paths if path.endswith(f"{target}.md") and path.rpartition("/")[2] == name
    ]
    best = min(
        fits, key=lambda p: (p != f"{target}.md", not p.startswith(folder), len(p), p), default=None
    )
    assert Resolver.of(paths).resolve(target, source) == best


@given(
    st.sets(PATHS.map("{}.md".format), min_size=1),
    PATHS,
    st.sampled_from(["shortest", "relative", "absolute"]),
)
def test_every_file_has_a_spelling_that_finds_it(paths, source, form):
    resolver = Resolver.of(paths)
    assert all(
        resolver.resolve(resolver.spelling(path, source, form), source) == path for path in paths
    )
