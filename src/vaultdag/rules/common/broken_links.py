"""Links that reach no file: finding them, guessing what was meant, and fixing them."""

import posixpath

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Fix
from vaultdag.index.index import Index
from vaultdag.index.near_miss import NearMiss, NearMissKind
from vaultdag.sources.discovery import is_outside
from vaultdag.syntax.facts import Link, LinkFlag
from vaultdag.syntax.file_names import KNOWN_ENDINGS, folder_of, without_md
from vaultdag.syntax.links import add_display_text, is_linkable, replace_target
from vaultdag.text import fold, format_list
from vaultdag.write.splice import Splice, rewrite_link

# Links to daily notes that are not written yet are one group, whatever their dates.
_DAILY_NOTES = "unwritten daily notes"
_NEVER_UNWRITTEN = LinkFlag.MARKDOWN | LinkFlag.EMBED


def find_broken_links(context: Context, path: str) -> list[Link]:
    """Return the links and embeds in a file that reach nothing.

    `[[1]](a.md)` can be read as a wikilink to `1`, or as a Markdown link to `a.md` with the label
    `[1]`. It is broken only if both fail, and is then reported as the Markdown link.
    """
    edges = context.links_to_check(path)
    # The Markdown reading starts one byte after the wikilink that is its label.
    starts_with_working_label = {
        link.start + 1 for _, link, reached in edges if reached and link.has(LinkFlag.LABEL)
    }
    broken = []
    for _, link, reached in edges:
        if reached or link.has(LinkFlag.LABEL):
            continue
        if link.start in starts_with_working_label and link.has(LinkFlag.LABELLED):
            continue
        if link.has(LinkFlag.MARKDOWN) and context.index.is_in_repository(path, link.target):
            continue
        broken.append(link)
    return broken


def report_broken_link(context: Context, path: str, link: Link, message: str) -> Finding:
    """Return the finding for a broken link, grouped with the others to the same place."""
    near_miss = find_near_miss(context, path, link)
    name = without_md(link.target)
    is_relative = name.startswith(("./", "../"))
    place = posixpath.normpath(folder_of(path) + name) if is_relative else name
    if is_outside(place):
        help = "that path leads outside the vault"
    elif near_miss is not None:
        help = describe_near_miss(link.target, near_miss)
    else:
        help = None
    is_daily = near_miss is None and _names_daily_note(context.index, name)
    group = _DAILY_NOTES if is_daily else place
    return Finding.at(
        path,
        link,
        message,
        help=help,
        subject=fold(link.target),
        fixable=is_fixable(path, name, near_miss),
        group=group or None,
        suggestion=without_md(near_miss.paths[0]) if near_miss else None,
        is_unresolved=True,
        can_be_relinked=bool(place) and not is_daily,
        is_unwritten=near_miss is None and _may_name_unwritten_note(context, link),
    )


def _may_name_unwritten_note(context: Context, link: Link) -> bool:
    """Return whether a link looks like `[[Idea]]`, written for a note that is still to come.

    It must be only a name, which no file has had before.
    """
    if link.has(_NEVER_UNWRITTEN) or link.anchor or "/" in link.target:
        return False
    if link.target.lower().endswith(KNOWN_ENDINGS):
        return False
    return not context.moves.find_former_paths(link.target)


def _names_daily_note(index: Index, name: str) -> bool:
    """Return whether a link's target, given without `.md`, is named like a daily note."""
    return index.obsidian.is_daily(f"{name}.md") and not name.lower().endswith(KNOWN_ENDINGS)


def find_near_miss(context: Context, source: str, link: Link) -> NearMiss | None:
    """Return the files that a broken link in `source` was probably meant to reach.

    Where git or the ledger says that its file went comes first, and then a similar name. A note is
    not taken to mean itself, unless a link in its body gives its alias, a heading or a block.
    """
    is_own_alias = fold(link.target) in map(fold, context.index.facts(source).aliases)
    may_mean_itself = (link.anchor or is_own_alias) and not link.has(LinkFlag.PROPERTY)
    other_than = None if may_mean_itself else source
    former_paths = []
    if not context.has_unopened_notes:
        former_paths = context.moves.find_former_paths(link.target)
    present_paths = set()
    for former_path in former_paths:
        later_paths = context.moves.find_later_paths(former_path)
        if later_paths and (path := context.index.resolver.file_at(later_paths[-1])):
            present_paths.add(path)
    present_paths -= {other_than}
    if present_paths:
        return NearMiss(NearMissKind.MOVED, sorted(present_paths))
    # An embed may mean a picture and lack its extension, but not if it once reached a file.
    is_embed = link.has(LinkFlag.EMBED) and not former_paths
    return context.index.names.near_miss(link.target, is_embed=is_embed, other_than=other_than)


def describe_near_miss(target: str, near_miss: NearMiss) -> str:
    """Return the help that tells the writer what a link's target probably means."""
    names = format_list([f'"{without_md(path)}"' for path in near_miss.paths])
    match near_miss.kind:
        case NearMissKind.ALIAS:
            return f'"{target}" is only an alias of {names}, and Obsidian does not follow aliases'
        case NearMissKind.MOVED:
            return f"it has moved to {names}"
        case NearMissKind.NAMESAKE:
            return f"a file of that name is elsewhere: {names}"
        case NearMissKind.NO_EXTENSION:
            return f"add the extension: {names}"
        case _:
            return f"did you mean {names}?"


def is_fixable(source: str, target: str, near_miss: NearMiss | None) -> bool:
    """Return whether a broken link in `source` can be pointed at its near miss without asking.

    The near miss must be certain, and a link that leads out of the vault is never changed.
    """
    if near_miss is None or not near_miss.is_certain or not is_linkable(near_miss.paths[0]):
        return False
    return not is_outside(posixpath.normpath(folder_of(source) + target))


def link_to_near_misses(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return a fix for each file that the finding's link was probably meant to reach."""
    link = context.link_at(finding)
    return [] if link is None else list_link_fixes(context, finding.path, link, data)


def list_link_fixes(context: Context, source: str, link: Link, data: bytes) -> list[Fix]:
    """Return a fix for each near miss of a link in `source`, whose bytes are `data`."""
    index = context.index
    near_miss = find_near_miss(context, source, link)
    if near_miss is None or index.resolver.resolve(link.target, source):
        return []
    # The writer chose the alias as the words to show, so they stay. A canvas card shows no words.
    keep_words = near_miss.kind is NearMissKind.ALIAS and not link.has(LinkFlag.CARD)
    fixes = []
    for path in near_miss.paths:
        if is_linkable(path):
            target = index.resolver.respell(link, path, source)
            splice = _plan_retarget(data, link, target, keep_words=keep_words)
            fixes.append(Fix(f"link to {without_md(path)}", [splice]))
    return fixes


def _plan_retarget(data: bytes, link: Link, target: str, *, keep_words: bool) -> Splice:
    """Return the splice that retargets a link. With `keep_words`, it still shows the old target."""

    def rewrite(text: str) -> str:
        text = replace_target(text, target, link.flags)
        return add_display_text(text, link.target, link.flags) if keep_words else text

    return rewrite_link(data, link, rewrite)
