from collections.abc import Iterator

from vaultdag.notes.anchors import Outline, as_anchor, heading_key
from vaultdag.notes.facts import Flag
from vaultdag.notes.kinds import is_note, without_md
from vaultdag.notes.links import reanchored
from vaultdag.rules._links import link_at
from vaultdag.rules.finding import WARNING, Finding
from vaultdag.rules.rule import Remedy, rule
from vaultdag.similarity import within
from vaultdag.text import fold
from vaultdag.vault.links import is_input, resolving
from vaultdag.vault.vault import Vault

_MOST_COMPARED = 500


def _fix(vault: Vault, finding: Finding, data: bytes) -> list[Remedy]:
    from vaultdag.edits.splice import rewrite_link

    link = link_at(vault, finding)
    outline = link and vault.outline(vault.resolver.resolve(link.target, finding.path) or "")
    if not link or not outline or not (near := _nearest(outline, link.anchor)) or link.flags & Flag.CARD:
        return []
    return [
        Remedy(
            f"link to #{near}",
            [rewrite_link(data, link, lambda text: reanchored(text, as_anchor(near), link.flags))],
        )
    ]


@rule("broken-anchor", WARNING, _fix)
def broken_anchor(vault: Vault) -> Iterator[Finding]:
    """A link to a heading or block that its note does not have.

    Obsidian opens the top of the note instead, and an embed shows an error. Headings match
    whatever their case and punctuation; a Markdown link may also use GitHub's slug.
    Shapes in an Excalidraw drawing are not checked.

    Fails:

        ==> Firing.md <==
        See [[Kiln#Cooling]].
        ==> Kiln.md <==
        # Cooling down

    Passes:

        ==> Firing.md <==
        See [[Kiln#cooling down]].
        ==> Kiln.md <==
        # Cooling down
    """
    resolve = resolving(vault)
    for source, note in vault.notes.items():
        if not note.anchored or source in vault.unchecked:
            continue
        suspects = {}
        for target, anchor in note.anchored:
            path = resolve(target, source)
            outline = vault.outline(path) if path else None
            if path and outline and not outline.has(anchor) and not _is_in_a_drawing(path, anchor):
                suspects[target, anchor] = path, outline
        for link in note.links if suspects else ():
            if (
                (link.target, link.anchor) not in suspects
                or link.flags & Flag.QUIET
                or is_input(vault, source, link)
            ):
                continue
            path, outline = suspects[link.target, link.anchor]
            if not (link.flags & Flag.MARKDOWN and outline.has(link.anchor, slugs=True)):
                part, near = (
                    "block" if link.anchor[0] == "^" else "heading" if is_note(path) else "view",
                    _nearest(outline, link.anchor),
                )
                message = f'"{without_md(path)}" has no {part} "{link.anchor}"'
                help = near and f'did you mean "{near}"?'
                yield Finding.at(source, link, message, help, f"{path}#{fold(link.anchor)}")


def _is_in_a_drawing(path: str, anchor: str) -> bool:
    """Excalidraw names its shapes as `^id` or `^group=id`, and keeps them where no Markdown shows."""
    return anchor.startswith("^") and ("=" in anchor or path.lower().endswith(".excalidraw.md"))


def _nearest(outline: Outline, anchor: str) -> str | None:
    if anchor.startswith("^"):
        return None  # ids are random, so a near one is just another block
    texts = {heading_key(text): text for _, _, text in reversed(outline.headings[:_MOST_COMPARED])}
    key = heading_key(anchor.rpartition("#")[2])
    near = key.replace("-", " ") if key.replace("-", " ") in texts else None
    near = near or (within(key, texts, 1 + len(key) // 12) if len(key) >= 5 else None)
    return near and texts[near]
