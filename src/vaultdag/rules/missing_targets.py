"""Shared by the rules about links that resolve to nothing: their findings, help and remedies."""

import posixpath

from vaultdag.findings.finding import DAILY_NOTES, Finding
from vaultdag.findings.rule import Context, Remedy
from vaultdag.index.near_miss import BY_ALIAS, MOVED, NAMESAKE, NO_EXTENSION, NearMiss
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.facts import Flag, Link
from vaultdag.syntax.file_names import KNOWN, folder_of, without_md
from vaultdag.syntax.links import is_linkable, retargeted, with_display_text
from vaultdag.text import fold, listed
from vaultdag.write.splice import rewrite_link


def dangling(context: Context, path: str) -> list[Link]:
    edges, index = context.links(path), context.index
    labels = {link.start + 1 for _, link, reached in edges if link.flags & Flag.LABEL and reached}
    return [
        link
        for _, link, reached in edges
        if not (
            reached
            or link.flags & Flag.LABEL
            or (link.flags & Flag.LABELLED and link.start in labels)
        )
        if not (link.flags & Flag.MARKDOWN and index.is_in_repository(path, link.target))
    ]


def dangling_finding(context: Context, path: str, link: Link, message: str) -> Finding:
    near, name = context.near_miss(link), without_md(link.target)
    place = posixpath.normpath(folder_of(path) + name) if name.startswith(("./", "../")) else name
    help = (
        "that path leads outside the vault"
        if is_outside(place)
        else near_miss_help(link.target, near)
    )
    finding = Finding.at(
        path, link, message, help, fold(link.target), fixable=is_mendable(path, name, near)
    )
    if (
        not near
        and context.index.obsidian.is_daily(f"{name}.md")
        and not name.lower().endswith(KNOWN)
    ):
        return finding.because(DAILY_NOTES)
    return finding.because(place, near and without_md(near.paths[0]))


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


def relink(
    context: Context, finding: Finding, data: bytes, link: Link | None = None
) -> list[Remedy]:
    """Point the link at each of its near misses."""
    link, resolver = link or context.link_at(finding), context.index.resolver
    near = link and context.near_miss(link)
    if link is None or near is None or resolver.resolve(link.target, finding.path):
        return []

    def remedy(path: str) -> Remedy:
        def change(text: str) -> str:
            text = retargeted(text, resolver.respelled(link, path, finding.path), link.flags)
            keeps_words = near.kind == BY_ALIAS and not link.flags & Flag.CARD
            return with_display_text(text, link.target, link.flags) if keeps_words else text

        return Remedy(f"link to {without_md(path)}", [rewrite_link(data, link, change)])

    return [remedy(path) for path in near.paths if is_linkable(path)]
