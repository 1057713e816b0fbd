"""Shared by the rules about links that resolve to nothing: their findings, help and remedies."""

import posixpath

from vaultdag.index.near_miss import BY_ALIAS, MOVED, NAMESAKE, NO_EXTENSION, NearMiss
from vaultdag.index.spelling import is_linkable, respelled
from vaultdag.rules.context import Context
from vaultdag.rules.finding import Finding
from vaultdag.rules.rule import Remedy
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.facts import Flag, Link
from vaultdag.syntax.kinds import folder_of, without_md
from vaultdag.syntax.links import retargeted, with_display_text
from vaultdag.text import fold, listed
from vaultdag.write.splice import rewrite_link


def dangling(context: Context, path: str) -> list[Link]:
    return [
        link for _, link, reached in context.links(path) if not reached and not link.flags & Flag.DEFINITION
    ]


def dangling_finding(path: str, link: Link, message: str, near: NearMiss | None) -> Finding:
    help, fixable = near_miss_help(link.target, near), is_mendable(path, link.target, near)
    return Finding.at(path, link, message, help, fold(link.target), fixable=fixable)


def is_mendable(source: str, target: str, near: NearMiss | None) -> bool:
    if near is None or not near.is_certain or not is_linkable(near.paths[0]):
        return False
    return not is_outside(posixpath.normpath(folder_of(source) + target))


def near_miss_help(target: str, near: NearMiss | None) -> str | None:
    if near is None:
        return None
    names = listed([f'"{without_md(path)}"' for path in near.paths])
    return {
        BY_ALIAS: f'"{target}" is only an alias of {names}, and Obsidian does not follow aliases',
        MOVED: f"it has moved to {names}",
        NAMESAKE: f"a file of that name is elsewhere: {names}",
        NO_EXTENSION: f"add the extension: {names}",
    }.get(near.kind, f"did you mean {names}?")


def relink(context: Context, finding: Finding, data: bytes, link: Link | None = None) -> list[Remedy]:
    """Point the link at each of its near misses."""
    link, resolver = link or context.link_at(finding), context.index.resolver
    near = link and context.near_miss(link.target)
    if link is None or near is None or resolver.resolve(link.target, finding.path):
        return []

    def remedy(path: str) -> Remedy:
        def change(text: str) -> str:
            text = retargeted(text, respelled(resolver, link, path, finding.path), link.flags)
            keeps_words = near.kind == BY_ALIAS and not link.flags & Flag.CARD
            return with_display_text(text, link.target, link.flags) if keeps_words else text

        return Remedy(f"link to {without_md(path)}", [rewrite_link(data, link, change)])

    return [remedy(path) for path in near.paths if is_linkable(path)]
