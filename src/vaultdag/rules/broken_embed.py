from vaultdag.findings.finding import ERROR
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.rules.missing_targets import dangling, dangling_finding, relink
from vaultdag.syntax.facts import Flag


@file_rule("broken-embed", ERROR, Trait.DANGLING, fix=relink)
def broken_embed(context: Context, path: str) -> Findings:
    """An embed or canvas card with no target.

    The reader sees a hole where a picture or a passage should be.

    Fails:

        ==> Trip.md <==
        ![[map.png]]

    Passes:

        ==> Trip.md <==
        ![[map.png]]
        ==> art/map.png <==
    """
    for link in dangling(context, path) if context.index.facts(path).flags & Flag.EMBED else ():
        if link.flags & Flag.EMBED:
            yield dangling_finding(context, path, link, f'nothing to embed at "{link.target}"')
