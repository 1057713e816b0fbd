"""Working out what most notes of a group already do with one property.

A convention is kept only if its exceptions are few enough to be mistakes. The numbers below were
chosen so that most of what `lint` then finds is worth fixing.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from vaultdag.checks.property_types import find_type
from vaultdag.expressions.tokens import quote
from vaultdag.expressions.values import Link
from vaultdag.index.index import Index
from vaultdag.properties.inventory import Item, PropertyUse
from vaultdag.properties.results import Requirements
from vaultdag.similarity import find_near_names
from vaultdag.sources.check_config import AllowedValue, PropertyType
from vaultdag.syntax.properties import PropertyName
from vaultdag.text import fold

FEWEST_NOTES = 10  # Fewer than this show no habit.

# One exception is tolerated in any group. More must be within both of these limits.
_LARGEST_SHARE_OF_EXCEPTIONS = 0.05
_MOST_EXCEPTIONS = 20

_MOST_VALUES = 50  # in a list of allowed values
_FEWEST_USES_PER_VALUE = 4  # on average
_RARITY = 5  # how many times rarer than a usual value a mistake is, at least
_MOST_USES_OF_A_MISTAKE = 2  # unless it is a typo of a usual value
_SHORTEST_TYPO = 4  # Shorter words are often one slip apart by design.

# A note may have any tags, aliases and CSS classes, or none.
_OPEN_ENDED = (PropertyName.TAGS, PropertyName.ALIASES, PropertyName.CSS_CLASSES)
# Plain text is left out: a title such as 1984 is a number to YAML, and is no mistake.
_STRICT_TYPES = (
    PropertyType.NUMBER,
    PropertyType.CHECKBOX,
    PropertyType.DATE,
    PropertyType.DATETIME,
    PropertyType.LINK,
)
_DIGITS = re.compile(r"[0-9]+")
_SPECIAL_IN_REGEX = re.compile(r"[\\^$.|?*+()\[\]{}]")
_WEB_ADDRESS = r"^https?://"
_NO_COMMA = "^[^,]*$"
# The name of a property that tells notes apart. Other values may all differ by mere chance.
_IDENTIFIER = re.compile(r"(?:\A|[-_ ])(?:id|uid|uuid|isbn|doi|slug|permalink)\Z")


def infer_requirements(
    index: Index, name: str, uses: Sequence[PropertyUse], group_size: int
) -> Requirements:
    """Return what can be required of a property, given its uses that are not empty in a group.

    Only one requirement on the form of a value is chosen, so that one mistake gives one finding.
    """
    requirements: Requirements = {}
    if len(uses) < FEWEST_NOTES or name in _OPEN_ENDED:
        return requirements
    if _is_nearly_all(len(uses), group_size):
        requirements["required"] = True

    items = [item for use in uses for item in use.items]
    value_type = _find_usual_type(items)
    if value_type is PropertyType.LINK and (folder := _find_usual_folder(index, items)):
        requirements["links-to"] = f"file.inFolder({quote(folder)})"
    elif value_type:
        requirements["type"] = value_type.value
    elif pattern := _find_usual_pattern(items):
        requirements["pattern"] = pattern
    elif values := _find_usual_values(items):
        requirements["values"] = values
    elif _is_list_of_words(uses, items):
        requirements["pattern"] = _NO_COMMA
    if _IDENTIFIER.search(name) and _is_nearly_all(len({item.text for item in items}), len(items)):
        requirements["unique"] = True
    return requirements


def _is_nearly_all(count: int, total: int) -> bool:
    """Return whether the exceptions to a habit are few enough to be mistakes."""
    tolerated = min(total * _LARGEST_SHARE_OF_EXCEPTIONS, _MOST_EXCEPTIONS)
    return total - count <= max(1, tolerated)


def _find_nearly_all(texts: Iterable[str], total: int) -> str | None:
    """Return the text that nearly all of `total` things have, if there is one."""
    for text, count in Counter(texts).most_common(1):
        if _is_nearly_all(count, total):
            return text
    return None


def _find_usual_type(items: Sequence[Item]) -> PropertyType | None:
    """Return the type that nearly all items have, unless it is plain text."""
    counts = Counter(find_type(item.value) for item in items)
    counts[PropertyType.DATETIME] += counts[PropertyType.DATE]  # A date will do for either.
    for candidate in _STRICT_TYPES:
        if _is_nearly_all(counts[candidate], len(items)):
            return candidate
    return None


def _find_usual_folder(index: Index, items: Sequence[Item]) -> str | None:
    """Return the top folder that nearly all links lead into, of those that lead anywhere."""
    links = [item.value for item in items if isinstance(item.value, Link)]
    resolved = (index.resolver.resolve(link.target, link.source) for link in links)
    targets = [path for path in resolved if path]
    if len(targets) < FEWEST_NOTES:
        return None
    return _find_nearly_all((path.split("/")[0] for path in targets if "/" in path), len(targets))


def _find_usual_pattern(items: Sequence[Item]) -> str | None:
    """Return a regex for web addresses, or for codes that differ only in their digits."""
    texts = [item.text for item in items]
    if _is_nearly_all(sum(bool(re.match(_WEB_ADDRESS, text)) for text in texts), len(texts)):
        return _WEB_ADDRESS
    escaped = (_SPECIAL_IN_REGEX.sub(r"\\\g<0>", text) for text in texts)
    shape = _find_nearly_all((_DIGITS.sub(r"\\d+", text) for text in escaped), len(texts))
    return f"^{shape}$" if shape and r"\d" in shape else None


def _is_list_of_words(uses: Sequence[PropertyUse], items: Sequence[Item]) -> bool:
    """Return whether a property lists single words, and a few notes join theirs with commas."""
    lists = sum(use.type == PropertyType.LIST for use in uses)
    phrases = sum(" " in item.text and "," not in item.text for item in items)
    joined = sum("," in item.text for item in items)
    if not joined or lists * 2 < len(uses):
        return False
    return all(_is_nearly_all(len(items) - count, len(items)) for count in (phrases, joined))


def _find_usual_values(items: Sequence[Item]) -> list[AllowedValue]:
    """Return the few values that a property takes, without those that look like mistakes.

    Return none if new values seem to turn up all the time.
    """
    counts = Counter(item.text for item in items)
    if len(counts) > _MOST_VALUES + _MOST_EXCEPTIONS:
        return []
    counts = Counter({text: counts[text] for text in counts if not _is_typo(text, counts)})
    used_once = sum(count == 1 for count in counts.values())
    if not _is_nearly_all(len(items) - used_once, len(items)):
        return []
    usual = _drop_rare_values(counts)
    if len(usual) > _MOST_VALUES or len(usual) * _FEWEST_USES_PER_VALUE > len(items):
        return []
    if len(usual) == 1 and len(counts) > 1:
        return []  # One value that is far ahead, such as a main author, is no list of choices.
    by_text = {item.text: item for item in items}
    return _list_allowed_values([by_text[text] for text in sorted(usual)])


def _drop_rare_values(counts: Counter[str]) -> list[str]:
    """Return the values that are usual. A rare number among usual ones counts as usual too."""
    fewest_uses = _find_fewest_usual_uses(counts)
    usual = [text for text in counts if counts[text] >= fewest_uses]
    if sum(text.isdigit() for text in usual) > 1:
        usual += [text for text in counts if counts[text] < fewest_uses and text.isdigit()]
    return usual


def _find_fewest_usual_uses(counts: Counter[str]) -> int:
    """Return how often a value must be used to be usual.

    Rare values are mistakes only if a wide gap parts them from the rest. Without one, they are
    just the end of a long tail.
    """
    for rare, usual in pairwise(sorted(set(counts.values()))):
        if rare <= _MOST_USES_OF_A_MISTAKE and usual >= rare * rare * _RARITY:
            return usual
    return 1


def _is_typo(text: str, counts: Counter[str]) -> bool:
    """Return whether a value is a much more common one in other letter case, or with one slip."""
    common = [fold(other) for other, count in counts.items() if count >= counts[text] * _RARITY]
    if fold(text) in common:
        return True
    if len(text) < _SHORTEST_TYPO or _DIGITS.search(text):
        return False
    return bool(find_near_names(fold(text), common, 1))


def _list_allowed_values(items: Sequence[Item]) -> list[AllowedValue]:
    """Return items as a check lists them, or none if one is a list or a mapping."""
    if any(isinstance(item.value, list | dict) for item in items):
        return []
    return list(dict.fromkeys(_to_allowed_value(item) for item in items))


def _to_allowed_value(item: Item) -> AllowedValue:
    """Return an item's text, or for a link, its target without its words."""
    return f"[[{item.value.target}]]" if isinstance(item.value, Link) else item.text.strip()
