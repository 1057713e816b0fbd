import re

from vaultdag.findings.finding import WARNING, Finding
from vaultdag.findings.rule import Context, Findings, Remedy, file_rule
from vaultdag.index.terms import Trait
from vaultdag.similarity import within
from vaultdag.syntax.anchors import Outline, as_anchor, heading_key
from vaultdag.syntax.facts import Flag
from vaultdag.syntax.file_names import LINE_SUFFIX, is_note, without_md
from vaultdag.text import fold
from vaultdag.write.splice import rewrite_anchor

_MOST_COMPARED = 500


def _fix(context: Context, finding: Finding, data: bytes) -> list[Remedy]:
    link, outline = (
        context.link_at(finding),
        context.index.outline(finding.subject.partition("#")[0]),
    )
    if not link or not outline or not (near := _nearest(outline, link.anchor)):
        return []
    return [Remedy(f"link to #{near}", [rewrite_anchor(data, link, as_anchor(near))])]


@file_rule("broken-anchor", WARNING, Trait.ANCHORED, fix=_fix)
def broken_anchor(context: Context, path: str) -> Findings:
    """A link to a heading or block that its note does not have.

    Obsidian opens the top of the note instead, and an embed shows an error. Headings match
    whatever their case and punctuation; a Markdown link may also use GitHub's slug, `#L10`,
    a `{#id}` or an `<a id>`. Shapes in an Excalidraw drawing are not checked.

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
    index, suspects = context.index, {}
    for target, anchor in index.facts(path).anchored:
        reached = index.resolver.resolve(target, path)
        outline = index.outline(reached) if reached else None
        if (
            reached
            and outline
            and not outline.has(anchor)
            and not _is_in_a_drawing(reached, anchor)
        ):
            suspects[target, anchor] = reached, outline
    for _, link, _ in context.links(path) if suspects else ():
        if (link.target, link.anchor) not in suspects:
            continue
        reached, outline = suspects[link.target, link.anchor]
        if not (link.flags & Flag.MARKDOWN and _is_found_on_the_web(outline, link.anchor)):
            part = "block" if link.anchor[0] == "^" else "heading" if is_note(reached) else "view"
            note, near = without_md(reached), _nearest(outline, link.anchor)
            message, help = (
                f'"{note}" has no {part} "{link.anchor}"',
                near and f'did you mean "{near}"?',
            )
            finding = Finding.at(path, link, message, help, f"{reached}#{fold(link.anchor)}")
            yield finding.because(f"{note}#{link.anchor}", near and f"{note}#{as_anchor(near)}")


def _is_found_on_the_web(outline: Outline, anchor: str) -> bool:
    is_line = re.match(LINE_SUFFIX, f"#{anchor}")
    return bool(is_line) or fold(anchor) in outline.html_ids or outline.has(anchor, slugs=True)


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
