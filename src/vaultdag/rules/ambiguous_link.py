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
    """A link whose target is decided only by which path is shorter.

    It works today, but a rename elsewhere can silently turn it to another file.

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
