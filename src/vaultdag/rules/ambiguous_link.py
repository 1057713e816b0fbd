from vaultdag.findings.finding import HINT, Finding
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.index.links import links_in
from vaultdag.index.terms import Trait
from vaultdag.syntax.facts import Flag
from vaultdag.syntax.file_names import without_md


@file_rule("ambiguous-link", HINT, Trait.AMBIGUOUS)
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
    for _, link, reached in links_in(context.index, path, without=Flag.COMMENTED | Flag.UNSEEN):
        if reached and (rival := context.index.resolver.runner_up(link.target, path)):
            message = f'"{link.target}" opens {reached}, but could as well mean {rival}'
            yield Finding.at(path, link, message, f'write "{without_md(reached)}" in full', reached)
