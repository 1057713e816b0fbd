import pytest
from support import declares, reads

SURVEY = {"raw/Survey.md": "---\nid: s-17\n---\n# Part\nten\n", "Other.md": "other\n"}
SPELLINGS = [
    '"[[Other]], [[Survey]]"',
    '"![[Survey#Part]]"',
    "[[Survey]]",
    "'[[Survey]] (2nd edition)'",
    '"see [the survey](raw/Survey.md)"',
    "|\n  - [[Other]]\n  - [[Survey]]",
    "\n  - path: raw/Survey.md\n    id: first\n    type: paper",
    "\n  - about: '[[Survey]]'",
    "{file: Survey.md}",
    "[survey]",
    "Survey.md",
    "raw/Survey",
    "../raw/Survey.md",
    "raw\\Survey.md",
    "s-17",
    "s-17@v2",
    "raw/Survey.md#L3-L4",
    "raw/Survey.md:3",
    "raw/Survey.md#Part",
    "Other.md, raw/Survey.md",
    "raw",
    "raw/*.md",
]


def listing(inputs):
    return f"---\ninputs: {inputs}\n---\nprose\n"


def tracked(vault, note):
    """Return the path of each of a note's inputs that resolves."""
    entries = vault.api.inputs(note).inputs[note]
    return [entry.resolved_path for entry in entries if entry.resolves]


@pytest.mark.parametrize("inputs", SPELLINGS)
def test_every_spelling_is_tracked_and_survives_a_move(vault, inputs):
    vault.write(SURVEY | {"w/R.md": listing(inputs)})
    vault.baseline()
    assert vault.faults(ignore=["unquoted-link"]) == []

    vault.api.move("raw", "old/raw")
    vault.api.move("old/raw/Survey.md", "old/raw/Poll.md")
    vault.api.move("w/R.md", "w/x/R.md")
    assert vault.states() == {}
    assert vault.faults(ignore=["unquoted-link"]) == []

    vault.replace("old/raw/Poll.md", "ten", "eleven")
    assert vault.late() == {"w/x/R.md"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Survey", "Poll"),
        ("survey.md", "Poll.md"),
        ("s-17", "s-17"),
        ("../raw/Survey.md#L3", "../new/Poll.md#L3"),
        ("'[[Survey]], by Ann''s team'", "'[[Poll]], by Ann''s team'"),
        ("{path: raw/Survey}", "{path: new/Poll}"),
    ],
)
def test_a_move_keeps_each_spelling(vault, before, after):
    vault.write(SURVEY | {"w/R.md": listing(before)})

    vault.api.move("raw/Survey.md", "new/Poll.md")

    assert vault.read("w/R.md") == listing(after)


def test_an_entry_that_a_move_would_capture_keeps_its_target(vault):
    vault.write(SURVEY | {"R.md": listing("[Survey, s-17]")})

    vault.api.move("Other.md", "Survey.md")
    vault.api.move("Survey.md", "s-17.md")

    assert tracked(vault, "R.md") == ["raw/Survey.md", "raw/Survey.md"]


@pytest.mark.parametrize(
    ("entry", "path"),
    [
        ("VERSION", "VERSION"),
        ("x.npy", "d/x.npy"),
        (".github/ci.yml", ".github/ci.yml"),
        (".github/", ".github/a"),
    ],
)
def test_any_file_can_be_an_input(vault, entry, path):
    vault.write({path: "1", "R.md": reads(entry)})
    vault.baseline()
    assert vault.faults() == []

    vault.write({path: "2"})
    assert vault.late() == {"R.md"}


def test_a_file_with_an_unknown_extension_is_tracked_through_a_move(vault):
    vault.write({"d/x.dat": "1", "R.md": reads("d/x.dat")})
    vault.baseline()

    vault.api.move("d/x.dat", "x.dat")
    assert vault.states() == {}

    vault.write({"x.dat": "2"})
    assert vault.late() == {"R.md"}


def test_a_note_never_reads_itself_by_name(vault):
    vault.write({"sources/a.md": reads("a.md"), "raw/papers/a.md": ""})
    assert tracked(vault, "sources/a.md") == ["raw/papers/a.md"]


