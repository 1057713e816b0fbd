from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from vaultdag.sources.sorted_names import SortedNames

WORDS = st.text("ab/粘", max_size=4)


@given(names=st.sets(WORDS), text=WORDS, most=st.sampled_from([0, 1000]))
def test_names_are_found_by_either_end_whether_or_not_they_are_shelved(names, text, most):
    with patch("vaultdag.sources.sorted_names._MOST_ON_ONE_SHELF", most):
        found = SortedNames(names)
        assert found.beginning(text) == sorted(name for name in names if name.startswith(text))
        assert sorted(found.ending(text)) == sorted(name for name in names if name.endswith(text))
        assert set(found.neighbours(text, 2)) >= names & {text}
