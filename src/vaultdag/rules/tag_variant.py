"""The `tag-variant` rule."""

import re
from collections import Counter
from collections.abc import Mapping

from vaultdag.findings.context import Context
from vaultdag.findings.finding import Finding
from vaultdag.findings.rule import Findings, Fix, vault_rule
from vaultdag.index.delta import Topic
from vaultdag.index.index import Index
from vaultdag.index.terms import Trait
from vaultdag.sources.config import Severity
from vaultdag.syntax.tags import locate_tags
from vaultdag.text import fold

# `#fff` and `#FFF` are colours, and not two spellings of a tag.
_COLOUR = r"(?i)[\da-f]{3}|[\da-f]{6}"
# Any dash but one between two digits, which tells `v1-10` from `v11-0`.
_OPTIONAL_DASH = r"(?<!\d)-|-(?!\d)"

# The spellings of one tag, each with the notes that use it or one of its children.
_Spellings = dict[str, set[str]]


def _respell_tag(context: Context, finding: Finding, data: bytes) -> list[Fix]:
    """Return the fix that gives this one use of a tag its commoner spelling."""
    from vaultdag.refactor.tags import rewrite_tag  # slow to import

    if finding.suggestion is None:
        return []
    old = finding.subject
    new = finding.suggestion.removeprefix("#")
    return [
        Fix(f"write #{new}", [rewrite_tag(data, tag, old, new)])
        for tag in locate_tags(context.index.facts(finding.path))
        if tag.start == finding.start
    ]


@vault_rule(
    "tag-variant", Severity.HINT, depends_on=[Topic.TAGS, Trait.UNCHECKED], fixes=_respell_tag
)
def tag_variant(context: Context) -> Findings:
    """A tag differs from a more common one only in letter case, `-` or `_`.

    A search for one spelling can miss the others. Run `vaultdag mv "#old" "#new"` to merge them.

    Fails:

        ==> Books.md <==
        #to-read #to-read/soon #To_Read

    Passes:

        ==> Books.md <==
        #to-read #to-read/soon
    """
    index = context.index
    commoner: dict[str, str] = {}
    paths: set[str] = set()
    for spellings in _list_tags_with_several_spellings(index):
        for rarer, commonest in _match_rarer_spellings(index, spellings).items():
            commoner[rarer] = commonest
            paths |= spellings[rarer]
    for path in sorted(paths):
        yield from _check_tags(index, path, commoner)


def _list_tags_with_several_spellings(index: Index) -> list[_Spellings]:
    """Return the spellings of each tag or parent tag that is written in more than one way."""
    tags: dict[str, _Spellings] = {}
    for name, paths in index.notes_by_tag().items():
        for spelling in _list_with_parents(name):
            spellings = tags.setdefault(_normalize(spelling), {})
            spellings.setdefault(spelling, set()).update(paths)
    return [spellings for spellings in tags.values() if len(spellings) > 1]


def _match_rarer_spellings(index: Index, spellings: _Spellings) -> dict[str, str]:
    """Return the commonest spelling of a tag for each of its spellings that is used less often."""
    uses: Counter[str] = Counter()
    for path in set[str]().union(*spellings.values()) - index.unchecked:
        for tag in index.facts(path).tags:
            for spelling in _list_with_parents(tag):
                if spelling in spellings and not re.fullmatch(_COLOUR, spelling):
                    uses[spelling] += 1
    if not uses:
        return {}
    commonest = min(uses, key=lambda spelling: (-uses[spelling], spelling))
    return {spelling: commonest for spelling, count in uses.items() if count < uses[commonest]}


def _check_tags(index: Index, path: str, commoner: Mapping[str, str]) -> Findings:
    """Yield a finding for each tag in a note that, or whose parent, has a commoner spelling."""
    for tag in locate_tags(index.facts(path)):
        rarer = [spelling for spelling in _list_with_parents(tag.name) if spelling in commoner]
        if rarer and not tag.is_commented:
            old = rarer[0]
            new = commoner[old]
            message = f"#{old} is more often written #{new}"
            yield Finding.at(path, tag, message, subject=old, group=f"#{old}", suggestion=f"#{new}")


def _list_with_parents(tag: str) -> list[str]:
    """Return a tag's parents and then the tag itself: `a`, `a/b`, `a/b/c`."""
    if "/" not in tag:
        return [tag]
    parts = tag.split("/")
    return ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]


def _normalize(tag: str) -> str:
    """Return what all the spellings of a tag share: no capitals, dashes or underscores."""
    return re.sub(_OPTIONAL_DASH, "", fold(tag).replace("_", "-"))
