"""The `broken-link` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.rules.common.broken_links import (
    find_broken_links,
    link_to_near_misses,
    report_broken_link,
)
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import LinkFlag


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
        finding = report_broken_link(context, path, link, f'no file is named "{link.target}"')
        if not (allow_unwritten and finding.is_unwritten):
            yield finding
