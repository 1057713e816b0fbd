import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from vaultdag.findings.finding import HINT, Finding
from vaultdag.findings.rule import Context, Findings, Remedy, vault_rule
from vaultdag.index.delta import Topic
from vaultdag.index.terms import Trait
from vaultdag.syntax.tags import placed_tags
from vaultdag.text import fold

_COLOUR = r"(?i)[\da-f]{3}|[\da-f]{6}"


def _fix(context: Context, finding: Finding, data: bytes) -> list[Remedy]:
    from vaultdag.refactor.tags import retagged

    old, new = finding.cause[1:], (finding.suggestion or "")[1:]
    tags = (
        tag for tag in placed_tags(context.index.facts(finding.path)) if tag.start == finding.start
    )
    return [Remedy(f"write #{new}", [retagged(data, tag, old, new)]) for tag in tags]


@vault_rule("tag-variant", HINT, Topic.TAGS, Trait.UNCHECKED, fix=_fix)
def tag_variant(context: Context) -> Findings:
    """A tag that differs from a commoner one only in letter case, `-` or `_`.

    A search for one spelling misses the others. `vaultdag mv "#old" "#new"` merges them.

    Fails:

        ==> Books.md <==
        #to-read #to-read/soon #To_Read

    Passes:

        ==> Books.md <==
        #to-read #to-read/soon
    """
    index = context.index
    users: dict[str, dict[str, set[str]]] = {}  # by what the spellings share, and by spelling
    for name, paths in index.tagged.whole().items():
        for spelling in _with_parents(name):
            users.setdefault(_squeezed(spelling), {}).setdefault(spelling, set()).update(paths)
    commoner: dict[str, str] = {}
    for spellings in (spellings for spellings in users.values() if len(spellings) > 1):
        paths = set[str]().union(*spellings.values()) - index.unchecked
        uses = (
            found
            for path in paths
            for tag in index.facts(path).tags
            for found in _with_parents(tag)
        )
        counts = Counter(
            found for found in uses if found in spellings and not re.fullmatch(_COLOUR, found)
        )
        best = min(counts, key=lambda spelling: (-counts[spelling], spelling), default="")
        commoner |= {spelling: best for spelling, count in counts.items() if count < counts[best]}

    for path in sorted(
        {path for spelling in commoner for path in users[_squeezed(spelling)][spelling]}
    ):
        for tag in placed_tags(index.facts(path)):
            old = next((found for found in _with_parents(tag.name) if found in commoner), None)
            if old and not tag.is_commented:
                message = f"#{old} is more often written #{commoner[old]}"
                yield Finding.at(path, tag, message, None, old).because(
                    f"#{old}", f"#{commoner[old]}"
                )


def _with_parents(tag: str) -> Iterator[str]:
    return accumulate(tag.split("/"), lambda parent, child: f"{parent}/{child}")


def _squeezed(tag: str) -> str:
    """Between digits, a dash tells `v1-10` from `v11-0`."""
    return re.sub(r"(?<!\d)-|-(?!\d)", "", fold(tag).replace("_", "-"))
