"""The `broken-embed` rule."""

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
    "broken-embed", Severity.ERROR, files_with=[Trait.HAS_BROKEN_LINK], fixes=link_to_near_misses
)
def broken_embed(context: Context, path: str) -> Findings:
    """An embed or a canvas card points to a file that does not exist.

    There is a gap in the note where a picture or a passage should be.

    Fails:

        ==> Trip.md <==
        ![[map.png]]

    Passes:

        ==> Trip.md <==
        ![[map.png]]
        ==> art/map.png <==
    """
    if not context.index.facts(path).has_link_with(LinkFlag.EMBED):
        return
    for link in find_broken_links(context, path):
        if link.has(LinkFlag.EMBED):
            yield report_broken_link(context, path, link, f'nothing to embed at "{link.target}"')
