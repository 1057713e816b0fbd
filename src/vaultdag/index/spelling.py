"""Spelling a link's new target the way that its old one was spelled."""

import re

from vaultdag.index.resolver import Resolver
from vaultdag.syntax.facts import Flag, Link
from vaultdag.syntax.kinds import is_note, without_md
from vaultdag.text import tidy


def is_linkable(path: str) -> bool:
    return not re.search(r"[#|\n]|\[\[|\]\]", path)


def respelled(resolver: Resolver, link: Link, path: str, source: str, *, was_relative: bool = False) -> str:
    """A target for `path` in the note at `source`. `was_relative`: like `art/pot.png`, with no `./`."""
    old = link.target
    if link.flags & Flag.CARD:
        return tidy(path)
    if old.startswith("/"):
        target = "/" + resolver.spelling(path, source, "absolute")
    elif was_relative or old.startswith(("./", "../")):
        target = resolver.spelling(path, source, "relative")
        if not old.startswith("./") and resolver.resolve(bare := target.removeprefix("./"), source) == path:
            target = bare
    else:
        target = resolver.spelling(path, source, "absolute" if "/" in old else "shortest")
    return f"{without_md(target)}.md" if is_note(old) and is_note(path) else target
