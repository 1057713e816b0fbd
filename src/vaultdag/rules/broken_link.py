from vaultdag.findings.finding import WARNING
from vaultdag.findings.rule import Context, Findings, file_rule
from vaultdag.index.terms import Trait
from vaultdag.rules.missing_targets import dangling, dangling_finding, relink
from vaultdag.syntax.facts import Flag, Link
from vaultdag.syntax.file_names import KNOWN


@file_rule("broken-link", WARNING, Trait.DANGLING, fix=relink)
def broken_link(context: Context, path: str) -> Findings:
    """A link to a file that does not exist.

    The help names a near miss: an alias, a file that moved, a date prefix or a typo. If you
    link to notes before you write them, set `allow-unwritten = true`. In a git repository, a
    Markdown link may lead to any path in it, such as a folder or a dot file.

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
    for link in dangling(context, path):
        is_plan = (
            context.index.config.allow_unwritten and _is_bare(link) and not context.near_miss(link)
        )
        if not link.flags & Flag.EMBED and not (
            is_plan and not context.fates.once_named(link.target)
        ):
            yield dangling_finding(context, path, link, f'no file is named "{link.target}"')


def _is_bare(link: Link) -> bool:
    """Only a name, as one writes `[[Idea]]` for a note that is still to come."""
    has_more = link.flags & Flag.MARKDOWN or link.anchor or "/" in link.target
    return not has_more and not link.target.lower().endswith(KNOWN)
