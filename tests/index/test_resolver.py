import pytest
from hypothesis import given
from hypothesis import strategies as st

from vaultdag.index.resolver import Resolver
from vaultdag.sources.obsidian import LinkFormat

FILES = [
    "Log.md",
    "a/Log.md",
    "a/b/Plan.md",
    "zz/Plan.md",
    "a/v1.2.md",
    "art/pot.png",
    "Gre\u0300s.MD",
]

# Paths made of a few segments, of which one ends with another, so that they often collide.
targets = st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=4).map("/".join)
vaults = st.sets(targets.map(lambda target: f"{target}.md"), min_size=1)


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
    resolver = Resolver.from_paths(FILES)

    assert resolver.resolve(target, source) == path


def resolve_by_plain_search(paths, target, source):
    """Prefer the exact path, then a file beneath the source's folder, then the shortest path."""
    wanted = f"{target}.md"
    name = wanted.split("/")[-1]
    folder = source[: source.rfind("/") + 1]

    def rank(path):
        return path != wanted, not path.startswith(folder), len(path), path

    fitting = [path for path in paths if path.endswith(wanted) and path.split("/")[-1] == name]
    return min(fitting, key=rank, default=None)


@given(paths=vaults, target=targets, source=targets)
def test_the_index_agrees_with_a_plain_search(paths, target, source):
    resolver = Resolver.from_paths(paths)

    assert resolver.resolve(target, source) == resolve_by_plain_search(paths, target, source)


@given(paths=vaults, source=targets, link_format=st.sampled_from(LinkFormat))
def test_every_file_has_a_spelling_that_finds_it(paths, source, link_format):
    resolver = Resolver.from_paths(paths)

    for path in paths:
        target = resolver.spell(path, source, link_format)
        assert resolver.resolve(target, source) == path
