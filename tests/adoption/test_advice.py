"""What `init` offers, and leaving out the properties and sections that never matter."""

import tomllib

import pytest
from support import reads

from vaultdag.sources.config import Config


def source(views=1, price="ten", backlink="a"):
    return f"---\nviews: {views}\n---\n# Price\n{price}\n\n## Backlinks\n\n- {backlink}\n"


@pytest.mark.parametrize(
    ("name", "is_offered"),
    [
        *[(name, True) for name in ("references", "informed_by", "Adapted from", "source-notes")],
        *[(name, False) for name in ("artist", "guests", "host", "referenced_by", "source_of")],
    ],
)
def test_only_a_name_that_suggests_a_source_is_offered(vault, name, is_offered):
    vault.write({"S.md": "s", "N.md": f"---\n{name}: '[[S]]'\n---\n"})

    result = vault.api.init()

    assert bool(result.offered) == is_offered


@pytest.mark.parametrize(("original", "translation"), [("zh", "en"), ("pt", "de"), ("en", "es")])
def test_a_translation_mirrors_what_it_is_a_translation_of(vault, original, translation):
    note = f"---\ntranslation_of: {original}/A.md\n---\n"
    vault.write({f"{original}/A.md": "a", f"{translation}/A.md": note})

    printed = vault.run("init").out

    assert f'path = "{translation}/"\n  mirrors = "{original}/"' in printed


@pytest.mark.parametrize("was_adopted", [True, False])
def test_ignoring_clears_only_what_was_stale_for_that_alone(vault, was_adopted):
    sources = {f"{name}.md": source() for name in ("A", "B", "C", "D", "d/E")}
    readers = {f"R{name}.md": reads(f"[[{name}]]") for name in "ABCD"}
    readers |= {"Part.md": reads("[[B#Price]]"), "Links.md": reads("[[B#Backlinks]]")}
    readers |= {"All.md": reads("d/"), "Code.md": reads("x.py")}
    vault.history({**sources, **readers, "x.py": "# Backlinks\n1\n"})
    vault.history(
        {"A.md": source(views=2), "B.md": source(backlink="b"), "d/E.md": source(3, backlink="c")},
        {"C.md": source(views=2, price="eleven"), "x.py": "# Backlinks\n2\n"},
    )
    if was_adopted:
        vault.api.init()
    before = vault.everything()

    vault.run("init", "--ignore-property", "Views", "--ignore-section", "backlinks", code=0)

    assert vault.late() == {"RC.md", "Links.md", "Code.md"}
    diff = vault.api.why("RC").entry.causes[0].diff
    assert "-ten" in diff
    assert "views" not in diff
    assert all(f'"{name}"' in vault.read("vaultdag.toml") for name in Config().ignore_properties)
    vault.api.undo()
    assert vault.everything() == before


def test_ignored_properties_are_written_apart_from_the_defaults(vault):
    vault.write({"S.md": "---\nviews: 1\nhits: 2\n---\ns"})

    vault.run("init", "--ignore-property", "views", code=0)
    vault.run("init", "--ignore-property", "hits", code=0)

    settings = vault.read("vaultdag.toml")
    names = tomllib.loads(settings)["ignore-properties"]
    assert names == [*Config().ignore_properties, "views", "hits"]
    assert settings.endswith('# Your own:\n    "views",\n    "hits",\n]\n')
    assert len(settings.splitlines()) < 20


@pytest.mark.parametrize(
    ("later", "option"),
    [
        (source(views=2), "--ignore-property views"),
        (source(backlink="b"), "--ignore-section Backlinks"),
        (source() + "\n## See also\nx\n", "--ignore-section 'See also'"),
        (source(price="eleven"), None),
        (source(views=2, backlink="b"), None),
    ],
)
@pytest.mark.parametrize("count", [2, 3])
def test_init_names_what_alone_makes_three_notes_stale(vault, later, option, count):
    readers = {f"R{number}.md": reads("[[S]]") for number in range(count)}
    vault.history({"S.md": source(), **readers}, {"S.md": later})

    printed = vault.run("init").out.replace('"', "'")

    assert option in printed if option and count == 3 else "--ignore" not in printed


@pytest.mark.parametrize("option", [("--ignore-property", "viws"), ("--ignore-section", " ")])
def test_a_mistaken_name_to_ignore_is_refused(vault, option):
    before = vault.write({"S.md": source()}).everything()

    vault.run("init", *option, code=2)

    assert vault.everything() == before
