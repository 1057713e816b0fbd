"""The `ambiguous-link` rule."""

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, file_rule
from vaultdag.index.links import links_in
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity
from vaultdag.syntax.facts import LinkFlag
from vaultdag.syntax.file_names import without_md

_NOT_FOLLOWED = LinkFlag.COMMENTED | LinkFlag.UNSEEN


@file_rule(
    "ambiguous-link",
    Severity.HINT,
    files_with=[Trait.HAS_AMBIGUOUS_LINK],
)
def ambiguous_link(context: Context, path: str) -> Findings:
    """A link could mean several files that have the same name.

    It opens the one with the shortest path. That works today, but moving or renaming a file can
    make it open another without warning. Add the folder to the link.

    Fails:

        ==> Plan.md <==
        [[Log]]
        ==> Kiln/Log.md <==
        ==> Garden/Log.md <==

    Passes:

        ==> Plan.md <==
        [[Kiln/Log]]
        ==> Kiln/Log.md <==
        ==> Garden/Log.md <==
    """
    for _, link, reached in links_in(context.index, path, without=_NOT_FOLLOWED):
        if reached is None:
            continue
        rival = context.index.resolver.runner_up(link.target, path)
        if rival:
            yield Finding.at(
                path,
                link,
                f'"{link.target}" opens {reached}, but could as well mean {rival}',
                help=f'write "{without_md(reached)}" in full',
                subject=reached,
            )
