from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from vaultdag.sources.sorted_names import SortedNames

WORDS = st.text("ab/粘", max_size=4)


@given(names=st.sets(WORDS), text=WORDS, most=st.sampled_from([0, 1000]))
def test_names_are_found_by_either_end_whether_or_not_they_are_grouped(names, text, most):
    with patch("vaultdag.sources.sorted_names.MOST_SORTED_AT_ONCE", most):
        sorted_names = SortedNames(names)

        by_prefix = sorted_names.find_by_prefix(text)
        by_suffix = sorted_names.find_by_suffix(text)
        neighbours = sorted_names.find_neighbours(text, 2)

    assert by_prefix == sorted(name for name in names if name.startswith(text))
    assert sorted(by_suffix) == sorted(name for name in names if name.endswith(text))
    assert set(neighbours) >= names & {text}
