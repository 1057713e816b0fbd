"""The README opens with what the example vault really prints."""

import re

from docs.generate import copy_example
from support import REPOSITORY, Folder, needs_git


@needs_git
def test_the_readme_shows_what_why_prints(vault):
    readme = (REPOSITORY / "README.md").read_text(encoding="utf-8")

    printed = Folder(copy_example(vault.root)).run("why", "Cost per loaf").out

    assert "£1.10 a kilo.\n" in printed
    assert re.sub(r"(?m) +$", "", printed) in readme
