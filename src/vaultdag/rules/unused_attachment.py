import re

from vaultdag.findings.finding import HINT, Finding
from vaultdag.findings.rule import Context, Findings, vault_rule
from vaultdag.index.delta import Topic
from vaultdag.index.index import Index
from vaultdag.index.links import is_used
from vaultdag.index.terms import Trait
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.syntax.file_names import is_mention, name_of, without_md
from vaultdag.syntax.properties import Name
from vaultdag.text import fold


@vault_rule("unused-attachment", HINT, Topic.NAMES, Topic.USES, Topic.GRAPH, Name.DRAWING)
def unused_attachment(context: Context) -> Findings:
    """An image, audio, video or PDF file whose name appears in no note, canvas or base.

    Any mention counts, in code, HTML or a plain property too, so that what is reported is
    safe to look at for deletion. A drawing's export beside it is in use too.

    Fails:

        ==> art/pot.png <==

    Passes:

        ==> Pots.md <==
        <img src="art/pot.png">
        ==> art/pot.png <==
    """
    index = context.index
    unlinked = [path for path in index.having(Trait.ATTACHMENT) if not is_used(index, path)]
    unlinked = [path for path in unlinked if not _is_export(index, path)]
    if not unlinked or context.is_blind:
        return
    notes = index.filed.of(Trait.MENTIONING) - index.reports
    mentions = SortedNames({mention for path in notes for mention in index.facts(path).mentions})
    for path in unlinked:
        name = fold(name_of(path))
        if not any(is_mention(text, name) for text in mentions.ending(name)):
            yield Finding.at(path, None, "no note, canvas or base mentions this file")


def _is_export(index: Index, path: str) -> bool:
    if not (found := re.fullmatch(r"(?i)(.+?)(?:\.dark|\.light)?\.(?:svg|png)", path)):
        return False
    endings = ("", ".md", ".excalidraw", ".excalidraw.md", ".drawio")
    sources = list(filter(None, (index.resolver.at(found[1] + ending) for ending in endings)))
    is_drawn = any(
        without_md(source).lower().endswith((".excalidraw", ".drawio")) for source in sources
    )
    return is_drawn or not index.filed.of(Name.DRAWING).isdisjoint(sources)
