"""Pairing notes that were renamed and edited, which git does only once they are staged."""

from collections import Counter
from collections.abc import Mapping

_MOST_PAIRS = 250_000  # beyond this, staging the files lets git compare them


def pair_similar_notes(gone: Mapping[str, bytes], added: Mapping[str, bytes]) -> dict[str, str]:
    """Return the added note that each gone one became, given the text of each by its path.

    As for git, the two must share half of their text. A note that fits two others is left out.
    """
    if len(gone) * len(added) > _MOST_PAIRS:
        return {}
    added_lines = {path: _split_lines(data) for path, data in added.items()}
    pairs = []
    for old, data in gone.items():
        old_lines = _split_lines(data)
        pairs += [(old, new) for new, lines in added_lines.items() if _are_alike(old_lines, lines)]
    uses = Counter(path for pair in pairs for path in pair)
    return {old: new for old, new in pairs if uses[old] == 1 and uses[new] == 1}


def _split_lines(data: bytes) -> set[bytes]:
    return set(data.removeprefix(b"\xef\xbb\xbf").splitlines())


def _are_alike(old: set[bytes], new: set[bytes]) -> bool:
    """Return whether the lines that two texts share make up half of the longer one."""
    shared = sum(map(len, old & new))
    return shared > 0 and 2 * shared >= max(sum(map(len, old)), sum(map(len, new)))