def test_a_path_may_start_at_the_repositorys_root(vault):
    vault.write(
        {
            "../.git/HEAD": "",
            "../src/a.py": "",
            "../src/b.py": "",
            "S.md": "",
            "vaultdag.toml": "roots = ['../src']",
        }
    )
    vault.write({"R.md": reads("src/a.py#L10", "b.py", "a vault/S.md")})
    assert tracked(vault, "R.md") == ["../src/a.py", "../src/b.py", "S.md"]


@pytest.mark.parametrize(
    ("entry", "rule"),
    [
        ("Kuhn, 1962", "untracked-input"),
        ("10.1000/182.pdf", "untracked-input"),
        ("arxiv.org/pdf/1.pdf", "untracked-input"),
        ("{title: A book}", "untracked-input"),
        ("https://example.org/a.pdf", None),
        ("{title: A page, url: 'https://example.org'}", None),
        ("Survay", "unknown-input"),
        ("gone.md", "unknown-input"),
        ("{path: gone/}", "unknown-input"),
        ("see [[Gone]]", "unknown-input"),
    ],
)
def test_nothing_is_dropped_in_silence(vault, entry, rule):
    vault.write({"Survey.md": "s", "R.md": listing(f"\n  - '[[Survey]]'\n  - {entry}")})
    expected = [(rule, 4)] if rule else []

    findings = vault.api.lint().findings

    assert [(finding.rule, finding.line) for finding in findings] == expected


def test_a_recipe_joins_nothing_unless_an_ingredient_is_a_note(vault):
    ingredients = ["flour", "1/2 cup water", "2*3 eggs", "butter*", "https://example.org/a.pdf"]
    vault.write({"Pie.md": reads(*ingredients)})
    assert vault.api.lint().node_count == 0
    assert vault.faults() == []

    vault.write({"Flour.md": ""})
    assert vault.api.lint().node_count == 2
    assert vault.faults() == []


def test_a_bare_name_whose_note_is_deleted_goes_missing(vault):
    vault.write({"Tide.md": "low", "R.md": reads("Tide")})
    vault.baseline()

    vault.delete("Tide.md")

    assert vault.causes("R") == {"Tide": "missing"}


