"""The guides show what their commands really print, and their settings are valid.

After changing a message, run `PYTHONPATH=tests python tests/docs/test_guides.py` to rewrite them.
"""

import io
import os
import re
import shlex
import shutil
from contextlib import chdir, redirect_stderr, redirect_stdout

import pytest
from support import REPOSITORY, Folder, fresh_vault, reads

from vaultdag.cli.main import main

GUIDES = REPOSITORY / "docs" / "guides"
# A fenced block, as its language and its text.
BLOCK = re.compile(r"(?s)```(\w+)\n(.*?)```")
SURVEY = "# Survey\n\n## Results\n\nThe north bed has a pH of 5.5.\n"
PLAN = "Blueberries go in the north bed, since its pH is 5.5.\n"


def read_guide(name):
    return (GUIDES / name).read_text(encoding="utf-8")


def find_blocks(name, language):
    return [text for kind, text in BLOCK.findall(read_guide(name)) if kind == language]


def make_notes(parent, files):
    return Folder(parent.root / "Notes").write({".obsidian/app.json": "{}", **files})


# Each story does what the reader of a guide does, and yields the folder for each transcript.


def install(parent):
    shutil.copytree(REPOSITORY / "example-vault", parent.root / "example-vault")
    yield parent


def clean_up(parent):
    diary = "Fed the [[Levain]], then practised [[Shapng]].\n"
    diary += "Read [[Shaping#Proofing]] before trying [[Panettone]].\n"
    starter = "---\naliases: [Levain]\n---\nSee [[Shaping]].\n"
    notes = make_notes(parent, {"Diary.md": diary, "Starter.md": starter, "Shaping.md": "Fold.\n"})
    yield notes
    notes.write({"vaultdag.toml": find_blocks("clean-up.md", "toml")[0]})
    yield notes
    notes.run("lint", "--fix")
    yield from [notes] * 3


def up_to_date(parent):
    notes = make_notes(parent, {"Survey.md": SURVEY, "Planting plan.md": PLAN})
    yield from [notes] * 2
    notes.replace("Survey.md", "5.5", "7.2")
    yield from [notes] * 2


def own_rules(parent):
    statuses = {"Dune": "read", "Emma": "raed", "Kim": "read", "Walden": "unread"}
    books = {f"Books/{name}.md": f"---\nstatus: {value}\n---\n" for name, value in statuses.items()}
    notes = make_notes(parent, {**books, "Books/Ulysses.md": "A long day.\n"})
    yield notes
    notes.write({"vaultdag.toml": find_blocks("own-rules.md", "toml")[0]})
    yield from [notes] * 3


def make_changed_garden(parent, *, in_git):
    files = {"Survey.md": SURVEY, "Planting plan.md": reads("[[Survey]]", body=PLAN)}
    notes = make_notes(parent, {**files, "Home.md": "See [[Survey#Results]].\n"}).baseline()
    if in_git:
        notes.commit().git("switch", "-c", "soil")
    return notes.replace("Survey.md", "5.5", "7.2").replace("Survey.md", "Results", "Soil")


def teams(parent):
    yield make_changed_garden(parent, in_git=True)


def nightly(parent):
    make_changed_garden(parent, in_git=False)
    yield parent


STORIES = {
    "install.md": install,
    "clean-up.md": clean_up,
    "up-to-date.md": up_to_date,
    "own-rules.md": own_rules,
    "teams.md": teams,
    "nightly.md": nightly,
}


def run_as_in_a_terminal(folder, arguments):
    """Return a command's output and its notices, in the order in which it printed them."""
    screen = io.StringIO()
    with chdir(folder.root), redirect_stdout(screen), redirect_stderr(screen):
        code = main(shlex.split(arguments))
    assert code in (0, 1), screen.getvalue()
    return screen.getvalue()


def run_guide(name, parent):
    """Return a guide with what each command in its transcripts really prints."""
    folders = STORIES[name](parent)

    def transcribe(block):
        if block[1] != "console":
            return block[0]
        folder = next(folders)
        text = ""
        for arguments in re.findall(r"(?m)^\$ vaultdag (.*)", block[2]):
            text += f"$ vaultdag {arguments}\n{run_as_in_a_terminal(folder, arguments)}"
        text = text.replace(shlex.quote(str(parent.root / "Notes")), "/home/you/Notes")
        return "```console\n" + re.sub(r"(?m) +$", "", text) + "```"

    return BLOCK.sub(transcribe, read_guide(name))


@pytest.mark.skipif(os.name == "nt", reason="the guides show a Unix shell's quotes and paths")
@pytest.mark.parametrize("name", STORIES)
def test_a_guide_prints_what_it_says(vault, name):
    printed = run_guide(name, vault)

    assert printed == read_guide(name)


def test_the_translation_settings_pair_notes_by_path(vault):
    [settings] = find_blocks("up-to-date.md", "toml")
    vault.write({"vaultdag.toml": settings, "en/Tea.md": "Tea", "es/Tea.md": "Té"}).baseline()

    vault.write({"en/Tea.md": "Green tea"})

    assert vault.late() == {"es/Tea.md"}


if __name__ == "__main__":
    for guide in STORIES:
        with fresh_vault() as scratch:
            (GUIDES / guide).write_text(run_guide(guide, scratch), encoding="utf-8")
