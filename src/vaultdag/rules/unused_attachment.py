from collections.abc import Iterator

from vaultdag.index.delta import Topic
from vaultdag.index.links import is_joined
from vaultdag.index.terms import Trait
from vaultdag.rules.context import Context
from vaultdag.rules.finding import HINT, Finding
from vaultdag.rules.rule import vault_rule
from vaultdag.sources.sorted_names import SortedNames
from vaultdag.syntax.kinds import name_of
from vaultdag.text import fold


@vault_rule("unused-attachment", HINT, Topic.NAMES, Topic.USES, Topic.GRAPH)
def unused_attachment(context: Context) -> Iterator[Finding]:
    """An image, audio, video or PDF file whose name appears in no note, canvas or base.

    Any mention counts, in code, HTML or a plain property too, so that what is reported is
    safe to look at for deletion.

    Fails:

        ==> art/pot.png <==

    Passes:

        ==> Pots.md <==
        <img src="art/pot.png">
        ==> art/pot.png <==
    """
    index = context.index
    unlinked = [path for path in index.having(Trait.ATTACHMENT) if not is_joined(index, path)]
    if not unlinked or context.is_blind:
        return
    notes = index.filed.of(Trait.MENTIONING) - index.reports
    mentions = SortedNames({mention for path in notes for mention in index.facts(path).mentions})
    for path in unlinked:
        name = fold(name_of(path))
        before = (mention[-len(name) - 1 : -len(name)] for mention in mentions.ending(name))
        if all(letter.isascii() and letter.isalnum() for letter in before):  # `data.png` is no `a.png`
            yield Finding.at(path, None, "no note, canvas or base mentions this file")
