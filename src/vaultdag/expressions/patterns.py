"""Running a user's regular expression, with a limit on its time."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from vaultdag.expressions.errors import EvaluationError, RunawayError
from vaultdag.expressions.values import Regex
from vaultdag.sources.obsidian import translate_javascript_regex

if TYPE_CHECKING:
    import regex

_TIMEOUT_SECONDS = 1.0
# A count such as `{1000}`. The library writes such repeats out, so nested ones multiply.
_REPEAT_COUNT = re.compile(r"(?P<group_end>\))?\{(?P<count>\d+)(?:,\d*)?\}")
_MOST_REPEATS = 100_000


def find_matches(pattern: Regex, text: str, *, limit: int | None = None) -> list[regex.Match[str]]:
    """Return the first `limit` matches of a pattern in a text, or all of them.

    Raise EvaluationError for an invalid pattern, and RunawayError for one that takes too long.
    """
    matches: list[regex.Match[str]] = []
    try:
        for match in _compile(pattern).finditer(text, timeout=_TIMEOUT_SECONDS):
            matches.append(match)
            if len(matches) == limit:
                break
    except (TimeoutError, MemoryError):
        raise RunawayError(f"the regular expression /{pattern.source}/ takes too long") from None
    return matches


def is_match(pattern: Regex, text: str) -> bool:
    """Return whether a pattern matches anywhere in a text."""
    return bool(find_matches(pattern, text, limit=1))


@lru_cache(maxsize=256)
def _compile(pattern: Regex) -> regex.Pattern[str]:
    """Return a pattern compiled by the `regex` library, which unlike `re` can be stopped."""
    import regex  # It is slow to import, and few expressions need it.

    if _estimate_repeats(pattern.source) > _MOST_REPEATS:
        raise RunawayError(f"the regular expression /{pattern.source}/ repeats too often")
    flags = "".join(sorted(set(pattern.flags) & set("ims")))
    source = translate_javascript_regex(pattern.source) if pattern.is_javascript else pattern.source
    try:
        return regex.compile(f"(?{flags}){source}" if flags else source)
    except (regex.error, RecursionError, OverflowError) as error:
        raise EvaluationError(f"Invalid regular expression /{pattern.source}/: {error}") from None


def _estimate_repeats(source: str) -> float:
    """Return at least how many pieces a pattern has once its counted repeats are written out."""
    repeats = 1.0
    for match in _REPEAT_COUNT.finditer(source):
        count = max(1.0, float(match["count"]))
        repeats = repeats * count if match["group_end"] else repeats + count
    return repeats
