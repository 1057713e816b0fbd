"""The `broken-link` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.rules.common.broken_links import (
    find_broken_links,
    find_near_miss,
    link_to_near_misses,
    report_broken_link,
)
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import Link, LinkFlag
from vaultdag.syntax.file_names import KNOWN_ENDINGS


@file_rule(
    "broken-link", Severity.WARNING, files_with=[Trait.HAS_BROKEN_LINK], fixes=link_to_near_misses
)
def broken_link(context: Context, path: str) -> Findings:
    """A link points to a file that does not exist.

    If the link matches an alias, a file that moved, a name with a date in front or a similar name,
    vaultdag suggests that file. If you link to notes before you write them, set `allow-unwritten =
    true`. In a git repository, a Markdown link may point to any path in the repository, such as a
    folder or a hidden file.

    Fails:

        ==> Firing.md <==
        Load the [[Oven]].
        ==> Kiln.md <==
        ---
        aliases: [Oven]
        ---

    Passes:

        ==> Firing.md <==
        Load the [[Kiln|Oven]].
        ==> Kiln.md <==
    """
    allow_unwritten = context.index.config.allow_unwritten
    for link in find_broken_links(context, path):
        if link.has(LinkFlag.EMBED):
            continue
        is_unwritten = _is_unwritten_note(context, path, link)
        if allow_unwritten and is_unwritten:
            continue
        finding = report_broken_link(context, path, link, f'no file is named "{link.target}"')
        yield finding._replace(is_unwritten=is_unwritten)


def _is_unwritten_note(context: Context, path: str, link: Link) -> bool:
    """Return whether a link looks like `[[Idea]]`, written for a note that is still to come.

    It must be only a name, which is close to no file's and which no file has had before.
    """
    if link.has(LinkFlag.MARKDOWN) or link.anchor or "/" in link.target:
        return False
    if link.target.lower().endswith(KNOWN_ENDINGS):
        return False
    if context.moves.find_former_paths(link.target):
        return False
    return find_near_miss(context, path, link) is None