def test_a_translation_reads_its_original(vault):
    by_slug = "[[folder]]\npath = 'es'\nmirrors = 'en/'\nmatch = 'slug'\n"
    by_path = "[[folder]]\npath = 'de'\nmirrors = 'en'"
    vault.write(
        {
            "vaultdag.toml": by_slug + by_path,
            "en/a/Tide.md": "---\nslug: tide\n---\nlow",
            "de/a/Tide.md": "Ebbe",
            "es/Marea.md": "---\nslug: Tide\n---\nbaja",
            "es/Sola.md": "---\nslug: alone\n---\nsola",
        }
    )
    vault.baseline()

    vault.replace("en/a/Tide.md", "low", "high")

    assert vault.late() == {"es/Marea.md", "de/a/Tide.md"}
    untracked = vault.api.lint(select=["untracked-input"]).findings
    assert [finding.path for finding in untracked] == ["es/Sola.md"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("inputs: [A, '[[B]]', C]\n", "inputs: [A, C]\n"),
        ("inputs: [B, C] # why\n", "inputs: [C] # why\n"),
        ("inputs:\n- A # first\n- B # second\nz: 1\n", "inputs:\n- A # first\n# second\nz: 1\n"),
        ("inputs:\n  - path: B.md\n    type: x\n  - C\n", "inputs:\n  - C\n"),
        ("a: 1\ninputs: B\n", "a: 1\n"),
        ('inputs: "[[A]], [[B]]"\n', 'inputs: "[[A]]"\n'),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_an_input_is_removed_however_it_is_spelled(vault, before, after, ending):
    def note(properties):
        return f"---\n{properties}---\nprose\n".replace("\n", ending)

    vault.write({"A.md": "", "B.md": "", "C.md": "", "R.md": note(before)})

    vault.api.inputs("R", remove="[[B]]")

    assert vault.read("R.md") == note(after)


@pytest.mark.parametrize("inputs", SPELLINGS)
def test_an_input_is_added_beside_any_spelling(vault, inputs):
    vault.write(SURVEY | {"New.md": "", "w/R.md": listing(inputs)})
    before = tracked(vault, "w/R.md")

    vault.run("inputs", "R", "--add", "[[New]]", code=0)

    assert tracked(vault, "w/R.md") == [*before, "New.md"]


def test_a_folder_is_edited_in_one_step_or_not_at_all(vault):
    vault.write(
        {
            "S.md": "",
            "p/A.md": "a",
            "p/B.md": "b",
            "T.md": reads("[[B]]"),
            "K.md": declares("k", "source"),
        }
    )
    before = vault.everything()

    vault.run("inputs", "p/", "--add", "[[T]]", code=2)
    vault.run("inputs", "p/", "--add", "S#Nope", code=2)
    vault.run("inputs", "K", "--add", "S.md", code=2)
    vault.run("inputs", "T", "--remove", "S", code=2)
    dry_run = vault.run("inputs", "p", "--add", "S.md", "--dry-run")
    assert '+  - "[[S]]"' in dry_run.out
    assert vault.everything() == before

    result = vault.json("inputs", "p/", "--add", "S.md", "--add", "[[A]]")
    assert result["edited"] == ["p/A.md", "p/B.md"]
    assert tracked(vault, "p/A.md") == ["S.md"]
    assert tracked(vault, "p/B.md") == ["S.md", "p/A.md"]

    vault.api.undo()
    assert vault.everything() == before


@pytest.mark.parametrize(
    ("entry", "paths"),
    [
        ("[[T]], S.md", ["T.md", "S.md"]),
        ("S; [[T]] (2nd edition)", ["S.md", "T.md"]),
        ("[[T]] and S.md.", ["T.md", "S.md"]),
        ("[[T|a, S.md]], page 3", ["T.md"]),
        ("[[T]] S", ["T.md"]),
        ("[[T]], k", ["T.md", "K.md"]),
        ("https://example.org, S.md", ["S.md"]),
        ("[a, b](https://example.org/T.md), My file.md", ["My file.md"]),
        ("https://example.org/a,S.md", []),
        ("S.md, Kuhn 1962", ["S.md"]),
    ],
)
def test_a_file_beside_a_link_or_a_web_address_is_tracked(vault, entry, paths):
    files = {"S.md": "", "T.md": "", "My file.md": "", "K.md": declares("k", "source")}

    vault.write(files | {"R.md": reads(entry)})

    assert tracked(vault, "R.md") == paths


def test_a_file_beside_a_link_follows_a_move_and_is_missed_when_it_goes(vault):
    vault.write({"S.md": "s", "T.md": "t", "R.md": reads("[[T]], S.md")}).baseline()

    vault.run("mv", "S.md", "U.md")
    after_move = vault.states()
    vault.delete("U.md")

    assert "[[T]], U.md" in vault.read("R.md")
    assert after_move == {}
    assert vault.causes("R") == {"U": "missing"}
    assert ("unknown-input", "R.md") in vault.faults()


@pytest.mark.parametrize("glob", ["d/.env*", "d/.ENV*", "*/.env*", "**/.env*"])
def test_a_glob_that_asks_for_dot_files_tracks_them(vault, glob):
    vault.write({"d/.env": "A=1", "d/.other": "", "R.md": reads(glob)}).baseline()

    after_other = vault.write({"d/.other": "x"}).late()
    after_edit = vault.write({"d/.env": "A=2"}).late()
    after_addition = vault.baseline().write({"d/.env.local": "B=1"}).late()

    assert (after_other, after_edit, after_addition) == (set(), {"R.md"}, {"R.md"})


@pytest.mark.parametrize("part", ["#L40-L60", ":12"])
def test_it_is_said_that_lines_are_not_tracked_apart(vault, part):
    vault.write({"a.py": "x = 1\n", "R.md": reads(f"a.py{part}")})
    notice = f"the whole file a.py is tracked, and not only {part}"

    assert notice in vault.run("inputs", "R").out
    assert notice in [finding.message for finding in vault.api.lint().findings]
